// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a parameter pack. Its elements stay the function's own parameters,
/// since no other variables can be expanded under its name.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

void Lowerer::lowerPack(const ParmVarDecl *Pack) {
  ObjectFacts Object = Facts.variable(Pack);
  QualType Element = Pack->getType().getNonPackExpansionType();
  bool IsByValue = !Element->isReferenceType();
  bool IsWritten = llvm::any_of(Names.ByToken, [&](const auto &Entry) {
    return Entry.second.Decl == Pack && Entry.second.MayWrite;
  });
  bool Changes = llvm::any_of(Facts.calls(), [](const auto &Call) {
    return !Call.second.PassesPackOn && !Call.second.IsLambda;
  });
  bool AreAssignable =
      llvm::all_of(Input.member().Instances, [&](auto *Instance) {
        return llvm::all_of(
            Instance->parameters().drop_front(std::min(
                Instance->getNumParams(), Pattern->getNumParams() - 1)),
            [&](auto *P) { return isAssignable(P->getType()); });
      });
  std::string Name = Pack->getName().str();
  if (Layout.callsBySignature() || Pack != Pattern->parameters().back() ||
      (IsByValue && (IsWritten || Object.Escapes || Object.IsNonTrivial)) ||
      (Changes && (!IsByValue || !AreAssignable || Element.hasQualifiers() ||
                   Name.empty() || !Names.Lambdas.empty())))
    return Refuse(Pack->getLocation(),
                  "the pack '" + Name +
                      "' is not just passed on, and is not of plain values "
                      "that are only read",
                  "put its elements in a struct");
  // Empty packs do not show what a call does with the elements.
  if (Layout.isSharedWithOtherFiles() &&
      llvm::all_of(Input.member().Instances, [&](auto *Instance) {
        return Instance->getNumParams() < Pattern->getNumParams();
      }))
    return Refuse(Pack->getLocation(),
                  "the pack '" + Name + "' is always empty in this file",
                  "give a file that passes something in it");
  std::string Types = "decltype(" + Name + ")...";
  if (IsByValue)
    assume(Primitive::AreTrivial, Types);
  if (!Changes)
    return F->Declarations.push_back(
        {ir::Instruction::Kind::Verbatim,
         F->text("(void)sizeof...(" + Name + ");")});

  // One object carries the values, and the pack is set from it.
  unsigned Bytes = 0;
  for (const FunctionDecl *Instance : Input.member().Instances)
    Bytes = std::max(Bytes, Object.Bytes * (Instance->getNumParams() + 1 -
                                            Pattern->getNumParams()));
  const ir::Expr *Type = F->primitive(Primitive::PackType, F->text(Types));
  PackValues =
      F->addVariable({.Kind = ir::Variable::Role::Parameter,
                      .Hint = Name,
                      .Ty = {ir::TypeKind::Class, Type, nullptr, Bytes},
                      .Incoming = F->primitive(Primitive::MakePack,
                                               {Type, F->text(Name + "...")}),
                      .AssignablePrefix = Type});
  F->Parameters.push_back(PackValues);
  F->HasChangingPack = true;
  restorePack();
}

void Lowerer::restorePack() {
  if (PackValues)
    add({ir::Instruction::Kind::Evaluate,
         F->withEffects(F->primitive(
             Primitive::Unpack,
             {F->use(PackValues),
              F->text(Pattern->parameters().back()->getName())}))});
}

/// The arguments that \p Call has for the pack; null if it passes the pack on.
const ir::Expr *Lowerer::lowerPackArguments(const Expr *Call,
                                            const CallSite &Site) {
  if (Site.PassesPackOn)
    return nullptr;
  unsigned Close = tokensOf(Call).Last;
  std::optional<TokenRange> Before =
      Site.Arguments.empty() ? TokenRange{0, Source.openerOf(Close) - 1}
                             : Site.Arguments.back();
  TokenRange Tokens = {Before.value_or(TokenRange()).Last + 2, Close - 1};
  if (!Before || Source[Close].isNot(tok::r_paren) ||
      Tokens.First > Tokens.Last || Facts.hasCall(Tokens)) {
    Refuse(Call->getExprLoc(),
           "a recursive call or a default is among the arguments for a pack",
           "give each of them a variable first");
    return nullptr;
  }
  return F->withEffects(
      F->primitive(Primitive::MakePack, {F->typeOf(PackValues), text(Tokens)}));
}

} // namespace unrecurse
