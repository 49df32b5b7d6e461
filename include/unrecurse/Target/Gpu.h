// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The limits of GPUs, and what follows from them.

#ifndef UNRECURSE_TARGET_GPU_H
#define UNRECURSE_TARGET_GPU_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace unrecurse {

/// Up to the second, a block launches however many registers its threads have.
constexpr unsigned LargestBlock = 1024, BlockThatAlwaysFits = 256;
constexpr unsigned WarpSize = 32;
/// Frames are made of words, as registers and banks of shared memory are.
constexpr unsigned WordBytes = 4;
/// What `cudaLimitStackSize` is until a program sets it.
constexpr unsigned NativeStackBytes = 1 << 10;

/// What one multiprocessor can hold.
struct Multiprocessor {
  /// 90 for `sm_90`.
  unsigned Architecture;
  unsigned Threads, Blocks, SharedKiB;

  /// The share of its warps that a kernel can keep resident.
  double occupancy(unsigned BlockSize, unsigned Registers,
                   unsigned SharedBytes) const;
};

/// Null for an architecture that is not in the table.
const Multiprocessor *findDesign(unsigned Architecture);

struct Gpu {
  std::string Name;
  Multiprocessor Each;
  unsigned Multiprocessors;

  uint64_t residentThreads() const {
    return uint64_t(Multiprocessors) * Each.Threads;
  }
};

/// Takes a product's name, or an architecture and a count such as `sm_86:46`.
llvm::Expected<Gpu> findGpu(llvm::StringRef Name);

/// In the largest binary unit that leaves a whole part, as in "16.5 GiB".
std::string formatBytes(uint64_t Bytes);

/// The registers that each of so many threads can have on one multiprocessor.
unsigned registersInBlockOf(unsigned Threads);
unsigned largestBlockWith(unsigned Registers);

} // namespace unrecurse

#endif // UNRECURSE_TARGET_GPU_H
