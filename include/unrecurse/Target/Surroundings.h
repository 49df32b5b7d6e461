// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the rest of the program means for the stacks of its cycles. Analysis
/// gathers these facts and Planning reads them, so they are free of Clang.

#ifndef UNRECURSE_TARGET_SURROUNDINGS_H
#define UNRECURSE_TARGET_SURROUNDINGS_H

#include "unrecurse/Target/TargetInfo.h"
#include <optional>
#include <string>
#include <vector>

namespace unrecurse {

/// One kernel, or one instantiation of a kernel template.
struct KernelFacts {
  std::string Name;
  /// Its mangled name.
  std::string Symbol;
  /// An upper bound on its static shared memory, callees and padding included.
  unsigned StaticSharedBytes = 0;
  /// An upper bound on the arrays and class objects that it and its callees
  /// outside cycles declare along any one call path.
  unsigned LocalBytes = 0;
  /// The statements and expressions along its longest call path.
  unsigned CodeSize = 0;
  /// Threads per block: the largest constant launch, else `__launch_bounds__`.
  std::optional<unsigned> BlockSize;
  /// What its `__launch_bounds__` allow a function that is compiled apart.
  std::optional<unsigned> MaxRegisters;
  /// More registers could stop one of its launches.
  bool MayLoseBlockSizes = false;
  /// Nothing bounds its registers, or depends on their having no bound.
  bool TakesBound = false;
  /// Its address is taken, so a launch may not go through `<<<>>>`.
  bool IsLaunchedByAddress = false;
  /// Why more shared memory could harm it, as in "kernel 'k' <uses dynamic
  /// shared memory>". Empty if nothing speaks against it.
  std::string SharedMemoryHazard;
  /// It reaches a virtual call, a call through a pointer, or device code in
  /// another file, so its native stack use may not be known statically.
  bool HasUnknownCalls = false;
};

/// One cycle. Kernels and cycles are named by their index in Surroundings.
struct CycleFacts {
  /// The kernels that reach it, by any kind of call.
  std::vector<unsigned> Kernels;
  /// The other cycles that can run while it is active, however indirectly.
  std::vector<unsigned> Reaches;
  /// Why code that was not seen may call it, as in "it <is defined in a
  /// header>". Empty if all callers were seen.
  std::string UnseenCallers;
  /// It may be entered again while active, other than by its own direct calls:
  /// through a pointer, another file, or another instantiation of its template.
  bool MayBeReentered = false;
  /// Other translation units may compile the same definition, so its plan must
  /// not depend on this one.
  bool SharedWithOtherFiles = false;
  /// Where its loop is to run. Both hold for `__host__ __device__` functions,
  /// if host code is rewritten.
  bool OnDevice = true, OnHost = false;
  /// A function that is marked for the device reaches it.
  bool HasDeviceCaller = false;
  /// Some of its functions are virtual or have their address taken, and some
  /// are neither.
  bool HasIndirectEntry = false, HasDirectEntry = false;
  /// As KernelFacts::HasUnknownCalls, for the calls below it.
  bool HasUnknownCalls = false;
  /// Of those that compile it, the one that allows least.
  const TargetInfo *Target = &TargetInfo::cuda();
  /// For each parameter of a lone function, all that outermost calls give it;
  /// empty if that is not known.
  std::vector<std::vector<int>> FirstArguments;
};

/// A call that sets `cudaLimitStackSize`.
struct StackLimitCall {
  /// The raw encoding of its SourceLocation.
  unsigned Loc;
  /// Absent unless constant.
  std::optional<unsigned> Bytes;
};

struct Surroundings {
  std::vector<KernelFacts> Kernels;
  std::vector<CycleFacts> Cycles;
  /// As in BuildFacts.
  const TargetInfo *Target = &TargetInfo::cuda();
  unsigned Architecture = 0;
  bool RelocatableDeviceCode = false;
  /// The file has all of the program's host code, which sets no limit or one.
  bool SeesEveryLimit = false;
  /// The smallest `cudaLimitStackSize` that the file sets, if all are constant.
  std::optional<unsigned> StackLimit;
  std::vector<StackLimitCall> StackLimitCalls;
};

} // namespace unrecurse

#endif // UNRECURSE_TARGET_SURROUNDINGS_H
