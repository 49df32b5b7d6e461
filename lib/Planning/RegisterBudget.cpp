// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A loop has more registers than its recursion, and a block's threads share a
/// fixed number. So kernels and loops are bound to what their launches leave.

#include "Budgets.h"
#include "unrecurse/Target/Gpu.h"

using namespace llvm;

namespace unrecurse {

/// Smaller code seldom needs more registers than the largest block leaves, so
/// it is not worth a compilation to find out.
static constexpr unsigned HeavyCodeSize = 1000, HeavyCallBytes = 192;

/// The largest block that \p Kernel can launch with before the rewrite.
static unsigned largestBlockBefore(const KernelFacts &Kernel,
                                   unsigned CallBytes,
                                   RegisterProbe NativeRegisters) {
  std::optional<unsigned> Registers;
  if (Kernel.CodeSize >= HeavyCodeSize || CallBytes >= HeavyCallBytes)
    Registers = NativeRegisters(Kernel);
  if (!Registers)
    return LargestBlock;
  // Another architecture or toolkit may do with fewer.
  return std::max(largestBlockWith(*Registers - *Registers / 8),
                  Kernel.BlockSize.value_or(0));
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
      Bound(registersInBlockOf(Threads));
  }
  if (Cycle.UnseenCallers.empty() || !Plan.Shape.FrameBytes)
    return;
  // Inlined, it would add its registers to a function that has no bound.
  Bound(registersInBlockOf(LargestBlock));
  Plan.StaysOutOfLine = true;
}

void budgetRegisters(const Draft &File, RegisterProbe NativeRegisters) {
  auto NeedsBounds = [&](unsigned C) {
    const CycleFacts &Cycle = File.Facts.Cycles[C];
    return File.Requests[C].Shape && Cycle.OnDevice && !Cycle.IsInOptiX;
  };
  std::vector<std::optional<unsigned>> WidestCall(File.Kernels.size());
  for (unsigned C : make_filter_range(File.cycles(), NeedsBounds))
    for (unsigned K : File.Facts.Cycles[C].Kernels) {
      const FrameShape &Shape = File.Plans[C].Shape;
      WidestCall[K] =
          std::max(WidestCall[K].value_or(0),
                   Shape.FrameBytes + Shape.PinnedBytes + Shape.IoBytes);
    }
  for (auto [Plan, Kernel, CallBytes] :
       zip_equal(File.Kernels, File.Facts.Kernels, WidestCall))
    if (CallBytes && Kernel.MayLoseBlockSizes)
      if (unsigned Threads =
              largestBlockBefore(Kernel, *CallBytes, NativeRegisters);
          Threads > BlockThatAlwaysFits)
        Plan.BlockThreads = Threads;
  if (File.Facts.RelocatableDeviceCode || File.Opts.HasRelocatableUnit)
    for (unsigned C : make_filter_range(File.cycles(), NeedsBounds))
      boundLoop(File.Plans[C], File.Facts.Cycles[C], File);
}

} // namespace unrecurse
