// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A loop has more registers than its recursion, and a block's threads share a
/// fixed number. So kernels and loops are bound to what their launches leave.

#include "Budgets.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace unrecurse {

/// Smaller code seldom needs more registers than the largest block leaves, so
/// it is not worth a compilation to find out.
static constexpr unsigned HeavyCodeSize = 1000, HeavyCallBytes = 192;

/// The largest block that \p Kernel can launch with before the rewrite.
static unsigned largestBlockBefore(const KernelFacts &Kernel,
                                   unsigned CallBytes,
                                   RegisterProbe NativeRegisters,
                                   const TargetInfo &Target) {
  std::optional<unsigned> Registers;
  if (Kernel.CodeSize >= HeavyCodeSize || CallBytes >= HeavyCallBytes)
    Registers = NativeRegisters(Kernel.Symbol);
  if (!Registers)
    return Target.LargestBlock;
  // Another architecture or toolkit may do with fewer.
  return std::max(Target.largestBlockWith(*Registers - *Registers / 8),
                  Kernel.BlockSize.value_or(0));
}

/// A value that outlives an indirect call takes about two registers, and the
/// kernel gets those of its greediest callee. Gives the block whose registers
/// are better for it, or zero.
static unsigned blockForOccupancy(const KernelFacts &Kernel,
                                  const Surroundings &Unit) {
  const TargetInfo &Target = *Unit.Target;
  if (!Kernel.TakesBound || !Kernel.HasUnknownCalls ||
      Unit.RelocatableDeviceCode || Kernel.BlockSize < Target.Lanes)
    return 0;
  // With objects of its own, more warps only crowd each other out of L1.
  constexpr unsigned LightBytes = 128;
  return Kernel.LocalBytes < LightBytes ? Target.LargestBlock
                                        : Target.LargestBlock / 4 * 3;
}

static bool needsBounds(const PlanRequest &Request, const CycleFacts &Cycle) {
  return Request.Shape && Cycle.OnDevice && Cycle.Target->IsTuned;
}

void findBlocksAtRisk(UnitRequest &Unit, RegisterProbe NativeRegisters) {
  const TargetInfo &Target = *Unit.Facts.Target;
  std::vector<std::optional<unsigned>> WidestCall(Unit.Kernels.size());
  for (auto [Request, Cycle] : zip_equal(Unit.Cycles, Unit.Facts.Cycles))
    if (const auto &Shape = Request.Shape; needsBounds(Request, Cycle))
      for (unsigned K : Cycle.Kernels)
        WidestCall[K] =
            std::max(WidestCall[K].value_or(0),
                     Shape->FrameBytes + Shape->PinnedBytes + Shape->IoBytes);
  for (auto [Request, Kernel, CallBytes] :
       zip_equal(Unit.Kernels, Unit.Facts.Kernels, WidestCall)) {
    unsigned Most = Kernel.MayLoseBlockSizes
                        ? Target.LargestBlock
                        : blockForOccupancy(Kernel, Unit.Facts);
    if (CallBytes && Most)
      if (unsigned Threads =
              std::min(Most, largestBlockBefore(Kernel, *CallBytes,
                                                NativeRegisters, Target));
          Threads > Target.BlockThatAlwaysFits)
        Request.BlockThreads = Threads;
    Request.MayNeedAnyBlock = Kernel.MayLoseBlockSizes && !Request.BlockThreads;
  }
}

/// Under -rdc, a function is compiled without regard to its callers.
static void boundLoop(StackPlan &Plan, const CycleFacts &Cycle,
                      const Draft &File) {
  auto Bound = [&](unsigned Registers) {
    Plan.MaxRegisters =
        std::min(Registers, Plan.MaxRegisters.value_or(Registers));
  };
  for (unsigned K : Cycle.Kernels) {
    if (std::optional<unsigned> Own = File.Facts.Kernels[K].MaxRegisters)
      Bound(*Own);
    if (unsigned Threads = File.Kernels[K].BlockThreads)
      Bound(File.Target.registersInBlockOf(Threads));
  }
  if (Cycle.UnseenCallers.empty() || !Plan.Shape.FrameBytes)
    return;
  // Inlined, it would add its registers to a function that has no bound.
  Bound(File.Target.registersInBlockOf(File.Target.LargestBlock));
  Plan.StaysOutOfLine = true;
}

void budgetRegisters(const Draft &File, ArrayRef<UnitRequest> Units) {
  // A text has one bound, and that for the largest block is the tightest.
  StringMap<KernelPlan> ByText;
  StringSet<> NeedAnyBlock;
  bool IsRelocatable = false;
  for (const UnitRequest &Unit : Units) {
    IsRelocatable |= Unit.Facts.RelocatableDeviceCode;
    for (auto [Request, Kernel] : zip_equal(Unit.Kernels, Unit.Facts.Kernels)) {
      KernelPlan &All = ByText[Request.Key];
      All.BlockThreads = std::max(All.BlockThreads, Request.BlockThreads);
      if (Request.MayNeedAnyBlock)
        NeedAnyBlock.insert(Request.Key);
      All.CallsUnbound |=
          Unit.Facts.RelocatableDeviceCode && Kernel.HasUnknownCalls;
    }
  }
  KernelPlan *Plan = File.Kernels.begin();
  for (const UnitRequest &Unit : Units)
    for (const KernelRequest &Request : Unit.Kernels) {
      *Plan = ByText[Request.Key];
      if (Plan->BlockThreads && NeedAnyBlock.contains(Request.Key))
        Plan->BlockThreads = File.Target.LargestBlock;
      ++Plan;
    }
  for (unsigned C : File.cycles())
    if (IsRelocatable && needsBounds(File.Requests[C], File.Facts.Cycles[C]))
      boundLoop(File.Plans[C], File.Facts.Cycles[C], File);
}

} // namespace unrecurse
