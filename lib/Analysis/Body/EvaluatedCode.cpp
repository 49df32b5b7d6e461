// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lists the nodes that the analyses know, and the code that hides in them.

#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

bool isBuiltinVariable(const VarDecl &Variable) {
  return Variable.hasAttr<CUDADeviceAttr>() &&
         Variable.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         TargetInfo::isBuiltinVariable(plainName(&Variable));
}

/// The `threadIdx` of `threadIdx.x` and the like under clang++, or null.
static const Expr *builtinVariableOf(const Stmt *S) {
  const auto *Property = dyn_cast<PseudoObjectExpr>(S);
  const auto *Member =
      Property ? dyn_cast<MSPropertyRefExpr>(Property->getSyntacticForm())
               : nullptr;
  const auto *Base =
      Member ? dyn_cast<OpaqueValueExpr>(Member->getBaseExpr()) : nullptr;
  const CXXRecordDecl *Class =
      Base ? Base->getType()->getAsCXXRecordDecl() : nullptr;
  return Class && TargetInfo::isBuiltinVariableClass(Class->getName())
             ? Base->getSourceExpr()
             : nullptr;
}

SmallVector<const Stmt *> evaluatedParts(const Stmt *S) {
  SmallVector<const Stmt *> Parts;
  if (const Expr *Variable = builtinVariableOf(S)) {
    Parts = {Variable};
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
    Parts = {Argument->getExpr()};
  } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
    Parts = {Member->getExpr()};
  } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
    // The form that was written lacks conversions and what it leaves out.
    if (List->getSemanticForm())
      List = List->getSemanticForm();
    llvm::append_range(Parts, List->inits());
    Parts.push_back(List->getArrayFiller());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    llvm::append_range(Parts, Lambda->capture_inits());
  } else if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S)) {
    Parts = {Copy->getCommonExpr()->getSourceExpr(), Copy->getSubExpr()};
  } else if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S)) {
    llvm::append_range(Parts, S->children());
  }
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
        for (const BindingDecl *Binding : Whole->bindings())
          if (const VarDecl *Holder = Binding->getHoldingVar())
            Parts.push_back(Holder->getInit());
  llvm::erase(Parts, nullptr);
  return Parts;
}

SmallVector<const Stmt *> evaluatedParts(const FunctionDecl *Definition) {
  SmallVector<const Stmt *> Parts;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      Parts.push_back(Member->getInit());
  Parts.push_back(Definition->getBody());
  llvm::erase(Parts, nullptr);
  return Parts;
}

Invocation invocationOf(const Stmt *S) {
  if (const auto *New = dyn_cast<CXXNewExpr>(S); New && New->getConstructExpr())
    S = New->getConstructExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    return {Construct->getConstructor(),
            nullptr,
            {Construct->getArgs(), Construct->getNumArgs()}};
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call)
    return {};
  Invocation Made = {
      Call->getDirectCallee(), nullptr, {Call->getArgs(), Call->getNumArgs()}};
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    Made.Object = Member->getImplicitObjectArgument();
  else if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
           Method && isa<CXXOperatorCallExpr>(Call) &&
           !Method->isExplicitObjectMemberFunction())
    Made.Object = Made.Arguments.consume_front();
  return Made;
}

static bool declaresPlainly(const Decl *D, const Configurations &Configs) {
  const auto *Var = dyn_cast<VarDecl>(D);
  return !Var || !(Var->needsDestruction(Var->getASTContext()) ||
                   Var->getType()->isDependentType() ||
                   Var->getType()->isVariablyModifiedType() ||
                   Var->hasAttr<CleanupAttr>() ||
                   Configs.mayBeOtherClass(Var->getType()) ||
                   Configs.mayGetDestructor(Var->getType()) ||
                   (Var->isStaticLocal() && !Var->hasAttr<CUDASharedAttr>() &&
                    !Var->hasConstantInitialization()));
}

/// Whether another configuration may give the constant \p S another value.
static bool valueVaries(const Stmt *S, const Configurations &Configs,
                        const FunctionDecl *User) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  const VarDecl *Var = variableNamedBy(S);
  if (S->getBeginLoc().isMacroID() || isa<CallExpr>(S) ||
      (Name && Configs.mayBeReplaced(Name->getDecl(), User)))
    return true;
  if (Var && Var->getInit() && Var->hasConstantInitialization() &&
      !isInSystemHeader(*Var) &&
      !Var->getInit()->getSourceRange().fullyContains(S->getSourceRange()))
    return Configs.hiddenIn(Var->getSourceRange()).Exists ||
           valueVaries(Var->getInit(), Configs, User);
  return llvm::any_of(evaluatedParts(S), [&](const Stmt *Part) {
    return valueVaries(Part, Configs, User);
  });
}

bool isUnderstood(const Stmt *S, const Configurations &Configs,
                  const FunctionDecl *User) {
  if (const auto *E = dyn_cast<Expr>(S);
      E && (E->isTypeDependent() || Configs.mayBeOtherClass(E->getType())))
    return false;
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return llvm::all_of(Declaration->decls(), [&](const Decl *D) {
      return declaresPlainly(D, Configs);
    });
  // Its first use in a thread may initialise it.
  if (isa<DeclRefExpr>(S)) {
    const VarDecl *Var = variableNamedBy(S);
    return !Var || Var->getTLSKind() != VarDecl::TLS_Dynamic ||
           Var->hasConstantInitialization();
  }
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    return !Configs.hiddenIn(Argument->getParam()->getSourceRange()).Exists;
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
    return !Configs.hiddenIn(Member->getField()->getSourceRange()).Exists &&
           !Configs.mayBeReplaced(Member->getField(), User);
  if (const auto *List = dyn_cast<InitListExpr>(S)) {
    const RecordDecl *Class = List->getType()->getAsRecordDecl();
    return !Class || !Configs.mayBeReplaced(Class, User);
  }
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
    return !Size->getTypeOfArgument()->isVariablyModifiedType();
  // An instantiation lacks the branch that it discards.
  if (const auto *If = dyn_cast<IfStmt>(S))
    return !If->isConstexpr() ||
           User->getASTContext().getSourceManager().isInSystemHeader(
               If->getIfLoc()) ||
           !valueVaries(If->getCond(), Configs, User);
  if (isa<CXXDynamicCastExpr, CUDAKernelCallExpr>(S))
    return false;
  return builtinVariableOf(S) ||
         isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
             CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr, ParenExpr,
             CastExpr, ConditionalOperator, ConstantExpr, ExprWithCleanups,
             MaterializeTemporaryExpr, ImplicitValueInitExpr,
             CXXScalarValueInitExpr, SubstNonTypeTemplateParmExpr, CXXThisExpr,
             SizeOfPackExpr, CXXNoexceptExpr, TypeTraitExpr, UnaryOperator,
             BinaryOperator, MemberExpr, ArraySubscriptExpr, CallExpr,
             CXXConstructExpr, CXXRewrittenBinaryOperator, ArrayInitLoopExpr,
             ArrayInitIndexExpr, OpaqueValueExpr, CompoundStmt, NullStmt,
             SwitchStmt, SwitchCase, BreakStmt, ContinueStmt, ReturnStmt,
             LabelStmt, GotoStmt, AttributedStmt, ForStmt, WhileStmt, DoStmt,
             CXXForRangeStmt>(S);
}

} // namespace unrecurse
