// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sizes local arrays so that together they stay within the native stack limit.

#include "Budgets.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {
namespace {

/// For register spills and the call that reports an overflow.
constexpr unsigned LocalMargin = 96;
/// Assumed of the kernels that other files may call a header's function from.
constexpr unsigned UnseenKernelLocalBytes = 128, UnseenKernelCodeSize = 1000;
constexpr unsigned MinLocalBytes = 64;
/// A stack with fewer local frames than the first takes from the arena in most
/// calls. The second is what a remark proposes.
constexpr unsigned CrampedDepth = 4, RoomyDepth = 12;
/// A stack that the limit keeps shallower than the first borrows room for the
/// second, within those bytes.
constexpr unsigned AmpleDepth = 16, BorrowedDepth = 24;
constexpr unsigned LeastBorrowed = 768, MostBorrowed = 3 << 10;
/// More loops than this that call each other are too much for one kernel.
constexpr unsigned MaxInlinedNest = 4;
/// What a native frame has besides its values, for its return and alignment.
constexpr unsigned NativeCallBytes = 16;

/// The driver cannot size the stack for calls that it does not know, so they
/// need room within the limit. Each saves registers, more as it is larger.
/// A loop of several functions saves most, and like a wide tree is shallow.
/// Outermost calls that stay native keep their frames above the loop.
unsigned bytesBesideStacks(const KernelFacts &Kernel, const FrameShape &Shape) {
  constexpr unsigned LeastSaved = 176, MostSaved = 640, CodePerByte = 3,
                     ForShallow = 256, ForMachine = 96;
  if (!Kernel.HasUnknownCalls)
    return Kernel.LocalBytes;
  unsigned More = Shape.Functions > 1 || Shape.CallsInLoop ? ForShallow : 0;
  if (Shape.NativeCalls)
    More =
        std::max(More, ForMachine + Shape.NativeCalls *
                                        (Shape.FrameBytes + Shape.PinnedBytes +
                                         2 * NativeCallBytes));
  return Kernel.LocalBytes +
         std::clamp(Kernel.CodeSize / CodePerByte, LeastSaved, MostSaved) +
         More;
}

bool mayBorrow(const CycleFacts &Cycle, ArrayRef<KernelFacts> Kernels) {
  return Cycle.Target->IsTuned && !Cycle.Kernels.empty() &&
         none_of(Cycle.Kernels,
                 [&](unsigned K) { return Kernels[K].IsLaunchedByAddress; });
}

void holdEveryFrame(StackPlan &Plan, unsigned DefaultDepth) {
  unsigned Depth = Plan.MaxDepth ? Plan.MaxDepth : DefaultDepth;
  if (!Plan.MaxDepth)
    Plan.Reason += "; its depth is the default, which max-depth changes";
  // The host's stack has no such limit. The device's then goes by its bytes.
  if (!Plan.ServesHost)
    Plan.MaxDepth = Depth;
  Plan.LocalBytes = SaturatingMultiply(Depth, Plan.Shape.FrameBytes);
  // The running call has a record too.
  Plan.PinnedLocalBytes = SaturatingMultiplyAdd(Depth, Plan.Shape.PinnedBytes,
                                                Plan.Shape.PinnedBytes);
}

class LocalBudget : Draft {
public:
  explicit LocalBudget(const Draft &File)
      : Draft(File), Heights(Requests.size()) {
    for (ArrayRef<unsigned> Reached : Facts.CyclesIn)
      HasRecursion.push_back(
          any_of(Reached, [&](unsigned C) { return !Requests[C].Shape; }));
  }

