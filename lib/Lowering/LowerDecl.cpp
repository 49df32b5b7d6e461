// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers declaration statements.

#include "ExprLowerer.h"
#include "StmtLowerer.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// Its members become those of a named variable.
void StmtLowerer::lowerAnonymousUnion(const VarDecl *Var,
                                      const ir::Expr *TypeName) {
  ObjectFacts Object = Facts.variable(Var);
  Object.Escapes = true;
  Object.Saving = ir::Savable::Never;
  ir::Variable *Union =
      Vars.addIntermediate("", Var->getType(), TypeName, Object);
  Union->Kind = Role::Local;
  Union->Name = freshName("union");
  Union->AssignablePrefix = nullptr;
  for (unsigned Token : Names.UsesOf.lookup(Var))
    Source.substitute(
        Token, F->text({"", "." + Source.spelling(Token)}, F->use(Union)));
  B.enterScope(Union);
  B.define(Union, nullptr, ir::InitStyle::Default);
}

void StmtLowerer::lowerDeclaration(const DeclStmt *S) {
  TokenRange Tokens = tokensOf(S);
  if (moveBeforeLoop(S))
    return;
  if (S->isSingleDecl() && isa<StaticAssertDecl>(S->getSingleDecl()))
    return lowerOpaque(S);

  const VarDecl *First = nullptr;
  std::optional<Hole> DefinedType;
  for (const Decl *D : S->decls()) {
    const auto *Var = dyn_cast<VarDecl>(D);
    const auto *Tag = dyn_cast<TagDecl>(D);
    if (Tag && !Tag->isCompleteDefinition())
      continue;
    if (Tag && !S->isSingleDecl() && (DefinedType = moveTypeBeforeLoop(Tag)))
      continue;
    if (!Var || !Var->hasLocalStorage())
      return Refuse(D->getLocation(),
                    "this declaration cannot move before the loop",
                    "give it a name that nothing else in the function has, or "
                    "move it out of the function");
    if (Var->hasAttr<CleanupAttr>())
      return Refuse(Var->getLocation(),
                    "the loop cannot run the cleanup function of '" +
                        Var->getName() + "'",
                    "use a class with a destructor");
    if (Var->isImplicit() && DefinedType) {
      lowerAnonymousUnion(Var, DefinedType->Filling);
      continue;
    }
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Var)) {
      const Expr *Init = Whole->getInit();
      bool IsCopied =
          Whole->getInitStyle() == VarDecl::CInit && Source.tokensOf(Init);
      Vars.declareBindings(
          Whole, [&](Destination To) { lowerFull(Init, To); },
          IsCopied ? Types.unevaluated(Init) : nullptr);
      continue;
    }
    if (isRelayedClosure(Var))
      continue;
    if (const LambdaExpr *Lambda = asInnerLambda(Var->getInit());
        Lambda && Var->getType()->getContainedAutoType()) {
      declareClosure(Var, Lambda);
      continue;
    }
    if (!First)
      First = Var;
    Declarator Parts = Types.splitDeclaration(Var, First);
    Parts.DefinedType = DefinedType;
    lowerVariable(Var, Parts);
  }
  Texts.flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
}

void StmtLowerer::lowerVariable(const VarDecl *Var, const Declarator &Parts) {
  llvm::SaveAndRestore At(B.Here, Var->getLocation());
  const Expr *Init = Var->getInit();
  if (Parts.Style == ir::InitStyle::Default)
    return B.define(Vars.declare(Var, Parts, nullptr), nullptr, Parts.Style);

  // The tokens after the declarator, for an initialiser in brackets.
  unsigned Open = Parts.Last + (Parts.Style == ir::InitStyle::Direct ? 1 : 2);
  std::optional<TokenRange> Brackets;
  if (Parts.Style != ir::InitStyle::Copy)
    Brackets = {Open, Source.closerOf(Open)};

  ir::Variable *Made =
      Vars.declare(Var, Parts, Types.deducedFrom(Var, Parts, Brackets));
  if (Brackets && !Facts.hasCall(*Brackets)) {
    ir::Expr Value = Texts.withAccesses(Source.render(*Brackets, {}));
    Value.ReadsMemory = Value.HasSideEffects = !Texts.isLocalAndPure(Init);
    return B.define(Made, F->add(std::move(Value)), Parts.Style);
  }
  ExprLowerer Full(*this, Init);
  if (Facts.variable(Var).IsNonTrivial && Brackets &&
      Parts.Style == ir::InitStyle::Direct && tokensOf(Init) != *Brackets &&
      Full.isResultType(Var->getType(), Init))
    Brackets.reset();
  if (!Brackets && (Made->NeedsDestructor || Facts.variable(Var).IsNonTrivial))
    return Full.lowerInto(Init, {Made, Var->getType().getNonReferenceType()});
  const ir::Expr *Value = Full.lowerValue(Init);
  if (Brackets && tokensOf(Init) != *Brackets)
    Value = Texts.text(*Brackets, Hole{tokensOf(Init), Value});
  else if (!Brackets)
    Value = Vars.asInitializer(Value, Init, Made);
  B.define(Made, Value, Parts.Style);
}

} // namespace unrecurse
