// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the parameters that need not be saved.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

static bool hasParameter(const Function &F, Home Lives) {
  return any_of(F.Parameters, [&](const Variable *Parameter) {
    return Parameter->lives(Lives);
  });
}

bool findInvariants(Function &F) {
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
      Parameter->Placed.Lives = Home::Invariant;
  }
  return hasParameter(F, Home::Invariant);
}

/// What a variable that holds \p Argument was given in \p F, or else \p
/// Argument.
static const Expr *sourceOf(const Expr *Argument, const Function &F) {
  const Variable *Holder = asVariable(Argument);
  if (!Holder || !Holder->Holds)
    return Argument;
  const Expr *Source = nullptr;
  unsigned Writes = 0;
  for (const Block *B : F.Blocks) {
    B->forEachWrite([&](const Variable *Var) { Writes += Var == Holder; });
    for (const Instruction &I : B->Instructions)
      if (I.Var == Holder)
        Source = I.Value;
  }
  return Writes == 1 ? Source : Argument;
}

/// Whether \p Argument is `Parameter + constant` or `Parameter - constant`.
static bool isOffset(const Expr *Argument, const Variable *Parameter) {
  const Expr *E = withoutParentheses(Argument);
  if (E->Is != Expr::Kind::Binary ||
      (E->Op != Operator::Add && E->Op != Operator::Subtract))
    return false;
  const Expr *Amount = E->Operands.back();
  // A narrowed sum may have wrapped, and changing it back could overflow.
  return E->Ty == TypeKind::Integer && E->Bytes == Parameter->Ty.Bytes &&
         asVariable(E->Operands.front()) == Parameter &&
         Amount->Is == Expr::Kind::Constant && Amount->Accesses.empty();
}

bool recomputeCounters(Function &F) {
  DenseSet<const Variable *> Written = findWritten(F);
  for (auto [Index, Parameter] : enumerate(F.Parameters)) {
    if (Parameter->lives(Home::Invariant) || Written.contains(Parameter) ||
        Parameter->Ty.Kind != TypeKind::Integer ||
        !all_of(callers(F), [&](const Block *B) {
          const Expr *Argument = B->Last.Arguments[Index];
          return !Argument || (B->Last.suspends() &&
                               isOffset(sourceOf(Argument, F), Parameter));
        }))
      continue;

    Parameter->Placed.Lives = Home::Recomputed;
    for (Block *B : callers(F)) {
      if (!B->Last.Arguments[Index])
        continue;
      Expr Undo = *withoutParentheses(sourceOf(B->Last.Arguments[Index], F));
      Undo.Op = Undo.Op == Operator::Add ? Operator::Subtract : Operator::Add;
      Undo.Parts = {"", " " + spelling(Undo.Op).str() + " ", ""};
      Undo.Does.reset();
      auto &Resumed = B->Last.Targets.front()->Instructions;
      Resumed.insert(Resumed.begin(),
                     Instruction::define(Parameter, F.add(std::move(Undo)))
                         .at(B->Last.Loc));
    }
  }
  return hasParameter(F, Home::Recomputed);
}

} // namespace unrecurse
