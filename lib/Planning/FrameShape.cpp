// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Measures a loop's frames, and describes them for the report.

#include "unrecurse/Planning/StackPlan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// The runtime's defaults.
static constexpr unsigned DefaultArenaBytes = 32 << 20,
                          LargeArenaBytes = 256 << 20;

static unsigned inWords(unsigned Bytes) { return alignTo(Bytes, WordBytes); }

static bool callsInLoop(const Function &F) {
  DenseMap<const Block *, size_t> Order;
  for (auto [Index, B] : enumerate(F.Blocks))
    Order[B] = Index;
  return any_of(F.reachableFrom(F.resumePoints()), [&](const Block *B) {
    return any_of(B->Last.Targets, [&](const Block *Target) {
      return Order.at(Target) <= Order.at(B);
    });
  });
}

namespace {
struct Room {
  unsigned Bytes = 0, Alignment = 1;
};
} // namespace

/// As a compiler lays out what Emission declares.
static Room measure(const Record &Part) {
  Room All;
  for (Room Other : map_range(Part.Overlaid, measure))
    All = {std::max(All.Bytes, Other.Bytes),
           std::max(All.Alignment, Other.Alignment)};
  All.Bytes = alignTo(All.Bytes, All.Alignment);
  for (const Variable *Var : Part.Slots)
    if (Var->lives(Home::Pinned) || Var->IsSeenPinned) {
      unsigned Alignment = std::max(Var->Ty.Alignment, WordBytes);
      All.Bytes = alignTo(All.Bytes, Alignment) +
                  alignTo(Var->Ty.Bytes + Var->NeedsDestructor, Alignment);
      All.Alignment = std::max(All.Alignment, Alignment);
    }
  All.Bytes = alignTo(All.Bytes, All.Alignment);
  return All;
}

FrameShape measureFrames(const Function &F) {
  FrameShape Shape;
  Shape.FrameBytes = F.largestFrame();
  Room Pinned = measure(F.record());
  Shape.PinnedBytes = Pinned.Bytes;
  Shape.PinnedAlignment = std::max(Shape.PinnedAlignment, Pinned.Alignment);
  for (const Variable *Parameter : F.Parameters)
    Shape.IoBytes +=
        inWords(std::max<unsigned>(Parameter->Ty.Bytes, sizeof(void *)));
  if (F.accumulates())
    Shape.IoBytes += inWords(F.Result->Ty.Bytes);
  Shape.IoBytes =
      std::max(Shape.IoBytes, F.Result ? inWords(F.Result->Ty.Bytes) : 0);
  Shape.MayPin = any_of(F.variables(), [](const Variable &Var) {
    return Var.lives(Home::Flexible);
  });

  Shape.Functions = 1;
  Shape.IsMachine = F.isPart();
  Shape.CallsInLoop = callsInLoop(F);
  Shape.IsLinear = F.isLinear();
  Shape.SharesCalls = F.SharesCalls;
  if (F.Outermost)
    Shape.NativeCalls = F.Outermost->Depth;
  for (const Variable *Parameter : F.Parameters)
    if (Parameter->Placed.IsHandedOver)
      Shape.HandedOverBytes += inWords(Parameter->Ty.Kind == TypeKind::Reference
                                           ? sizeof(void *)
                                           : Parameter->Ty.Bytes);
  Shape.ResultBytes = F.Result ? inWords(F.Result->Ty.Bytes) : 0;
  Shape.ProvenDepth = F.ProvenDepth;
  return Shape;
}

void FrameShape::include(const FrameShape &Other) {
  FrameBytes = std::max(FrameBytes, Other.FrameBytes);
  PinnedAlignment = std::max(PinnedAlignment, Other.PinnedAlignment);
  PinnedBytes =
      alignTo(std::max(PinnedBytes, Other.PinnedBytes), PinnedAlignment);
  IoBytes = std::max(IoBytes, Other.IoBytes);
  NativeCalls = std::max(NativeCalls, Other.NativeCalls);
  MayPin |= Other.MayPin;
  IsMachine |= Other.IsMachine;
  Functions += Other.Functions;
  CallsInLoop |= Other.CallsInLoop;
  // Only a lone function has these.
  IsLinear = Other.IsLinear;
  SharesCalls = Other.SharesCalls;
  HandedOverBytes = Other.HandedOverBytes;
  ResultBytes = Other.ResultBytes;
  ProvenDepth = Other.ProvenDepth;
}

