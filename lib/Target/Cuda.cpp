// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// CUDA, on NVIDIA's GPUs.

#include "unrecurse/Target/TargetInfo.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace unrecurse {

namespace {

constexpr Multiprocessor NvidiaDesigns[] = {
    {50, 2048, 32, 64},   {52, 2048, 32, 96},   {53, 2048, 32, 64},
    {60, 2048, 32, 64},   {61, 2048, 32, 96},   {62, 2048, 32, 64},
    {70, 2048, 32, 96},   {72, 2048, 32, 96},   {75, 1024, 16, 64},
    {80, 2048, 32, 164},  {86, 1536, 16, 100},  {87, 1536, 16, 164},
    {88, 1536, 16, 100},  {89, 1536, 24, 100},  {90, 2048, 32, 228},
    {100, 2048, 32, 228}, {101, 1536, 24, 228}, {103, 2048, 32, 228},
    {110, 1536, 24, 228}, {120, 1536, 24, 100}, {121, 1536, 24, 100}};

// Each quarter of a multiprocessor has whole warps.
constexpr unsigned FourWarps = 128, AllRegisters = 1 << 16, RegisterGranule = 8;

constexpr StackKind AllKinds[] = {StackKind::Shared, StackKind::Global,
                                  StackKind::Warp, StackKind::Block,
                                  StackKind::Pool};

class Cuda : public TargetInfo {
public:
  Cuda() {
    Kinds = AllKinds;
    IsTuned = true;
    Lanes = 32;
    BlockThatAlwaysFits = 256;
    StaticSharedBytes = 48 << 10;
    LargestNativeStack = 511 << 10;
    Designs = NvidiaDesigns;
    UsualArchitecture = 90;
    DeviceMacro = "__CUDA_ARCH__";
    DialectMacro = "__CUDACC__";
    LibraryPrefix = "__nv_";
    IntrinsicPrefix = "__nvvm_";
    StackLimitName = "cudaLimitStackSize";
    DynamicSharedAttribute = 8;
    PreferL1Config = 2;
    CarveoutAttribute = 9;
  }

  unsigned registersInBlockOf(unsigned Threads) const override {
    return alignDown(AllRegisters / alignTo(Threads, FourWarps),
                     RegisterGranule);
  }

  unsigned largestBlockWith(unsigned Registers) const override {
    unsigned Each = alignTo(std::max(Registers, 1U), RegisterGranule);
    return std::min<unsigned>(alignDown(AllRegisters / Each, FourWarps),
                              LargestBlock);
  }

  RuntimeCall runtimeCall(StringRef Name) const override {
    return StringSwitch<RuntimeCall>(Name)
        .StartsWith("cudaLaunchCooperativeKernel",
                    RuntimeCall::LaunchesCooperatively)
        .StartsWith("cudaOccupancy", RuntimeCall::AsksWhatFits)
        .Case("cudaFuncGetAttributes", RuntimeCall::AsksWhatFits)
        .StartsWith("cudaFuncGet", RuntimeCall::Queries)
        .Case("cudaFuncSetSharedMemConfig", RuntimeCall::Queries)
        .Cases({"cudaFuncSetCacheConfig", "cudaDeviceSetCacheConfig"},
               RuntimeCall::SetsCacheConfig)
        .Case("cudaFuncSetAttribute", RuntimeCall::SetsAttribute)
        .Cases({"cudaDeviceSetLimit", "cudaThreadSetLimit", "cuCtxSetLimit"},
               RuntimeCall::SetsLimit)
        .Default(RuntimeCall::Other);
  }

  Effect effectsOf(StringRef Name) const override {
    constexpr Effect Loads = Effect::Reads | Effect::FollowsPointers;
    return StringSwitch<Effect>(Name)
        .StartsWith("__syncthreads", Effect::Synchronizes)
        .StartsWith("__nvvm_bar", Effect::Synchronizes)
        .StartsWith("__nvvm_shfl", Effect::Synchronizes)
        .StartsWith("__nvvm_vote", Effect::Synchronizes)
        .StartsWith("__nvvm_match", Effect::Synchronizes)
        .StartsWith("__nvvm_redux", Effect::Synchronizes)
        .StartsWith("__nvvm_atom",
                    Name.contains("_cas_") || Name.contains("_xchg_")
                        ? Effect::Spins
                        : Effect::WritesAtomically)
        .StartsWith("__nvvm_ldg", Loads)
        .Default(TargetInfo::effectsOf(Name));
  }

  bool isReserved(StringRef Name) const override {
    return Name.starts_with("__nv");
  }

  bool declaresSharedMemory(StringRef PTX) const override {
    // In an instruction such as `ld.shared` it follows a name.
    static const Regex Declaration("(^|[[:space:];{]|\\.extern)\\.shared");
    return PTX.contains(".shared") && Declaration.match(PTX);
  }

  bool synchronizes(StringRef PTX) const override {
    return PTX.contains("sync") || PTX.contains("bar.");
  }
};

class OptiX final : public Cuda {
public:
  OptiX() {
    Kinds = {};
    WhyLocal = "OptiX may run it";
    IsTuned = false;
  }
};

} // namespace

const TargetInfo &TargetInfo::optix() {
  static const OptiX Target;
  return Target;
}

const TargetInfo &TargetInfo::cuda() {
  static const Cuda Target;
  return Target;
}

} // namespace unrecurse
