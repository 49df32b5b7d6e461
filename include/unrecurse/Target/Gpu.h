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

/// For the stages that do not take a TargetInfo yet.
constexpr unsigned LargestBlock = 1024, BlockThatAlwaysFits = 256,
                   WarpSize = 32, NativeStackBytes = 1 << 10;
inline const Multiprocessor *findDesign(unsigned Architecture) {
  return TargetInfo::cuda().findDesign(Architecture);
}
inline unsigned registersInBlockOf(unsigned Threads) {
  return TargetInfo::cuda().registersInBlockOf(Threads);
}
inline unsigned largestBlockWith(unsigned Registers) {
  return TargetInfo::cuda().largestBlockWith(Registers);
}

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

} // namespace unrecurse

#endif // UNRECURSE_TARGET_GPU_H
