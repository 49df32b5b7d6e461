// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives code a form that is safe where the original would not have run it.

#include "Rewrites.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// A call may run any function of the cycle.
static bool callsMay(const Function &F, Effect Any) {
  return any_of(F.Parent.functions(),
                [&](const Function &Callee) { return Callee.Body.has(Any); });
}

static bool commutesWithCalls(const Expr *E, const Function &F) {
  Effects Own = effectsOf(E);
  bool IsPrivate = true;
  forEachAccess(E, [&](const Access &A) {
    const Variable *Var = A.Where.Var;
    IsPrivate &= !A.IsUnparsed && Var->Kind != Variable::Role::Result &&
                 !(Var->Escapes && A.MayWrite);
    if (Var->Escapes)
      Own.Kinds |= Effect::Reads;
  });
  return IsPrivate && !Own.has(Effect::Observable) &&
         !(Own.has(Effect::Reads) && callsMay(F, Effect::Observable));
}

/// Whether \p Var has a value at every call that is in its scope.
static bool isInitialized(const Variable *Var, const Function &F) {
  auto Sets = [&](const Access &A) {
    return A.Where.Var == Var && A.Overwrites;
  };
  return all_of(F.Blocks, [&](const Block *B) {
    bool HasValue = true;
    for (const Instruction &I : B->Instructions)
      HasValue = I.Is == Instruction::Kind::Define && I.Var == Var
                     ? I.Value != nullptr
                     : HasValue || anyAccess(I.Value, Sets);
    return HasValue;
  });
}

/// Whether \p E is safe as it stands, whatever its variables hold.
static bool cannotFail(const Expr *E, const Function &F) {
  return !effectsOf(E).has(Effect::MayFail | Effect::FollowsPointers) &&
         !anyAccess(E, [&](const Access &A) {
           return A.Reads && !isInitialized(A.Where.Var, F);
         });
}

static const Expr *speculate(const Expr *E, Function &F,
                             bool IsDiscarded = false);

/// Converting to another kind of type can fail, as from floating point.
static const Expr *speculateAs(TypeKind Wanted, const Expr *E, Function &F) {
  return E->Ty == Wanted ? speculate(E, F) : nullptr;
}

/// As an argument, a bit-field would not be promoted.
static const Expr *promoted(const Expr *E, Function &F) {
  if (is_contained({Expr::Kind::Variable, Expr::Kind::Constant}, E->Is))
    return E;
  return F.add({.Is = Expr::Kind::Unary,
                .Ty = E->Ty,
                .Op = Operator::Plus,
                .Parts = {"+(", ")"},
                .Operands = {E}});
}

/// \p Safe is an operation whose operands cannot fail.
static const Expr *speculateOperation(Expr Safe, Function &F) {
  using enum Operator;
  const Expr *Left = Safe.Operands.front(), *Right = Safe.Operands.back();
  // A promoted operand has at least this many.
  constexpr int Bits = 32;
  if (Safe.Op == ShiftRight && Right->Value && *Right->Value < Bits)
    return F.add(std::move(Safe));
  if (is_contained({Divide, Remainder, ShiftLeft, ShiftRight}, Safe.Op))
    return nullptr;
  if (!is_contained({Plus, Negate, Add, Subtract, Multiply}, Safe.Op) ||
      Safe.Ty == TypeKind::Floating)
    return F.add(std::move(Safe));
  if (Safe.Is != Expr::Kind::Binary || Left->Ty != Safe.Ty ||
      Right->Ty != TypeKind::Integer)
    return nullptr;
  Safe.Does = Safe.Op == Add        ? Primitive::WrappingAdd
              : Safe.Op == Subtract ? Primitive::WrappingSubtract
                                    : Primitive::WrappingMultiply;
  Safe.Parts.clear();
  Safe.Operands = {promoted(Left, F), promoted(Right, F)};
  return F.add(std::move(Safe));
}

/// Makes `x += y` into `x = x + y`, with a sum that wraps.
static const Expr *speculateAssignment(const Expr *E, Function &F,
                                       bool IsDiscarded) {
  const Expr *Target = E->Operands.front();
  Variable *Var = asVariable(Target);
  bool IsStep = E->Is == Expr::Kind::Unary;
  if (!Var)
    return cannotFail(E, F) ? E : nullptr;
  // The sum would read the target before the right side has written it.
  bool IsWrittenFirst =
      !IsStep && anyAccess(E->Operands.back(), [&](const Access &A) {
        return A.MayWrite && A.Where.Var == Var;
      });
  if (!cannotFail(Target, F) || IsWrittenFirst ||
      (IsStep && E->Parts.front().empty() && !IsDiscarded))
    return nullptr;

  Expr Safe = *E;
  TypeKind Kind = Var->Ty.Kind;
  const Expr *Value = IsStep ? F.add({.Is = Expr::Kind::Constant,
                                      .Ty = TypeKind::Integer,
                                      .Parts = {"1"}})
                             : E->Operands.back();
  bool IsOffset = Kind == TypeKind::Pointer && E->Op != Operator::Assign;
  if (!IsStep && !(Safe.Operands.back() = Value = speculateAs(
                       IsOffset ? TypeKind::Integer : Kind, Value, F)))
    return nullptr;
  if (E->Op == Operator::Assign || Kind == TypeKind::Floating)
    return F.add(std::move(Safe));

  Operator Op = arithmeticOf(E->Op);
  Value =
      speculateOperation({.Is = Expr::Kind::Binary,
                          .Ty = Kind,
                          .Op = Op,
                          .Parts = {"", " " + spelling(Op).str() + " (", ")"},
                          .Operands = {Target, Value}},
                         F);
  if (!Value)
    return nullptr;
  if (!IsOffset)
    Value = F.text({"static_cast<", ">(", ")"}, {F.typeOf(Var), Value});
  Safe.Is = Expr::Kind::Binary;
  Safe.Op = Operator::Assign;
  Safe.Parts = {IsDiscarded ? "" : "(", " = ", IsDiscarded ? "" : ")"};
  Safe.Operands = {Target, Value};
  Safe.Summary = effectsOf(E);
  return F.add(std::move(Safe));
}

static const Expr *speculate(const Expr *E, Function &F, bool IsDiscarded) {
  if (E->Is == Expr::Kind::Constant)
    return E;
  if (E->isAssignment())
    return speculateAssignment(E, F, IsDiscarded);
  // Only the whole of an object's expression shows what converts it.
  if (E->Is < Expr::Kind::Unary || E->Is > Expr::Kind::Parenthesized ||
      E->HasSideEffects || E->Ty == TypeKind::Class ||
      E->Ty == TypeKind::Dependent)
    return cannotFail(E, F) ? E : nullptr;

  Expr Safe = *E;
  for (const Expr *&Operand : Safe.Operands)
    if (!(Operand =
              speculate(Operand, F, IsDiscarded && E->Op == Operator::Comma)))
      return nullptr;
  return speculateOperation(std::move(Safe), F);
}

const Expr *moveBeforeCall(const Expr *E, Function &F, LaterUse Use) {
  if (!commutesWithCalls(E, F))
    return nullptr;
  // A search may end in the call, and unknown code may throw or end the thread.
  if (!Use.IsGuarded && !F.DecidingResult && !callsMay(F, Effect::Unknown))
    return E;
  return Use.Into ? speculateAs(Use.Into->Ty.Kind, E, F)
                  : speculate(E, F, Use.IsDiscarded);
}

} // namespace unrecurse