void FrameShape::allowFor(const FrameShape &Other) {
  FrameShape Own = *this;
  include(Other);
  Functions = Own.Functions;
  SharesCalls &= Own.SharesCalls;
  HandedOverBytes = std::max(HandedOverBytes, Own.HandedOverBytes);
  ResultBytes = std::max(ResultBytes, Own.ResultBytes);
  if (ProvenDepth)
    ProvenDepth =
        Own.ProvenDepth ? std::max(ProvenDepth, Own.ProvenDepth) : std::nullopt;
}

static StringRef toString(const Variable &Var) {
  // In the order of the enumerators.
  static constexpr StringRef Homes[] = {"invariant", "temporary", "recomputed",
                                        "saved",     "pinned",    "flexible"};
  static_assert(std::size(Homes) == unsigned(Home::Flexible) + 1);
  bool IsRecomputed = Var.lives(Home::Temporary) && Var.Placed.IsRecomputed;
  return Homes[unsigned(IsRecomputed ? Home::Recomputed : Var.Placed.Lives)];
}

static void addFunction(CycleReport &Report, const Function &F) {
  for (const Variable &Var : F.variables()) {
    bool IsUsers = !Var.Name.empty() && Var.Kind != Variable::Role::Outer;
    if (IsUsers || !Var.lives(Home::Temporary))
      Report.Variables.push_back(
          {IsUsers ? Var.Name : "(" + Var.Hint + ")", toString(Var).str()});
  }
  Report.Calls += F.Calls;
  Report.TailCalls += F.TailCalls;
  Report.Optimizations.assign(F.Parent.Optimizations.begin(),
                              F.Parent.Optimizations.end());
}

CycleReport describe(ArrayRef<const Function *> Functions,
                     const StackPlan &Plan) {
  CycleReport Report;
  for (const Function *F : Functions)
    addFunction(Report, *F);
  const FrameShape &Shape = Plan.Shape;
  Report.FrameBytes = Shape.FrameBytes;
  Report.PinnedFrameBytes = Shape.PinnedBytes;
  Report.StackReason = Plan.Reason;
  Report.OnDevice = Plan.ServesDevice;
  Report.OnHost = Plan.ServesHost;
  if (Shape.FrameBytes == 0)
    return Report;

  Report.Stack = Plan.Kind;
  Report.ProvenDepth = Shape.ProvenDepth;
  if (Plan.MaxDepth)
    Report.MaxDepth = Plan.MaxDepth;
  else if (!Plan.HasArena)
    Report.MaxDepth = Plan.LocalBytes / Shape.FrameBytes;
  Report.SharedBytesPerBlock = Plan.Area.Bytes;
  Report.SharedAreaId = Plan.Area.Id;
  Report.LocalBytesPerThread = Plan.LocalBytes + Plan.PinnedLocalBytes;
  Report.LentBytesPerThread = Plan.LentBytes;
  if (!Plan.ServesDevice)
    return Report;
  auto UseArena = [&](bool IsLarge) {
    if (IsLarge)
      Report.LargeArenaBytes = LargeArenaBytes;
    else
      Report.ArenaBytes = DefaultArenaBytes;
  };
  if (Plan.Kind == StackKind::Global)
    UseArena(/*IsLarge=*/true);
  else if (Plan.mayOverflow())
    UseArena(Plan.NeedsLargeArena && Plan.Kind != StackKind::Block);
  if (Plan.pinsMayOverflow())
    UseArena(Plan.NeedsLargeArena);
  return Report;
}

} // namespace unrecurse