  void run() {
    measureNesting();
    limitInlining();
    for (unsigned C : cycles())
      if (Requests[C].Shape)
        sizeArrays(C);
    addOuterLoans();
    // A file that has the large arena needs no small one beside it.
    for (ArrayRef<unsigned> Unit : Facts.Indices)
      if (any_of(Unit, [&](unsigned C) { return Plans[C].NeedsLargeArena; }))
        for (unsigned C : Unit)
          Plans[C].NeedsLargeArena |= !Facts.Cycles[C].SharedWithOtherFiles;
  }

private:
  /// Finds the longest chain of stacks that each cycle can be part of.
  void measureNesting() {
    std::vector<unsigned> Order = calleesFirst(to_vector(cycles()));
    std::vector<unsigned> Above(Requests.size());
    for (unsigned C : Order)
      for (unsigned Inner : Facts.Cycles[C].Reaches)
        Heights[C] = std::max(Heights[C], Heights[Inner] + hasStack(Inner));
    for (unsigned C : reverse(Order))
      for (unsigned Inner : Facts.Cycles[C].Reaches)
        Above[Inner] = std::max(Above[Inner], Above[C] + hasStack(C));
    for (unsigned C : cycles())
      Heights[C] += Above[C] + 1;
  }

  void limitInlining() {
    std::vector<unsigned> Nested(Facts.Kernels.size());
    auto IsNested = [&](unsigned C) { return hasStack(C) && Heights[C] > 1; };
    for (unsigned C : cycles())
      for (unsigned K : Facts.Cycles[C].Kernels)
        Nested[K] += IsNested(C);
    for (unsigned C : cycles()) {
      // Inlined, they would take more registers than a kernel has.
      bool IsInLargeNest =
          IsNested(C) && !Facts.Cycles[C].SharedWithOtherFiles &&
          any_of(Facts.Cycles[C].Kernels,
                 [&](unsigned K) { return Nested[K] > MaxInlinedNest; });
      // A copy that was inlined would add its arrays to the kernel's own.
      Plans[C].StaysOutOfLine =
          IsInLargeNest || (hasStack(C) && Facts.Cycles[C].HasIndirectEntry &&
                            meetsUnknownCalls(C));
    }
  }

  /// The most local stacks that share the native one with that of \p C. ptxas
  /// keeps those of direct callees in the kernel's frame, also during an
  /// indirect call, and then nothing makes up for a stack that is too small.
  unsigned stacksAtOnce(unsigned C) const {
    unsigned Most = Heights[C];
    for (unsigned K : Facts.Cycles[C].Kernels) {
      if (!Facts.Kernels[K].HasUnknownCalls)
        continue;
      unsigned Direct = 0, Indirect = 0;
      for (unsigned Other : Facts.CyclesIn[K])
        if (const CycleFacts &Cycle = Facts.Cycles[Other]; hasStack(Other)) {
          Direct += Cycle.HasDirectEntry;
          Indirect =
              std::max(Indirect, Cycle.HasIndirectEntry ? Heights[Other] : 0);
        }
      Most = std::max(Most, Direct + Indirect);
    }
    return Most;
  }

  bool meetsUnknownCalls(unsigned C) const {
    return Facts.Cycles[C].HasUnknownCalls ||
           any_of(Facts.Cycles[C].Kernels,
                  [&](unsigned K) { return Facts.Kernels[K].HasUnknownCalls; });
  }

  /// Whether recursion that is left needs the native stack that it had before.
  bool sharesNativeStack(unsigned C) const {
    return any_of(Facts.Cycles[C].Kernels,
                  [&](unsigned K) { return HasRecursion[K]; });
  }

  unsigned limitOf(const Surroundings &Unit) const {
    return std::min(Unit.StackLimit.value_or(Target.NativeStackBytes),
                    Target.LargestNativeStack);
  }

  unsigned stackLimit(unsigned C) const {
    unsigned Least = Target.LargestNativeStack;
    for (auto [Unit, Cycle] : Facts.Sightings[C])
      Least = std::min(Least, limitOf(*Unit));
    return Least;
  }

