// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// HIP, on AMD's GPUs. It has only what needs no exchange between lanes, as
/// nothing has been run on waves of 64.

#include "unrecurse/Target/TargetInfo.h"

using namespace llvm;

namespace unrecurse {

namespace {

/// Stands for every architecture; the figures are gfx90a's.
constexpr Multiprocessor ComputeUnit = {0, 2048, 32, 64};
constexpr StackKind PerThreadKinds[] = {StackKind::Shared, StackKind::Global};

class Hip final : public TargetInfo {
public:
  Hip() {
    Kinds = PerThreadKinds;
    WhyLocal = "no loop has been run on AMD's waves of 64 lanes";
    WhyNoVerdict = "no loop has been timed on AMD's GPUs";
    Lanes = 64;
    StaticSharedBytes = 64 << 10;
    LargestNativeStack = 127 << 10;
    Designs = ComputeUnit;
    DeviceMacro = "__HIP_DEVICE_COMPILE__";
    DialectMacro = "__HIPCC__";
    LibraryPrefix = "__ocml_";
    IntrinsicPrefix = "__builtin_amdgcn_";
    StackLimitName = "hipLimitStackSize";
  }

  RuntimeCall runtimeCall(StringRef Name) const override {
    return Name == "hipDeviceSetLimit" ? RuntimeCall::SetsLimit
                                       : RuntimeCall::Other;
  }

  Effect effectsOf(StringRef Name) const override {
    return Name == "__builtin_amdgcn_s_barrier" ? Effect::Synchronizes
                                                : TargetInfo::effectsOf(Name);
  }

  bool isReserved(StringRef Name) const override {
    return Name.starts_with("__ocml_") || Name.starts_with("__ockl_");
  }
};

} // namespace

const TargetInfo &TargetInfo::hip() {
  static const Hip Target;
  return Target;
}

} // namespace unrecurse
