// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The products that a report can be made for.

#ifndef UNRECURSE_TARGET_GPU_H
#define UNRECURSE_TARGET_GPU_H

#include "unrecurse/Target/TargetInfo.h"
#include "llvm/Support/Error.h"
#include <string>

namespace unrecurse {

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

/// The share of its warps that a kernel can keep resident.
double occupancy(const Multiprocessor &On, unsigned BlockSize,
                 unsigned Registers, unsigned SharedBytes);

/// In the largest binary unit that leaves a whole part, as in "16.5 GiB".
std::string formatBytes(uint64_t Bytes);

} // namespace unrecurse

#endif // UNRECURSE_TARGET_GPU_H
