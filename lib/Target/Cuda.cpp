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

class Cuda final : public TargetInfo {
public:
  Cuda() {
    Lanes = 32;
    LargestBlock = 1024;
    BlockThatAlwaysFits = 256;
    StaticSharedBytes = 48 << 10;
    NativeStackBytes = 1 << 10;
    LargestNativeStack = 511 << 10;
    FewestRegisters = 32;
    MostRegisters = 255;
    Designs = NvidiaDesigns;
    UsualArchitecture = 90;
    DeviceMacro = "__CUDA_ARCH__";
    DialectMacro = "__CUDACC__";
    SharedQualifier = "__shared__";
    LibraryPrefix = "__nv_";
    IntrinsicPrefix = "__nvvm_";
    StackLimitName = "cudaLimitStackSize";
    StackLimitNumber = 0;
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

  double occupancy(const Multiprocessor &On, unsigned BlockSize,
                   unsigned Registers, unsigned SharedBytes) const override {
    constexpr unsigned Schedulers = 4;
    constexpr unsigned SchedulerRegisters = 16 << 10, RegisterUnit = 256;
    unsigned Warps = divideCeil(BlockSize, Lanes);
    unsigned Resident = std::min(On.Blocks, On.Threads / Lanes / Warps);

    // A warp's registers all come from one scheduler's file.
    if (unsigned PerWarp = alignTo(Registers * Lanes, RegisterUnit))
      Resident =
          std::min(Resident, SchedulerRegisters / PerWarp * Schedulers / Warps);
    // Since Ampere, the driver takes 1 KiB for each block.
    if (unsigned PerBlock = On.Architecture < 80
                                ? alignTo(SharedBytes, 256)
                                : alignTo(SharedBytes + 1024, 128))
      Resident = std::min(Resident, (On.SharedKiB << 10) / PerBlock);
    return double(Resident * Warps * Lanes) / On.Threads;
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
        .Cases({"printf", "vprintf"}, Loads | Effect::WritesAtomically)
        .Cases({"__builtin_memcpy", "__builtin_memset"}, Loads | Effect::Writes)
        .Default(Effect::None);
  }

  bool isReserved(StringRef Name) const override {
    return Name.starts_with("__nv");
  }

  bool isGridBarrier(StringRef Class, StringRef Method) const override {
    return Class.ends_with("grid_group") &&
           (Method == "sync" || Method == "barrier_wait");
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

} // namespace

const TargetInfo &TargetInfo::cuda() {
  static const Cuda Target;
  return Target;
}

} // namespace unrecurse
