// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells when a reference can be read sooner than the program reads it. Code
/// binds references to `p[n]` and `*p` at the end of an array or a list, and
/// works as long as it does not read them.

#include "CopiedParameters.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace unrecurse {

const Expr *wholeOf(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E); Cast && !loadedBy(Cast))
    return wholeOf(Cast->getSubExpr());
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member && selectsPart(Member) ? wholeOf(Member->getBase()) : E;
}

bool isSureToExist(const Expr *E, const ParmVarDecl *Known) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    E = Default->getExpr();
  E = wholeOf(E);
  const VarDecl *Var = variableNamedBy(E);
  return isa<MaterializeTemporaryExpr>(E) ||
         (Var && (Var == Known || !Var->getType()->isReferenceType()));
}

namespace {

/// Follows the paths through one function, for one parameter or for `*this`.
class ReadFinder {
public:
  ReadFinder(const ParmVarDecl *Parameter, const BodyInput &Input,
             unsigned Depth = 0)
      : Parameter(Parameter), Input(Input), Depth(Depth) {}

  bool isAlwaysReadBy(const FunctionDecl *Definition) const {
    constexpr unsigned MaxDepth = 6;
    return Depth != MaxDepth &&
           !Input.Configs.varies(Definition, Input.member().Definition) &&
           inOrder(evaluatedParts(Definition)) == Paths::AllRead;
  }

private:
  enum class Paths { AllRead, SomeGoOnUnread, SomeLeaveUnread };

  bool isPart(const Expr *E) const {
    E = wholeOf(E);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return Element->getBase()->IgnoreImpCasts()->getType()->isArrayType() &&
             isPart(Element->getBase());
    return Parameter ? variableNamedBy(E) == Parameter : isa<CXXThisExpr>(E);
  }

  bool calleeReads(const Invocation &Call) const {
    const auto &[Callee, Object, Arguments] = Call;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (Method && Method->isTrivial())
      return !Arguments.empty() && isPart(Arguments.front()) &&
             !Method->getParent()->isEmpty();
    const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr;
    if (!Definition || Input.Map.indexOf(Definition) || isVirtual(Method))
      return false;
    auto Reads = [&](const Expr *Argument, const ParmVarDecl *As) {
      return Argument && isPart(Argument) &&
             ReadFinder(As, Input, Depth + 1).isAlwaysReadBy(Definition);
    };
    for (auto [Argument, As] : llvm::zip(Arguments, Definition->parameters()))
      if (As->getType()->isReferenceType() && Reads(Argument, As))
        return true;
    return Reads(Object, nullptr);
  }

  bool readsItself(const Stmt *S) const {
    if (const Expr *Loaded = loadedBy(S))
      return isPart(Loaded);
    return calleeReads(invocationOf(S));
  }

  Paths inOrder(ArrayRef<const Stmt *> Parts) const {
    for (const Stmt *Part : Parts)
      if (Paths Found = through(Part); Found != Paths::SomeGoOnUnread)
        return Found;
    return Paths::SomeGoOnUnread;
  }

  /// Runs \p First, and then one of \p Arms, of which a null one does nothing.
  Paths choice(ArrayRef<const Stmt *> First,
               ArrayRef<const Stmt *> Arms) const {
    if (Paths Found = inOrder(First); Found != Paths::SomeGoOnUnread)
      return Found;
    Paths Worst = Paths::AllRead;
    for (const Stmt *Arm : Arms)
      Worst = std::max(Worst, through(Arm));
    return Worst;
  }

  Paths through(const Stmt *S) const {
    if (!S)
      return Paths::SomeGoOnUnread;
    if (const auto *If = dyn_cast<IfStmt>(S))
      return choice(
          {If->getInit(), If->getConditionVariableDeclStmt(), If->getCond()},
          {If->getThen(), If->getElse()});
    if (const auto *Conditional = dyn_cast<ConditionalOperator>(S))
      return choice(Conditional->getCond(),
                    {Conditional->getTrueExpr(), Conditional->getFalseExpr()});
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->isLogicalOp())
      return through(Binary->getLHS());
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(S))
      return hasExit(S) ? Paths::SomeLeaveUnread : Paths::SomeGoOnUnread;
    if (readsItself(S))
      return Paths::AllRead;
    Paths Found = inOrder(evaluatedParts(S));
    return Found != Paths::AllRead && isa<ReturnStmt, GotoStmt>(S)
               ? Paths::SomeLeaveUnread
               : Found;
  }

  static bool hasExit(const Stmt *S) {
    return isa<ReturnStmt, GotoStmt>(S) ||
           llvm::any_of(evaluatedParts(S), hasExit);
  }

  const ParmVarDecl *Parameter;
  const BodyInput Input;
  unsigned Depth;
};

/// Stops at a use of a function that may give it an object that is not there.
class CallerChecker : public ConstDynamicRecursiveASTVisitor {
public:
  CallerChecker(const FunctionDecl *Function, unsigned Index)
      : Function(Function), Index(Index) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *D) override {
    return !D || D == Function || isInSystemHeader(*D) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitCallExpr(const CallExpr *Call) override {
    if (!declaresSameEntity(Call->getDirectCallee(), Function))
      return true;
    Called.insert(Call->getCallee()->IgnoreParenImpCasts());
    return isSureToExist(
        Call->getArg(Call->getNumArgs() - Function->getNumParams() + Index));
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    return !declaresSameEntity(Name->getDecl(), Function) ||
           Called.contains(Name);
  }

private:
  const FunctionDecl *Function;
  unsigned Index;
  llvm::SmallPtrSet<const Expr *, 4> Called;
};

} // namespace

bool canReadOnEntry(const FunctionDecl *Function, unsigned Index,
                    const BodyInput &Input) {
  if (ReadFinder(Function->getParamDecl(Index), Input).isAlwaysReadBy(Function))
    return true;
  const CycleFacts &Facts = Input.Map.facts();
  // A library may call an operator, and a base's caller a virtual function.
  return !Facts.SharedWithOtherFiles && !Facts.HasIndirectEntry &&
         Function->getIdentifier() && Input.Build.Errors.empty() &&
         !(Function->isExternallyVisible() &&
           (Facts.OnHost || Input.Build.RelocatableDeviceCode)) &&
         !Input.Configs.isNamedInSkippedCode(Function) &&
         CallerChecker(Function, Index).TraverseAST(Function->getASTContext());
}

} // namespace unrecurse
