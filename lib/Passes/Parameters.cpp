// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the parameters that need not be saved.

#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

static DenseSet<const Variable *> findWritten(const Function &F) {
  DenseSet<const Variable *> Written;
  for (const Block *B : F.Blocks) {
    B->forEachExpr([&](const Expr *E) {
      forEachAccess(E, [&](const Access &A) {
        if (A.MayWrite)
          Written.insert(A.Where.Var);
      });
    });
    for (const Instruction &I : B->Instructions)
      if (I.Is == Instruction::Kind::Define)
        Written.insert(I.Var);
  }
  return Written;
}

static auto callers(const Function &F) {
  return make_filter_range(F.Blocks,
                           [](const Block *B) { return B->Last.isCall(); });
}

void findInvariants(Function &F) {
  DenseSet<const Variable *> Written = findWritten(F);
  for (auto [Index, Parameter] : enumerate(F.Parameters)) {
    bool IsChanged = Written.contains(Parameter);
    for (Block *B : callers(F)) {
      auto &Arguments = B->Last.Arguments;
      // A later argument could change it after it was passed.
      bool IsSettled =
          !Written.contains(Parameter) || none_of(Arguments, [](const Expr *E) {
            return E && hasSideEffects(E);
          });
      if (asVariable(Arguments[Index]) == Parameter && IsSettled)
        Arguments[Index] = nullptr;
      IsChanged |= Arguments[Index] != nullptr;
    }
    if (!IsChanged)
      Parameter->Lives = Home::Invariant;
  }
}

/// Whether \p Argument is `Parameter + constant` or `Parameter - constant`.
static bool isOffset(const Expr *Argument, const Variable *Parameter) {
  const Expr *E = withoutParentheses(Argument);
  if (E->Is != Expr::Kind::Binary || (E->Op != "+" && E->Op != "-"))
    return false;
  const Expr *Amount = E->Operands.back();
  // A narrowed sum may have wrapped, and changing it back could overflow.
  return E->Ty == TypeKind::Integer && E->Bytes == Parameter->Ty.Bytes &&
         asVariable(E->Operands.front()) == Parameter &&
         Amount->Is == Expr::Kind::Constant && Amount->Accesses.empty();
}

void recomputeCounters(Function &F) {
  DenseSet<const Variable *> Written = findWritten(F);
  for (auto [Index, Parameter] : enumerate(F.Parameters)) {
    if (Parameter->Lives == Home::Invariant || Written.contains(Parameter) ||
        Parameter->Ty.Kind != TypeKind::Integer ||
        !all_of(callers(F), [&](const Block *B) {
          const Expr *Argument = B->Last.Arguments[Index];
          return !Argument ||
                 (B->Last.suspends() && isOffset(Argument, Parameter));
        }))
      continue;

    Parameter->Lives = Home::Recomputed;
    for (Block *B : callers(F)) {
      if (!B->Last.Arguments[Index])
        continue;
      Expr Undo = *withoutParentheses(B->Last.Arguments[Index]);
      Undo.Op = Undo.Op == "+" ? "-" : "+";
      Undo.Parts = {"", " " + Undo.Op + " ", ""};
      auto &Resumed = B->Last.Targets.front()->Instructions;
      Resumed.insert(Resumed.begin(),
                     Instruction::define(Parameter, F.add(std::move(Undo))));
    }
  }
}

} // namespace unrecurse
