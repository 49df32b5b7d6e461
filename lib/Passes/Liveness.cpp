// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Backward dataflow over places.

#include "Liveness.h"
#include "Rewrites.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// The blocks from which no path leads to a return or a tail call.
static std::vector<Block *> findEndless(const Function &F) {
  auto Predecessors = F.predecessors();
  SetVector<const Block *> Ending;
  for (const Block *B : F.Blocks)
    if (B->Last.Targets.empty())
      Ending.insert(B);
  for (size_t Index = 0; Index != Ending.size(); ++Index)
    Ending.insert_range(Predecessors[Ending[Index]]);
  std::vector<Block *> Endless = F.Blocks;
  erase_if(Endless, [&](const Block *B) { return Ending.contains(B); });
  return Endless;
}

Liveness::Liveness(const Function &F, Ends Counting) {
  // A kill covers all of a variable's places, so they are numbered first.
  for (Variable *Parameter : F.Parameters)
    number({Parameter, "", Parameter->Ty.Bytes});
  for (const Block *B : F.Blocks) {
    for (const Instruction &I : B->Instructions)
      if (I.Var)
        number({I.Var, "", I.Var->Ty.Bytes});
    B->forEachExpr([&](const Expr *E) {
      forEachAccess(E, [&](const Access &A) { number(A.Where); });
    });
  }
  for (const Block *B : F.Blocks)
    Summaries[B] = summarize(F, *B, Counting);
  // Objects last through a loop that only an exception or a trap leaves.
  if (Counting == Ends::Read)
    for (const Block *B : findEndless(F))
      for (const Place &P : Places)
        if (P.Var->Escapes || P.Var->NeedsDestructor)
          read(Summaries[B], P);

  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Block *B : reverse(F.Blocks)) {
      Set Live;
      for (const Block *Target : B->Last.Targets)
        Live |= Summaries[Target].LiveIn;
      Summary &S = Summaries[B];
      Live.intersectWithComplement(S.Killed);
      Live |= S.Read;
      Changed |= S.LiveIn |= Live;
    }
  }
}

unsigned Liveness::number(const Place &P) {
  auto [It, IsNew] = Numbers.try_emplace({P.Var, P.Path}, Places.size());
  if (IsNew) {
    Places.push_back(P);
    PlacesOf[P.Var].set(It->second);
  }
  return It->second;
}

void Liveness::read(Summary &S, const Place &P) {
  if (P.Var->Kind == Variable::Role::Outer ||
      P.Var->Kind == Variable::Role::Result)
    return;
  if (unsigned Number = number(P); !S.Killed.test(Number))
    S.Read.set(Number);
}

void Liveness::kill(Summary &S, const Variable *Var) {
  S.Killed |= PlacesOf[Var];
}

void Liveness::evaluate(Summary &S, ArrayRef<const Expr *> Exprs) {
  // The order within an expression is not known, so reads come first.
  for (const Expr *E : Exprs)
    forEachAccess(E, [&](const Access &A) {
      if (A.Reads)
        read(S, A.Where);
    });
  for (const Expr *E : Exprs)
    forEachAccess(E, [&](const Access &A) {
      // An address taken earlier stays in use.
      if (A.Overwrites && !A.Where.Var->Escapes)
        kill(S, A.Where.Var);
    });
}

Liveness::Summary Liveness::summarize(const Function &F, const Block &B,
                                      Ends Counting) {
  Summary S;
  for (const Instruction &I : B.Instructions) {
    evaluate(S, I.Value);
    if (I.Is == Instruction::Kind::Define)
      kill(S, I.Var);
    else if (I.Is == Instruction::Kind::End && Counting == Ends::Read)
      read(S, {I.Var, "", I.Var->Ty.Bytes});
  }
  evaluate(S, B.Last.Value);
  evaluate(S, B.Last.Arguments);
  for (auto [Index, Argument] : enumerate(B.Last.Arguments))
    if (!Argument && !calleeOf(F, B).Parameters[Index]->lives(Home::Invariant))
      read(S, {F.Parameters[Index], "", F.Parameters[Index]->Ty.Bytes});
  return S;
}

void Liveness::ignore(const Variable *Var) { Ignored |= PlacesOf.lookup(Var); }

bool Liveness::isAnyLiveInto(const Block *B) const {
  return !Ignored.contains(Summaries.find(B)->second.LiveIn);
}

std::vector<Place> Liveness::liveInto(const Block *B) const {
  const Set Live = Summaries.find(B)->second.LiveIn - Ignored;
  std::vector<Place> Outermost;
  for (unsigned Number : Live) {
    const Place &P = Places[Number];
    bool IsCovered = false;
    for (unsigned Other : PlacesOf.find(P.Var)->second)
      IsCovered |=
          Other != Number && Live.test(Other) && Places[Other].contains(P);
    if (!IsCovered)
      Outermost.push_back(P);
  }
  return Outermost;
}

} // namespace unrecurse
