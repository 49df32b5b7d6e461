// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Questions about the function that is being lowered.

#include "Subject.h"

using namespace clang;

namespace unrecurse {

/// An overrider's covariant result travels as its base's.
QualType Subject::resultType() const {
  QualType Own = Pattern->getReturnType(),
           Shared = Layout.resultOf(Input.Index);
  bool IsDeduced = Layout.namesInstances() && Own->getContainedDeducedType();
  return IsDeduced || isCovariant(Layout.ownResultOf(Input.Index), Shared)
             ? Shared
             : Own;
}

QualType Subject::resultType(const CallSite &Site) const {
  QualType Own = Site.Callee->getReturnType();
  if (Site.Targets.empty() || !Layout.rootOf(Site.Targets.front()))
    return Own;
  QualType Shared = Layout.resultOf(Site.Targets.front());
  return isCovariant(Own, Shared) ? Shared : Own;
}

QualType Subject::typeAsWritten(const Expr *E) const {
  const CallSite *Site = asCall(E);
  return Site && isa<CallExpr>(Site->Edges.front()->Site)
             ? Site->Callee->getReturnType().getNonReferenceType()
             : asWritten(E)->getType();
}

const LambdaExpr *Subject::asInnerLambda(const Expr *E) const {
  const auto *Lambda =
      E ? dyn_cast<LambdaExpr>(asWritten(asWritten(E)->IgnoreParens()))
        : nullptr;
  return Lambda && Layout.isInnerLambda(Lambda->getCallOperator()) ? Lambda
                                                                   : nullptr;
}

/// Whether \p Site returns the function's own type. Two names for one type may
/// part in another configuration.
bool Subject::sharesResult(const CallSite &Site) const {
  QualType Type = resultType(Site), Own = resultType();
  if (Layout.namesInstances())
    return printType(Layout.withoutLaterAlias(Type, Input.Index), Context) ==
               printType(Layout.withoutLaterAlias(Layout.resultOf(Input.Index),
                                                  Input.Index),
                         Context) ||
           Site.Callee == Input.member().Instances.front();
  return !Layout.callsBySignature() ||
         (Context.hasSameType(Type, Own) &&
          (declaresSameEntity(Site.Callee, Pattern) ||
           printType(Type, Context) == printType(Own, Context)));
}

/// Where the result of a call to \p Site is once it returns; null if void.
ir::Variable *Subject::resultOf(const CallSite &Site) const {
  if (buildsResultInPlace(Site) ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(Site.Callee))
    return nullptr;
  return sharesResult(Site)
             ? F->Result
             : Sig.OtherResults.lookup(printType(resultType(Site), Context));
}

/// The functions of a local class count as having one.
static bool hasStaticVariable(const Stmt *S, bool CountsConstants) {
  auto IsStatic = [&](const Decl *D) {
    if (const auto *Var = dyn_cast<VarDecl>(D))
      return Var->isStaticLocal() &&
             (CountsConstants || !Var->getType().isConstQualified() ||
              !Var->hasConstantInitialization());
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    return Class && (CountsConstants || !Class->methods().empty());
  };
  return anyNode(S, [&](const Stmt *Node) {
    const auto *Declaration = dyn_cast<DeclStmt>(Node);
    return Declaration && llvm::any_of(Declaration->decls(), IsStatic);
  });
}

bool Subject::mayHaveStatic(bool CountsConstants) const {
  return hasStaticVariable(Pattern->getBody(), CountsConstants) ||
         llvm::any_of(unparsedWords(), [&](const BodyLayout::Word &Word) {
           return llvm::is_contained<StringRef>(
               {"static", "thread_local", Input.Build.Target->SharedQualifier},
               Word.Text);
         });
}

TokenRange Subject::tokensOf(const Expr *E) const {
  if (std::optional<TokenRange> Tokens = Source.tokensOf(E))
    return *Tokens;
  return Source.rangeOf(E->getSourceRange());
}

/// The statement whose last token is that of \p S.
static const Stmt *lastStatement(const Stmt *S) {
  while (
      isa<IfStmt, WhileStmt, ForStmt, CXXForRangeStmt, SwitchStmt, SwitchCase,
          LabelStmt, AttributedStmt, CXXTryStmt, CXXCatchStmt>(S))
    for (const Stmt *Child : S->children())
      if (Child)
        S = Child;
  return S;
}

TokenRange Subject::tokensOf(const Stmt *S) const {
  // A loop's pragma is no token of the parser's.
  const Stmt *Start = S;
  while (isa<AttributedStmt>(Start) && !Source.find(Start->getBeginLoc()))
    Start = cast<AttributedStmt>(Start)->getSubStmt();
  TokenRange Tokens = Source.rangeOf({Start->getBeginLoc(), S->getEndLoc()});
  if (!isa<CompoundStmt, DeclStmt, NullStmt>(lastStatement(S)))
    while (Tokens.Last != Source.body().Last &&
           Source[Tokens.Last].isNot(tok::semi))
      ++Tokens.Last;
  // Nor do attributes always count as part of their statement.
  while (unsigned Before = S == Pattern->getBody()
                               ? 0
                               : Source.attributeEndingAt(Tokens.First - 1))
    Tokens.First = Before;
  return Tokens;
}

std::string Subject::freshName(StringRef Hint) const {
  std::string Name;
  unsigned Number = 0;
  do
    Name = ("ur_" + Hint.trim('_') + Twine(++Number)).str();
  while (Input.Log.isEverMacro(Name) ||
         !Source.layout().AllWords.insert(Name).second);
  return Name;
}

} // namespace unrecurse