  /// What the kernels that reach \p C need of the stack besides its arrays.
  unsigned takenBytes(unsigned C) const {
    const CycleFacts &Cycle = Facts.Cycles[C];
    unsigned Taken = Cycle.SharedWithOtherFiles ? UnseenKernelLocalBytes : 0;
    if (any_of(Facts.Sightings[C],
               [](auto Seen) { return Seen.Cycle->Kernels.empty(); }))
      Taken = bytesBesideStacks({.LocalBytes = UnseenKernelLocalBytes,
                                 .CodeSize = UnseenKernelCodeSize,
                                 .HasUnknownCalls = Cycle.HasUnknownCalls},
                                Plans[C].Shape);
    for (unsigned K : Cycle.Kernels)
      Taken =
          std::max(Taken, bytesBesideStacks(Facts.Kernels[K], Plans[C].Shape));
    return Taken + LocalMargin;
  }

  bool growsWithLimit(unsigned C) const {
    // What unknown calls take of the limit was measured only on some hardware.
    return !Facts.Cycles[C].MayBeReentered && !sharesNativeStack(C) &&
           (Target.IsTuned || !meetsUnknownCalls(C));
  }

  unsigned localBudget(unsigned C) const {
    if (!growsWithLimit(C))
      return MinLocalBytes;
    unsigned Free = stackLimit(C) - std::min(stackLimit(C), takenBytes(C));
    // A kernel that is over the limit anyway gets a larger stack from the
    // driver, if that can size it.
    unsigned Least =
        meetsUnknownCalls(C) ? MinLocalBytes : Target.NativeStackBytes / 4;
    return std::max(Free, Least) / stacksAtOnce(C);
  }

  unsigned limitForDepth(unsigned C, unsigned Depth) const {
    const FrameShape &Shape = Plans[C].Shape;
    unsigned Arrays =
        Depth * (Shape.FrameBytes + Shape.PinnedBytes) * stacksAtOnce(C);
    return alignTo(takenBytes(C) + Arrays, Target.NativeStackBytes);
  }

  /// Makes the stack of words and the pinned stack fill up at the same depth.
  void sizeArrays(unsigned C) {
    StackPlan &Plan = Plans[C];
    const FrameShape &Shape = *Requests[C].Shape;
    Plan.PinnedLocalBytes = Shape.PinnedBytes;
    if (!hasStack(C))
      return;
    if (!Plan.HasArena)
      return holdEveryFrame(Plan, *Facts.Cycles[C].Target->DefaultDepth);
    unsigned Budget = localBudget(C);
    unsigned InShared =
        (Plan.Area.End - Plan.Area.Begin) / blockSize(C) / Shape.FrameBytes;
    unsigned Depth = (Budget + InShared * Shape.FrameBytes) /
                     (Shape.FrameBytes + Shape.PinnedBytes);
    if (Shape.PinnedBytes)
      Depth = std::min(Depth, Budget / Shape.PinnedBytes);
    unsigned NativeDepth =
        stackLimit(C) /
        (Shape.FrameBytes + Shape.PinnedBytes + NativeCallBytes);
    Plan.NeedsLargeArena =
        Depth * 4 <
        std::min(NativeDepth, Plan.MaxDepth ? Plan.MaxDepth : NativeDepth) * 3;
    bool IsAsDeepAsNative =
        Depth >= NativeDepth && Plan.Kind != StackKind::Global;
    unsigned Spilled = Depth - std::min(Depth, InShared);
    if (Plan.MaxDepth && Plan.MaxDepth < Depth) {
      // The running call has a record too.
      Depth = Plan.MaxDepth + 1;
      Spilled = Plan.MaxDepth;
    }
    if (Plan.Kind != StackKind::Global && Plan.Kind != StackKind::Block)
      Plan.LocalBytes = std::max(Spilled, 1U) * Shape.FrameBytes;
    // Where nothing is pinned, an instantiation that was not seen may differ.
    Plan.PinnedLocalBytes = Shape.PinnedBytes
                                ? std::max(Depth, 1U) * Shape.PinnedBytes
                            : Shape.MayPin ? Budget / 2
                                           : 0;
    followLimit(C, IsAsDeepAsNative);
    borrow(C, Depth);
    if (Plan.NeedsLargeArena && Depth < CrampedDepth && !Plan.LentBytes &&
        meetsUnknownCalls(C) && growsWithLimit(C) &&
        Plan.Kind != StackKind::Global)
      Plan.BetterStackLimit = limitForDepth(C, RoomyDepth);
  }

