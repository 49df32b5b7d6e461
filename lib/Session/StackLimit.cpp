// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Says whether a program still needs to raise `cudaLimitStackSize`, which
/// keeps its cost after the rewrite.

#include "Summary.h"
#include "unrecurse/Target/Gpu.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

/// Why the native stack may still be needed; empty if it is not.
static std::string reasonToStay(const UnitResult &Unit) {
  for (const CycleResult &Cycle : Unit.Cycles)
    if (Unit.Facts.Cycles[Cycle.Index].OnDevice &&
        Cycle.Outcome != CycleResult::Status::Rewritten)
      return formatv("must stay while '{0}' is left recursive",
                     Cycle.Functions.front());
  for (const CycleResult &Cycle : Unit.Cycles)
    if (const CycleFacts &Facts = Unit.Facts.Cycles[Cycle.Index];
        Facts.OnDevice && Facts.MayBeReentered)
      return formatv("may have to stay, as '{0}' can be entered again while it "
                     "runs, and each entry takes native stack",
                     Cycle.Functions.front());
  for (const KernelFacts &Kernel : Unit.Facts.Kernels)
    if (Kernel.HasUnknownCalls)
      return formatv(
          "may have to stay, as kernel '{0}' makes indirect calls or "
          "calls another file, so its use of the stack is not known",
          Kernel.Name);
  return "";
}

/// Of the stacks that can outgrow their memory, the one with most local memory.
static const CycleResult *findGrowingStack(const UnitResult &Unit) {
  const CycleResult *Largest = nullptr;
  for (const CycleResult &Cycle : Unit.Cycles) {
    const CycleReport &Plan = Cycle.Plan;
    bool Grows = Plan.ArenaBytes || Plan.LargeArenaBytes ||
                 Plan.LocalBytesPerThread > Unit.Facts.Target->NativeStackBytes;
    if (Plan.OnDevice && Grows &&
        (!Largest ||
         Plan.LocalBytesPerThread > Largest->Plan.LocalBytesPerThread))
      Largest = &Cycle;
  }
  return Largest;
}

static std::string wayToGo(const UnitResult &Unit, const StackLimitCall &Call) {
  if (none_of(Unit.Cycles, [&](const CycleResult &Cycle) {
        return Unit.Facts.Cycles[Cycle.Index].OnDevice;
      }))
    return formatv("is not needed by recursion in this file; if it serves "
                   "another file's, rewrite that with --stack-limit={0}",
                   Call.Bytes ? std::to_string(*Call.Bytes) : "BYTES");

  const CycleResult *Growing = findGrowingStack(Unit);
  if (!Growing)
    return "can go, unless another file needs it: no stack here depends on it";
  const std::string &Name = Growing->Functions.front();
  std::string Enlarge =
      "if many threads go deep at once, enlarge it with " + ArenaSettings.str();
  unsigned LocalBytes = Growing->Plan.LocalBytesPerThread;
  if (LocalBytes > Unit.Facts.Target->NativeStackBytes)
    return formatv("gives '{0}' a local stack of {1}. It can go, unless "
                   "another file needs it: remove it and run unrecurse again. "
                   "Deep calls then use the arena; {2}",
                   Name, formatBytes(LocalBytes), Enlarge);
  return formatv("can go, unless another file needs it: deep calls of '{0}' "
                 "use the arena instead; {1}{2}",
                 Name, Enlarge,
                 Unit.Facts.StackLimit || !LocalBytes
                     ? ""
                     : ", or keep the limit and name it with --stack-limit");
}

std::vector<Message> adviseOnStackLimits(const UnitResult &Unit) {
  std::vector<Message> Remarks;
  for (const StackLimitCall &Call : Unit.Facts.StackLimitCalls) {
    // It costs nothing beyond what every program pays.
    if (Call.Bytes && *Call.Bytes <= Unit.Facts.Target->NativeStackBytes)
      continue;
    std::string Stays = reasonToStay(Unit);
    Remarks.push_back(
        {clang::SourceLocation::getFromRawEncoding(Call.Loc),
         formatv("this limit, which reserves {0} for every thread that the "
                 "GPU can hold, {1}",
                 Call.Bytes ? formatBytes(*Call.Bytes) : "memory",
                 Stays.empty() ? wayToGo(Unit, Call) : Stays)});
  }
  return Remarks;
}

} // namespace unrecurse
