// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes frames smaller than the values that outlive their calls.

#include "Liveness.h"
#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Saving a word costs a store, a load and room in the fastest memory.
static constexpr unsigned MaxRecomputedCost = 6;

/// The definition of each variable that gets a value once and keeps it.
static DenseMap<const Variable *, Instruction> findFixed(const Function &F) {
  DenseMap<const Variable *, Instruction> Fixed;
  DenseMap<const Variable *, unsigned> Writes;
  for (const Block *B : F.Blocks) {
    B->forEachWrite([&](const Variable *Var) { ++Writes[Var]; });
    for (const Instruction &I : B->Instructions)
      if (I.Is == Instruction::Kind::Define && I.Style == InitStyle::Copy)
        Fixed[I.Var] = I;
  }
  for (const Variable *Parameter : F.Parameters)
    if (Parameter->lives(Home::Recomputed) || ++Writes[Parameter] == 1)
      Fixed[Parameter] = {}, Writes[Parameter] = 1;
  for (const auto &[Var, Count] : Writes)
    if (Count != 1 || Var->Escapes)
      Fixed.erase(Var);
  return Fixed;
}

bool recomputeValues(Function &F) {
  DenseMap<const Variable *, Instruction> Fixed = findFixed(F);
  Liveness Live(F, Liveness::Ends::Ignored);
  for (const Variable &Var : F.variables())
    if (Var.lives(Home::Pinned))
      Live.ignore(&Var);
  bool Changed = false;
  for (Block *Resume : F.resumePoints()) {
    std::vector<Place> Places = Live.liveInto(Resume);
    std::ranges::sort(Places, {}, [](const Place &P) { return P.Var->Rank; });
    auto IsAtHand = [&](const Access &A) {
      const Variable *Var = A.Where.Var;
      return !A.IsUnparsed && Fixed.contains(Var) &&
             (Var->lives(Home::Invariant) || Var->lives(Home::Recomputed) ||
              any_of(Places,
                     [&](const Place &P) { return P.contains(A.Where); }));
    };

    // Counters are changed back first.
    auto Next = find_if(Resume->Instructions, [](const Instruction &I) {
      return !I.Var || I.Var->Kind != Variable::Role::Parameter;
    });
    for (const Place &P : Places) {
      const Expr *Value = Fixed.lookup(P.Var).Value;
      if (!Value || P.Var->Kind != Variable::Role::Local ||
          !P.Var->lives(Home::Temporary) || !P.Var->AssignablePrefix ||
          !is_contained({TypeKind::Bool, TypeKind::Integer, TypeKind::Pointer},
                        P.Var->Ty.Kind))
        continue;
      Effects Own = effectsOf(Value);
      bool CanRepeat =
          !Own.has(Effect::Observable | Effect::Reads | Effect::Rounds) &&
          Own.Cost <= MaxRecomputedCost;
      forEachAccess(Value, [&](const Access &A) {
        CanRepeat &= A.Where.Var != P.Var && IsAtHand(A);
      });
      if (!CanRepeat)
        continue;
      Next = std::next(Resume->Instructions.insert(Next, Fixed.at(P.Var)));
      P.Var->Placed.IsRecomputed = Changed = true;
    }
  }
  return Changed;
}

bool packFrames(Function &F) {
  unsigned Before = F.largestFrame();
  for (Block *Resume : F.resumePoints()) {
    std::vector<Place> &Saved = Resume->Resumes.value().Saved, Sorted;
    for (unsigned Bytes : {1, 2, 0})
      copy_if(Saved, std::back_inserter(Sorted), [&](const Place &P) {
        return Bytes ? P.Bytes == Bytes : P.Bytes != 1 && P.Bytes != 2;
      });
    Saved = std::move(Sorted);
  }
  return F.largestFrame() < Before;
}

bool narrowTags(Function &F) {
  // Narrow arithmetic on the step costs a little, so it must gain a word.
  constexpr unsigned StepsInByte = 256;
  unsigned WithWideTag = F.largestFrame();
  F.HasNarrowTag = F.Steps.size() <= StepsInByte;
  return F.HasNarrowTag &= F.largestFrame() < WithWideTag;
}

} // namespace unrecurse
