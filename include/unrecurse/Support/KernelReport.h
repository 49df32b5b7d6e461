// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What a kernel costs and is likely to gain, as `--report` shows it.

#ifndef UNRECURSE_SUPPORT_KERNELREPORT_H
#define UNRECURSE_SUPPORT_KERNELREPORT_H

#include "unrecurse/Support/Report.h"
#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace unrecurse {

/// What ptxas says of a kernel.
struct CompiledKernel {
  unsigned Registers = 0;
  /// Bytes, over the kernel and the functions that were not inlined into it.
  unsigned SpillStores = 0, SpillLoads = 0;
  unsigned SharedBytes = 0;
  /// With native recursion, this holds one frame of each function.
  unsigned LocalBytes = 0;
  /// The share of a multiprocessor's warps that can be resident.
  double Occupancy = 0;
  /// It calls a function that was not inlined.
  bool MakesCalls = false;
};

/// A kernel on the GPU that `--gpu` names.
struct KernelOnGpu {
  /// The driver backs a local stack for each thread that can be resident.
  uint64_t ResidentThreads = 0;
  uint64_t ReservedByKernel = 0, ReservedByStackLimit = 0;
  /// The block size that occupancy was worked out for.
  unsigned BlockSize = 0;
  std::optional<CompiledKernel> Before, After;

  uint64_t reserved() const {
    return std::max(ReservedByKernel, ReservedByStackLimit);
  }
};

/// How a kernel's speed is likely to change.
struct Verdict {
  enum class Outlook { Gain, Even, Loss, Unknown };
  /// Those of the compiler that it rests on.
  enum class Figures { None, After, Both };
  Outlook Is = Outlook::Even;
  std::string Reason;
  Figures From = Figures::None;
};

struct KernelReport {
  std::string Name;
  /// Its mangled name.
  std::string Symbol;
  /// The main file of its translation unit.
  std::string File;
  /// The first function of each cycle that it reaches.
  std::vector<std::string> Rewritten, LeftRecursive;
  /// Parallel to Rewritten.
  std::vector<std::shared_ptr<const ReportEntry>> Loops;
  std::optional<unsigned> BlockSize;
  /// Upper bounds, for each block and for each thread, stacks included.
  uint64_t SharedBytes = 0, LocalBytes = 0;
  uint64_t SharedStackBytes = 0, LocalStackBytes = 0;
  uint64_t ArenaBytes = 0;
  /// The `cudaLimitStackSize` that it runs under.
  unsigned StackLimit = 0;
  std::optional<KernelOnGpu> OnGpu;
  Verdict Likely;

  unsigned likelyBlockSize() const { return BlockSize.value_or(128); }
};

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_KERNELREPORT_H
