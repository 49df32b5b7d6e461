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
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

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

  static Paths then(Paths First, llvm::function_ref<Paths()> Next) {
    return First == Paths::SomeGoOnUnread ? Next() : First;
  }

  /// The paths through \p Condition that end in \p Outcome.
  Paths given(const Expr *Condition, bool Outcome) const {
    const Expr *Bare = Condition ? Condition->IgnoreParens() : nullptr;
    if (const auto *Full = dyn_cast_or_null<ExprWithCleanups>(Bare))
      return given(Full->getSubExpr(), Outcome);
    if (const auto *Not = dyn_cast_or_null<UnaryOperator>(Bare);
        Not && Not->getOpcode() == UO_LNot)
      return given(Not->getSubExpr(), !Outcome);
    const auto *Both = dyn_cast_or_null<BinaryOperator>(Bare);
    if (!Both || Both->getOpcode() != (Outcome ? BO_LAnd : BO_LOr))
      return through(Condition);
    return then(given(Both->getLHS(), Outcome),
                [&] { return given(Both->getRHS(), Outcome); });
  }

  /// A null arm does nothing.
  Paths choice(const Expr *Condition, const Stmt *Then,
               const Stmt *Else) const {
    return std::max(
        then(given(Condition, true), [&] { return through(Then); }),
        then(given(Condition, false), [&] { return through(Else); }));
  }

  /// Whether the first turn of \p Loop is sure to start, and has no way to skip
  /// a part of the body but those that through() knows.
  static bool runsBody(const CXXForRangeStmt *Loop) {
    QualType Range = Loop->getRangeInit()->getType();
    const auto *Array =
        dyn_cast_or_null<ConstantArrayType>(Range->getAsArrayTypeUnsafe());
    return Array && !Array->isZeroSize() && !Loop->getInit() &&
           !anyNode(Loop->getBody(), llvm::IsaPred<BreakStmt, ContinueStmt>);
  }

  Paths through(const Stmt *S) const {
    if (!S)
      return Paths::SomeGoOnUnread;
    if (const auto *If = dyn_cast<IfStmt>(S))
      return then(
          inOrder({If->getInit(), If->getConditionVariableDeclStmt()}),
          [&] { return choice(If->getCond(), If->getThen(), If->getElse()); });
    if (const auto *Conditional = dyn_cast<ConditionalOperator>(S))
      return choice(Conditional->getCond(), Conditional->getTrueExpr(),
                    Conditional->getFalseExpr());
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S); Loop && runsBody(Loop))
      return through(Loop->getBody());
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

/// Stops at a use of a function that is not a call for which a test holds.
class CallerChecker : public ConstDynamicRecursiveASTVisitor {
public:
  CallerChecker(const FunctionDecl *Function,
                llvm::function_ref<bool(const CallExpr *)> Holds)
      : Function(Function), Holds(Holds) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool run() {
    return TraverseAST(Function->getASTContext()) &&
           llvm::set_is_subset(InTemplates, Instantiated);
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || D == Function || D == patternOf(Function) || isInSystemHeader(*D))
      return true;
    llvm::SaveAndRestore Within(IsInTemplate, D->isTemplated());
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitCallExpr(const CallExpr *Call) override {
    const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && !IsInTemplate &&
        declaresSameEntity(patternOf(Callee), patternOf(Function)))
      Instantiated.insert(Name->getExprLoc());
    if (!declaresSameEntity(Callee, Function))
      return true;
    Called.insert(Name);
    return Holds(Call) || leaveToInstances(Name->getExprLoc());
  }
  bool VisitOverloadExpr(const OverloadExpr *Name) override {
    return Name->getName() != Function->getDeclName() ||
           leaveToInstances(Name->getNameLoc());
  }
  bool VisitCXXDependentScopeMemberExpr(
      const CXXDependentScopeMemberExpr *Name) override {
    return Name->getMember() != Function->getDeclName() ||
           leaveToInstances(Name->getMemberLoc());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    return !declaresSameEntity(Name->getDecl(), Function) ||
           Called.contains(Name);
  }

private:
  /// Another configuration may instantiate a template that this one does not.
  bool leaveToInstances(SourceLocation Name) {
    InTemplates.insert(Name);
    return IsInTemplate;
  }

  const FunctionDecl *Function;
  llvm::function_ref<bool(const CallExpr *)> Holds;
  llvm::SmallPtrSet<const Expr *, 4> Called;
  bool IsInTemplate = false;
  llvm::DenseSet<SourceLocation> InTemplates, Instantiated;
};

} // namespace

bool isAlwaysRead(const FunctionDecl *Function, unsigned Index,
                  const BodyInput &Input) {
  return ReadFinder(Function->getParamDecl(Index), Input)
      .isAlwaysReadBy(Function);
}

bool allEntries(const FunctionDecl *Function, const BodyInput &Input,
                llvm::function_ref<bool(const CallExpr *)> Holds) {
  const CycleFacts &Facts = Input.Map.facts();
  // A library may call an operator, and a base's caller a virtual function.
  return !Facts.SharedWithOtherFiles && !Facts.HasIndirectEntry &&
         Function->getIdentifier() && Input.Build.Errors.empty() &&
         !(Function->isExternallyVisible() &&
           (Facts.OnHost || Input.Build.RelocatableDeviceCode)) &&
         !Input.Configs.isNamedInSkippedCode(Function) &&
         CallerChecker(Function, Holds).run();
}

} // namespace unrecurse
