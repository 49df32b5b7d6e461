// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Adds up the stacks that each kernel reaches.

#include "Summary.h"
#include "unrecurse/Resources/Verdict.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

/// For each cycle, the local memory of its stack and of the longest chain of
/// stacks that can be active below it. Siblings overlay.
static std::vector<uint64_t> nestedLocalBytes(const UnitResult &Unit) {
  ArrayRef<CycleFacts> Facts = Unit.Facts.Cycles;
  // Those that reach fewer come first, which puts callees before callers.
  auto Order = to_vector(make_pointer_range(Unit.Cycles));
  std::ranges::sort(Order, {}, [&](const CycleResult *Cycle) {
    return Facts[Cycle->Index].Reaches.size();
  });
  std::vector<uint64_t> Bytes(Facts.size());
  for (const CycleResult *Cycle : Order) {
    uint64_t &Own = Bytes[Cycle->Index];
    for (unsigned Inner : Facts[Cycle->Index].Reaches)
      Own = std::max(Own, Bytes[Inner]);
    if (Cycle->Outcome == CycleResult::Status::Rewritten)
      Own += Cycle->Plan.LocalBytesPerThread;
  }
  return Bytes;
}

/// Of several limits, the largest is the one to have memory for.
static unsigned largestStackLimit(const Surroundings &Facts) {
  std::optional<unsigned> Largest = Facts.StackLimit;
  for (const StackLimitCall &Call : Facts.StackLimitCalls)
    Largest = std::max(Largest, Call.Bytes);
  return Largest.value_or(Facts.Target->NativeStackBytes);
}

std::vector<KernelReport> describeKernels(const UnitResult &Unit,
                                          StringRef File) {
  std::vector<KernelReport> Kernels(Unit.Facts.Kernels.size());
  std::vector<uint64_t> LocalBytes = nestedLocalBytes(Unit);
  DenseSet<std::pair<unsigned, uint64_t>> ChargedAreas, ChargedArenas;
  for (const CycleResult &Cycle : Unit.Cycles) {
    const CycleFacts &Facts = Unit.Facts.Cycles[Cycle.Index];
    if (!Facts.OnDevice)
      continue;
    const CycleReport &Plan = Cycle.Plan;
    auto Loop = std::make_shared<const ReportEntry>(Cycle);
    for (unsigned Index : Facts.Kernels) {
      KernelReport &Kernel = Kernels[Index];
      if (Cycle.Outcome != CycleResult::Status::Rewritten) {
        Kernel.LeftRecursive.push_back(Cycle.Functions.front());
        continue;
      }
      Kernel.Rewritten.push_back(Cycle.Functions.front());
      Kernel.Loops.push_back(Loop);
      if (ChargedAreas.insert({Index, Plan.SharedAreaId}).second)
        Kernel.SharedStackBytes += Plan.SharedBytesPerBlock;
      Kernel.LocalStackBytes =
          std::max(Kernel.LocalStackBytes, LocalBytes[Cycle.Index]);
      // There is one arena of each size.
      for (unsigned Bytes : {Plan.ArenaBytes, Plan.LargeArenaBytes})
        if (ChargedArenas.insert({Index, Bytes}).second)
          Kernel.ArenaBytes += Bytes;
    }
  }

  unsigned StackLimit = largestStackLimit(Unit.Facts);
  for (auto [Kernel, Facts] : zip(Kernels, Unit.Facts.Kernels)) {
    Kernel.Name = Facts.Name;
    Kernel.Symbol = Facts.Symbol;
    Kernel.File = File;
    Kernel.BlockSize = Facts.BlockSize;
    Kernel.SharedBytes = Facts.StaticSharedBytes + Kernel.SharedStackBytes;
    Kernel.LocalBytes = Facts.LocalBytes + Kernel.LocalStackBytes;
    Kernel.StackLimit = StackLimit;
    StringRef Why = Unit.Facts.Target->WhyNoVerdict;
    Kernel.Likely = Why.empty() ? judge(Kernel)
                                : Verdict{Verdict::Outlook::Unknown, Why.str()};
  }
  erase_if(Kernels, [](const KernelReport &Kernel) {
    return Kernel.Rewritten.empty() && Kernel.LeftRecursive.empty();
  });
  return Kernels;
}

} // namespace unrecurse