  /// Where arrays must fit in the limit, the host can raise that at a launch.
  void borrow(unsigned C, unsigned Depth) {
    StackPlan &Plan = Plans[C];
    const CycleFacts &Cycle = Facts.Cycles[C];
    bool IsCramped =
        !growsWithLimit(C) || (meetsUnknownCalls(C) && Depth < AmpleDepth);
    if (!IsCramped || !(Plan.mayOverflow() || Plan.pinsMayOverflow()) ||
        !is_contained({StackKind::Local, StackKind::Shared, StackKind::Warp},
                      Plan.Kind) ||
        !Plan.Shape.IsMachine || !mayBorrow(Cycle, Facts.Kernels))
      return;
    unsigned CallBytes = Plan.Shape.FrameBytes + Plan.Shape.PinnedBytes;
    unsigned Grown =
        std::clamp(BorrowedDepth * CallBytes, LeastBorrowed, MostBorrowed) /
        CallBytes;
    if (Grown <= Depth)
      return;
    Plan.GrownBytes = std::max(Grown * Plan.Shape.FrameBytes, Plan.LocalBytes);
    Plan.PinnedGrownBytes = Grown * Plan.Shape.PinnedBytes;
    Plan.LentBytes =
        alignTo(takenBytes(C) + Plan.GrownBytes + Plan.PinnedGrownBytes, 256);
  }

  /// An inner loop grows only if the loan also covers the loops around it.
  void addOuterLoans() {
    std::vector<unsigned> Order = calleesFirst(to_vector(cycles()));
    for (unsigned C : reverse(Order))
      for (unsigned Inner : Facts.Cycles[C].Reaches)
        if (StackPlan &Plan = Plans[Inner]; Plan.LentBytes)
          Plan.LentBytes =
              std::max(Plan.LentBytes, Plans[C].LentBytes + Plan.GrownBytes +
                                           Plan.PinnedGrownBytes);
  }

  /// A limit that is not known here may be any, so launches must ask for it.
  void followLimit(unsigned C, bool IsAsDeepAsNative) {
    StackPlan &Plan = Plans[C];
    if (!(Plan.mayOverflow() || Plan.pinsMayOverflow()))
      return;
    unsigned Served =
        IsAsDeepAsNative ? stackLimit(C) : Target.NativeStackBytes;
    for (auto [Unit, Cycle] : Facts.Sightings[C])
      if (!Cycle->Kernels.empty() && Cycle->Target->IsTuned &&
          (!Unit->SeesEveryLimit || limitOf(*Unit) > Served))
        Plan.PlannedStackLimit = std::max(Served, Target.NativeStackBytes);
  }

  std::vector<unsigned> Heights;
  /// For each kernel.
  std::vector<bool> HasRecursion;
};

} // namespace

bool needsRoom(const FrameShape &Shape, const CycleFacts &Cycle,
               const Surroundings &Unit) {
  // A machine is slower than a loop in place that mostly fits. Virtual calls
  // walk trees, which are deeper than most recursion.
  unsigned LeastDepth =
      Cycle.HasIndirectEntry ? RoomyDepth : RoomyDepth * 2 / 3;
  unsigned Depth = std::min(LeastDepth, Shape.ProvenDepth.value_or(LeastDepth));
  unsigned Wanted = Depth * (Shape.FrameBytes + Shape.PinnedBytes);
  if (!Shape.FrameBytes || !mayBorrow(Cycle, Unit.Kernels))
    return false;
  if (Cycle.MayBeReentered)
    return Wanted > MinLocalBytes;
  return any_of(Cycle.Kernels, [&](unsigned K) {
    return Unit.Kernels[K].HasUnknownCalls &&
           bytesBesideStacks(Unit.Kernels[K], Shape) + LocalMargin + Wanted >
               Unit.StackLimit.value_or(Unit.Target->NativeStackBytes);
  });
}

void budgetLocalMemory(const Draft &File) { LocalBudget(File).run(); }

} // namespace unrecurse
