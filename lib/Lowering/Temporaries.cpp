// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the temporaries of a full expression that must outlast a recursive
/// call, refuses those that cannot be kept, and ends the others.

#include "ExprLowerer.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"

using namespace clang;

namespace unrecurse {

ExprLowerer::ExprLowerer(const Lowerer &L, const Expr *E) : Lowerer(L) {
  TokenRange Tokens = tokensOf(E);
  if (!Facts.hasCall(Tokens))
    return;
  for (TokenRange Temporary :
       Facts.findOperands(Tokens, std::mem_fn(&OperandFacts::isLongLived)))
    Pending[Temporary] = {};
  // As in `max({f(a), f(b)})`, where the list is gone before any other call.
  for (TokenRange List :
       Facts.findOperands(Tokens, std::mem_fn(&OperandFacts::IsConsumedList)))
    if (!Facts.operand(List).Object.NeedsDestructor)
      Pending.erase(List);

  for (const auto &[Call, Site] : startingIn(Facts.calls(), Tokens))
    for (auto [Index, Argument] : llvm::enumerate(Site.Arguments))
      if (Argument && !Site.IsLambda && !Facts.isInLambda(Call, Tokens))
        planArgument(Site, Index, *Argument);

  checkEarlyObjects(E);
  // An inner lambda may be called in it, and write what it captured.
  SmallVector<TokenRange> Run(Facts.lambdaBodies());
  Run.push_back(Tokens);
  for (auto [First, Last] : Run)
    for (unsigned Token = First; Token <= Last; ++Token)
      if (auto It = Names.ByToken.find(Token);
          It != Names.ByToken.end() && It->second.MayWrite)
        WrittenHere.insert(B.Variables.lookup(It->second.Decl));
}

/// The right side of \p E, if that is a built-in comma.
static const Expr *afterComma(const Expr *E) {
  const auto *Comma = dyn_cast_or_null<BinaryOperator>(
      E ? asWritten(asWritten(E)->IgnoreParens())->IgnoreParens() : nullptr);
  return Comma && Comma->isCommaOp() ? Comma->getRHS() : nullptr;
}

/// Notes that an argument is built as, or for, its parameter.
void ExprLowerer::planArgument(const CallSite &Site, unsigned Index,
                               TokenRange Tokens) {
  bool IsObject = isBuiltByCaller(Site, Index);
  // The temporary is then only what the argument is made from.
  bool IsSource =
      Pending.contains(Tokens) &&
      (!Facts.operand(Tokens).ConvertedType.isNull() ||
       llvm::any_of(Site.Edges, [&](const CallEdge *Edge) {
         return takesBase(invocationOf(Edge->Site).Arguments[Index]);
       }));
  if (IsObject && IsSource)
    Sources.insert(Tokens);
  if (IsObject && IsSource &&
      (!Context.getLangOpts().CPlusPlus17 || Pattern->isDependentContext()))
    Refuse(Source[Tokens.First].getLocation(),
           "this argument is converted from a temporary that must outlast it",
           "write the conversion out");
  if (const Expr *Last =
          IsObject && Names.Expressions.contains(Tokens)
              ? afterComma(afterComma(Names.Expressions.at(Tokens)))
              : nullptr;
      Last && !Last->isTypeDependent() && Last->getType().isDestructedType())
    Refuse(Source[Tokens.First].getLocation(),
           "nvcc makes one more copy of an object that follows nested commas, "
           "and keeps it until the call returns",
           "put what comes before the object in statements of its own");
  if (!IsSource && (IsObject || Pending.contains(Tokens)))
    Pending[Tokens] = {&Site, Index};
}

/// An object that stays in the text is destroyed at the end of its statement,
/// which is too soon if more of the full expression comes after that.
bool ExprLowerer::isEarly(TokenRange Object, TokenRange Full) const {
  auto Follows = [&](const auto &Entry) {
    return Full.contains(Entry.first) && !Object.contains(Entry.first) &&
           Entry.first.Last >= Object.Last;
  };
  return llvm::any_of(startingIn(Facts.calls(), Full), Follows) ||
         llvm::any_of(Pending, Follows);
}

WrittenOperator asSequence(const Expr *E, const OperandFacts &Use) {
  WrittenOperator Op = operatorOf(E);
  return (Op.isLogical() || Op.Kind == OO_Comma) && !Use.IsOverloadedOperator
             ? Op
             : WrittenOperator();
}

/// Whether a choice in \p E that has a call makes statements of its own for
/// what follows \p Object.
bool ExprLowerer::isBeforeChoiceEnds(TokenRange Object, const Expr *E) const {
  for (bool IsLast = true; Facts.hasCall(tokensOf(E));) {
    const Expr *Written = asWritten(E);
    auto Operands =
        operandsInOrder(Written).value_or(SmallVector<const Expr *>());
    const auto *Inner = llvm::find_if(Operands, [&](const Expr *Operand) {
      std::optional<TokenRange> Tokens = Source.tokensOf(Operand);
      return Tokens && Tokens->contains(Object);
    });
    if (Inner == Operands.end())
      break;
    bool IsChoice = isa<ConditionalOperator>(Written) ||
                    asSequence(Written, factsOf(Written));
    if (IsChoice && (!IsLast || Inner == Operands.begin()))
      return true;
    IsLast &= IsChoice || isa<ParenExpr>(Written);
    E = *Inner;
  }
  return false;
}

void ExprLowerer::checkEarlyObjects(const Expr *Full) {
  TokenRange Tokens = tokensOf(Full);
  for (TokenRange Object : Facts.findOperands(
           Tokens, std::mem_fn(&OperandFacts::IsDestroyedByCaller)))
    if (isEarly(Object, Tokens) || isBeforeChoiceEnds(Object, Full))
      Refuse(Source[Object.First].getLocation(),
             "this argument is passed by value, and destroyed after a "
             "recursive call",
             "make the two calls in separate statements");

  if (!Layout.isSharedWithOtherFiles())
    return;
  for (const auto &[Own, E] : startingIn(Names.Expressions, Tokens))
    if (const auto *Made = dyn_cast<CXXUnresolvedConstructExpr>(asWritten(E));
        Made && !Pending.contains(Own) && isEarly(Own, Tokens))
      F->Assumptions.push_back(F->primitive(
          Primitive::HasNoDestructor, Types.print(Made->getTypeAsWritten())));
}

void ExprLowerer::forgetTemporaries(TokenRange Tokens) {
  std::erase_if(
      Pending, [&](const auto &Entry) { return Tokens.contains(Entry.first); });
}

void ExprLowerer::endTemporaries() {
  for (ir::Variable *Temporary : llvm::reverse(Temporaries))
    B.endVariable(Temporary);
  if (!Pending.empty())
    Refuse(Source[Pending.begin()->first.First].getLocation(),
           "this temporary cannot be kept across a recursive call",
           "give it a variable of its own");
  Temporaries.clear();
  Pending.clear();
  WrittenHere.clear();
  Types.LongOperand = {};
}

} // namespace unrecurse
