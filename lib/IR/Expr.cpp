// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Questions about expression trees.

#include "unrecurse/IR/Expr.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse::ir {

bool Place::contains(const Place &Other) const {
  StringRef Rest = Other.Path;
  return Var == Other.Var && Rest.consume_front(Path) &&
         (Rest.empty() || Rest.front() == '.');
}

void forEachAccess(const Expr *E, function_ref<void(const Access &)> Fn) {
  if (!E || E->Is == Expr::Kind::TypeOf)
    return;
  for (const Access &A : E->Accesses)
    Fn(A);
  for (const Expr *Operand : E->Operands)
    forEachAccess(Operand, Fn);
}

bool anyAccess(const Expr *E, function_ref<bool(const Access &)> Matches) {
  bool Found = false;
  forEachAccess(E, [&](const Access &A) { Found |= Matches(A); });
  return Found;
}

bool mentions(const Expr *E, const Variable *Var) {
  return anyAccess(E, [&](const Access &A) { return A.Where.Var == Var; });
}

bool hasSideEffects(const Expr *E) {
  return E->HasSideEffects || any_of(E->Operands, hasSideEffects);
}

Effects effectsOf(const Expr *E) {
  if (E->Summary)
    return *E->Summary;
  bool IsOwnAssignment = E->isAssignment() && asVariable(E->Operands.front()) &&
                         !E->Operands.front()->ReadsMemory;
  Effects All = {Effect::None, 1};
  if (E->Is > Expr::Kind::Extremum || (E->HasSideEffects && !IsOwnAssignment))
    All.Kinds =
        E->isAssignment() ? Effect::Writes | Effect::Unknown : Effect::Unknown;
  else if (E->ReadsMemory && !IsOwnAssignment)
    All.Kinds = Effect::Reads | Effect::FollowsPointers;
  if (is_contained({Operator::Divide, Operator::Remainder},
                   arithmeticOf(E->Op)))
    All.Kinds |= Effect::MayFail;
  if (E->Ty == TypeKind::Floating)
    All.Kinds |= Effect::Rounds;
  for (const Expr *Operand : E->Operands)
    All += effectsOf(Operand);
  return All;
}

bool isPure(const Expr *E) {
  return !E->HasSideEffects && !E->ReadsMemory && all_of(E->Operands, isPure);
}

const Expr *withoutParentheses(const Expr *E) {
  while (E->Is == Expr::Kind::Parenthesized)
    E = E->Operands.front();
  return E;
}

Variable *asVariable(const Expr *E) {
  return E && withoutParentheses(E)->Is == Expr::Kind::Variable
             ? withoutParentheses(E)->Var
             : nullptr;
}

} // namespace unrecurse::ir
