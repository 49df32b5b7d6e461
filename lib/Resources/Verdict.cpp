// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The rules of the verdict. Loops that halve occupancy still gain many times
/// over, as native calls save registers and keep lanes apart. So a loss needs a
/// cause besides fewer warps, and a case in doubt is called even.

#include "unrecurse/Resources/Verdict.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

using Outlook = Verdict::Outlook;

/// With fewer frames than this before the arena, most calls go there.
static constexpr unsigned FewFrames = 4;
/// A kernel whose spills rose from 140 to 316 bytes still gains 2.9 times.
static constexpr unsigned HeavySpillBytes = 512, HeavySpillGrowth = 4;

/// The outermost calls of such a virtual cycle stay native.
static bool startsNatively(const CycleReport &Plan) {
  return is_contained(Plan.Optimizations, nameOf(Pass::NativeEntry));
}

/// How many frames fit before the arena, if they are few and the native stack
/// has room for many more.
static std::optional<unsigned> crampedFrames(const CycleReport &Plan,
                                             const KernelReport &Kernel) {
  bool IsPerThread = Plan.Stack == StackKind::Local ||
                     Plan.Stack == StackKind::Shared ||
                     Plan.Stack == StackKind::Warp;
  // A lone wrapper seldom nests.
  if (!IsPerThread || Plan.LentBytesPerThread ||
      Plan.ArenaBytes + Plan.LargeArenaBytes == 0 ||
      (startsNatively(Plan) && Plan.Calls == 1))
    return std::nullopt;
  unsigned Room = Plan.LocalBytesPerThread +
                  Plan.SharedBytesPerBlock / Kernel.likelyBlockSize();
  unsigned Frames = Room / (Plan.FrameBytes + Plan.PinnedFrameBytes);
  if (Frames >= FewFrames || Room * FewFrames > Kernel.StackLimit ||
      (Plan.ProvenDepth && *Plan.ProvenDepth <= Frames))
    return std::nullopt;
  return Frames;
}

static bool anyLoop(const KernelReport &Kernel,
                    function_ref<bool(const CycleReport &)> Test) {
  return any_of(Kernel.Loops,
                [&](const auto &Loop) { return Test(Loop->Plan); });
}

static bool hasStack(const CycleReport &Plan) { return Plan.Stack.has_value(); }

static Verdict judgePlans(const KernelReport &Kernel) {
  if (Kernel.Loops.empty())
    return {Outlook::Even, "none of its recursion is rewritten"};
  for (const auto &Loop : Kernel.Loops)
    if (std::optional<unsigned> Frames = crampedFrames(Loop->Plan, Kernel))
      return {Outlook::Loss,
              formatv("the stack of '{0}' holds {1} frame{2}, and deeper calls "
                      "go to the arena, which is several times slower",
                      Loop->Functions.front(), *Frames,
                      *Frames == 1 ? "" : "s")};
  if (!anyLoop(Kernel, hasStack))
    return {Outlook::Even,
            "its loops need no stack, and nvcc often makes such loops itself"};
  if (!anyLoop(Kernel, [](const CycleReport &Plan) {
        return hasStack(Plan) && !startsNatively(Plan);
      }))
    return {Outlook::Even,
            "its virtual calls stay native until they nest, and from there the "
            "loop may gain or lose, which only a run can show"};
  return {Outlook::Gain,
          "its loops save only live values, and let lanes run together"};
}

bool spillsHeavily(const CompiledKernel &After) {
  return After.SpillStores >= HeavySpillBytes;
}

static Verdict judgeFigures(const KernelReport &Kernel,
                            const CompiledKernel &Before,
                            const CompiledKernel &After, Verdict OfPlans) {
  bool HasStack = anyLoop(Kernel, hasStack);
  std::string Warps = formatv("occupancy goes from {0:P0} to {1:P0}, with {2} "
                              "registers in place of {3}",
                              Before.Occupancy, After.Occupancy,
                              After.Registers, Before.Registers);
  if (!Before.MakesCalls)
    return HasStack && After.Occupancy * 3 <= Before.Occupancy * 2
               ? Verdict{Outlook::Loss,
                         "nvcc needs no calls for the original, and " + Warps}
               : Verdict{Outlook::Even, "nvcc needs no calls for the original"};
  // The spills of a virtual cycle are mostly those of its native calls.
  if (anyLoop(Kernel, [](const CycleReport &Plan) {
        return startsNatively(Plan) || Plan.LentBytesPerThread;
      }))
    return OfPlans;
  if (spillsHeavily(After) &&
      After.SpillStores >= Before.SpillStores * HeavySpillGrowth)
    return {Outlook::Loss,
            formatv("it spills about {0} bytes of registers, where the "
                    "original spills or saves {1}",
                    After.SpillStores, Before.SpillStores)};
  if (After.Occupancy * 4 <= Before.Occupancy)
    return {Outlook::Even, Warps + ", which may cost what the loops gain"};
  if (!HasStack && !After.MakesCalls)
    return {Outlook::Gain, "it makes no calls now, and needs no stack"};
  return OfPlans;
}

Verdict judge(const KernelReport &Kernel,
              const std::optional<CompiledKernel> &Before,
              const std::optional<CompiledKernel> &After) {
  Verdict Result = judgePlans(Kernel);
  if (Before && After && !Kernel.Loops.empty() && Result.Is != Outlook::Loss)
    Result = judgeFigures(Kernel, *Before, *After, Result);
  Result.From = !After   ? Verdict::Figures::None
                : Before ? Verdict::Figures::Both
                         : Verdict::Figures::After;
  return Result;
}

} // namespace unrecurse
