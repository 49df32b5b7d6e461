// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks what the stacks that threads have in common need of a function.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

static const Variable *findPinned(const Function &F) {
  auto It = find_if(F.variables(), [](const Variable &Var) {
    return Var.lives(Home::Pinned) || Var.lives(Home::Flexible) ||
           Var.IsBuiltByCaller;
  });
  return It == F.variables().end() ? nullptr : &*It;
}

/// Threads add to each other's totals with atomics, which have 64 bits.
static bool hasIntegerReduction(const Function &F) {
  return F.accumulates() && F.Result->Ty.Kind == TypeKind::Integer &&
         F.Result->Ty.Bytes <= sizeof(uint64_t);
}

/// A thread that takes over a frame needs its owner's invariants too.
static void handOverInvariants(Function &F) {
  for (const Block *B : F.Blocks)
    B->forEachExpr([](const Expr *E) {
      forEachAccess(E, [](const Access &A) {
        A.Where.Var->Placed.IsHandedOver = A.Where.Var->lives(Home::Invariant);
      });
    });
  F.SharesCalls = true;
}

/// Whether one call can make several.
static bool branches(const Function &F) {
  DenseSet<const Block *> Later = F.reachableFrom(F.resumePoints());
  return any_of(Later, [](const Block *B) { return B->Last.isCall(); });
}

bool shareCallsInWarp(Function &F) {
  if (!hasIntegerReduction(F) || F.HasHiddenArguments || findPinned(F) ||
      !branches(F) ||
      F.Body.has(Effect::Observable | Effect::FollowsPointers |
                 Effect::KnowsThread))
    return false;
  handOverInvariants(F);
  return true;
}

/// Whether it writes memory after its last call, as a merge does.
static bool hasTrailingWork(const Function &F) {
  for (const Block *B : F.reachableFrom(F.resumePoints())) {
    bool Writes = false;
    B->forEachExpr(
        [&](const Expr *E) { Writes |= effectsOf(E).has(Effect::Writes); });
    if (Writes && none_of(F.reachableFrom(B), [](const Block *Later) {
          return Later->Last.isCall();
        }))
      return true;
  }
  return false;
}

std::optional<Obstacle> shareCallsInPool(Function &F) {
  auto Refuse = [&](const Twine &Why) {
    return Obstacle{F.Loc, ("'stack=pool' " + Why).str(),
                    "give it another kind of stack"};
  };
  if (F.resumePoints().empty() && F.Parent.isInPlace())
    return std::nullopt;
  if (const Variable *Pinned = findPinned(F))
    return Refuse("cannot hand its frames to other threads: they point to '" +
                  Pinned->displayName() + "', in a thread's local memory");
  if (!F.Parent.isInPlace() || F.HasHiddenArguments)
    return Refuse("needs a function that calls only itself, and has no "
                  "captures or pack");
  if (F.ReturnsDirectly || (F.Result && !hasIntegerReduction(F)))
    return Refuse(
        "needs a function that returns nothing or an integer reduction" +
        Twine(F.accumulates() ? " of up to 64 bits" : ""));
  if (F.Body.has(Effect::Synchronizes))
    return Refuse(
        "cannot run a barrier or a warp intrinsic for another thread");
  if (hasTrailingWork(F))
    return Refuse("would let it write memory before its calls are done");
  handOverInvariants(F);
  return std::nullopt;
}

/// The variables that are worked out from `threadIdx` alone.
static DenseSet<const Variable *> findPerThread(const Function &F) {
  DenseSet<const Variable *> PerThread;
  for (const Block *B : F.Blocks)
    for (const Instruction &I : B->Instructions) {
      if (I.Is != Instruction::Kind::Define || !I.Value ||
          effectsOf(I.Value).has(Effect::Observable))
        continue;
      bool Differs = effectsOf(I.Value).has(Effect::KnowsThread);
      forEachAccess(I.Value, [&](const Access &A) {
        Differs |= PerThread.contains(A.Where.Var);
      });
      if (Differs)
        PerThread.insert(I.Var);
    }
  return PerThread;
}

std::optional<Obstacle> checkFramesForBlock(const Function &F) {
  DenseSet<const Variable *> PerThread = findPerThread(F);
  bool Pins = findPinned(F);
  for (const Block *Resume : F.resumePoints())
    for (const Place &P : Resume->Resumes.value().Saved)
      if (PerThread.contains(P.Var) ||
          (Pins &&
           (P.Var->IsBuiltByCaller || P.Var->Ty.Kind == TypeKind::Pointer ||
            P.Var->Ty.Kind == TypeKind::Reference)))
        return Obstacle{
            F.Loc,
            ("'stack=block' would keep one '" + P.Var->displayName() +
             "' for all threads, and each may have its own")
                .str(),
            "work it out again after the call, or give the function "
            "another kind of stack"};
  return std::nullopt;
}

} // namespace unrecurse
