// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Walks code for its effects. Whatever it does not know may do anything.

#include "unrecurse/Analysis/Body/EffectScanner.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {

static constexpr unsigned LoadCost = 4, LibraryCost = 8, UnknownCost = 40,
                          UsualTurns = 8, MaxCallDepth = 64;
static constexpr Effects Anything = {Effect::Unknown, UnknownCost};
static constexpr Effects Load = {Effect::Reads | Effect::FollowsPointers,
                                 LoadCost};

EffectScanner::EffectScanner(const BodyInput &Input)
    : Input(Input),
      BodyVaries(Input.Configs.hiddenIn(Input.member().Definition).Exists) {
  for (const CallEdge *Edge : Input.Map.edgesFrom(Input.Index))
    if (Edge->Kind == CallKind::Direct)
      OwnCalls.insert(Edge->Site);
}

Effects EffectScanner::ofBody() {
  const CycleMember &Member = Input.member();
  Effects All;
  for (const FunctionDecl *Instance : Member.Instances)
    All += scan(Instance->getBody());
  if (BodyVaries ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(Member.Definition) ||
      (Member.Definition->isTemplated() && Input.Map.isSharedWithOtherFiles()))
    All += Anything;
  return All;
}

std::optional<Effects> EffectScanner::of(const Stmt *S) {
  return BodyVaries ? std::nullopt : std::optional(scan(S));
}

std::optional<Effects> EffectScanner::of(const Expr *E,
                                         ArrayRef<const Expr *> Instances) {
  if (BodyVaries || !E->isInstantiationDependent() ||
      E->containsUnexpandedParameterPack() || Instances.empty())
    return of(E);
  Effects Worst;
  for (const Expr *Instance : Instances) {
    Effects Own = scan(Instance);
    Worst = {Worst.Kinds | Own.Kinds, std::max(Worst.Cost, Own.Cost)};
  }
  return Worst;
}

/// A function in a header must get the same text in every file.
bool EffectScanner::isSameEverywhere(const FunctionDecl *Definition) const {
  bool IsShared = Input.Map.cycle().IsByInstance
                      ? Input.Map.facts().SharedWithOtherFiles
                      : Input.Map.isSharedWithOtherFiles();
  return !IsShared || Definition->isInlined() ||
         !Definition->isExternallyVisible() ||
         Definition->isTemplateInstantiation();
}

/// For a function that has no body.
static Effects ofPrimitive(const FunctionDecl *Callee,
                           const TargetInfo &Target) {
  StringRef Name = plainName(Callee);
  if (Effect Known = Target.effectsOf(Name); Known != Effect::None)
    return {Known, LibraryCost};

  // libdevice is mathematics, some of which gives results through pointers.
  auto IsNumber = [](const ParmVarDecl *Parameter) {
    return Parameter->getType()->isArithmeticType();
  };
  if (Name.starts_with(Target.LibraryPrefix) && Name.ends_with("abs") &&
      Callee->getReturnType()->isSignedIntegerType())
    return {Effect::MayFail, 1};
  // The toolkit's other intrinsics are declared in a namespace.
  if (Name.starts_with(Target.LibraryPrefix) &&
      Callee->getEnclosingNamespaceContext()->isTranslationUnit() &&
      Callee->getNumParams() != 0 && IsNumber(Callee->getParamDecl(0)) &&
      !Callee->getReturnType()->isPointerType())
    return {llvm::all_of(Callee->parameters(), IsNumber) ? Effect::None
                                                         : Effect::Writes,
            LibraryCost};
  unsigned Builtin = Callee->getBuiltinID();
  if (Builtin && !Name.starts_with(Target.IntrinsicPrefix) &&
      Callee->getASTContext().BuiltinInfo.isConst(Builtin))
    return {Effect::MayFail, 1};
  return Anything;
}

/// Whether no path leaves \p S at its end.
static bool endsInReturn(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return endsInReturn(Block->body_back());
  if (const auto *If = dyn_cast_or_null<IfStmt>(S))
    return endsInReturn(If->getThen()) && endsInReturn(If->getElse());
  return isa_and_nonnull<ReturnStmt>(S);
}

Effects EffectScanner::scanCallee(const FunctionDecl *Callee) {
  const FunctionDecl *Definition = nullptr;
  const FunctionDecl *User = Input.member().Definition;
  // An instantiation may get a specialisation in its place.
  if (Callee->isDependentContext())
    return Anything;
  if (Callee->isTrivial())
    return Input.Configs.mayBeReplaced(Callee, User) ? Anything : Effects();
  if (!Callee->hasBody(Definition) || !Definition->getBody())
    return ofPrimitive(Callee, *Input.Build.Target);
  if (Input.Map.indexOf(Definition))
    return Anything;
  // It stays unknown if it is met again on the way down.
  if (auto [It, IsNew] = Callees.try_emplace(Definition, Anything); !IsNew)
    return It->second;
  if (CallDepth == MaxCallDepth)
    return Anything;
  llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  llvm::SaveAndRestore Entered(Inside, Definition);

  Effects All;
  for (const Stmt *Part : evaluatedParts(Definition))
    All += scan(Part);
  if (!Definition->getReturnType()->isVoidType() &&
      !endsInReturn(Definition->getBody()))
    All.Kinds |= Effect::MayFail;
  if (!isSameEverywhere(Definition))
    All = Anything;
  else if (Input.Configs.varies(Definition, User))
    All += Anything;
  return Callees[Definition] = All;
}

/// Whether \p E is a variable of its function, or a part of one.
static bool isOwnObject(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return !Member->isArrow() && selectsPart(Member) &&
           isOwnObject(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return selectsPart(Element) && isOwnObject(Element->getBase());
  const VarDecl *Var = variableNamedBy(E);
  return Var && Var->hasLocalStorage() && !Var->getType()->isReferenceType() &&
         !cast<DeclRefExpr>(E)->refersToEnclosingVariableOrCapture();
}

static Effects ofStoreTo(const Expr *Target) {
  return isOwnObject(Target) ? Effects{Effect::None, 1}
                             : Effects{Effect::Writes, LoadCost};
}

Effects EffectScanner::scanCall(const CallExpr *Call) {
  if (OwnCalls.contains(Call))
    return {};
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || isa<CXXDestructorDecl>(Callee) || isVirtual(Callee))
    return Anything;
  if (isa<CXXMethodDecl>(Callee) && Callee->isTrivial())
    return isa<CXXOperatorCallExpr>(Call)
               ? ofStoreTo(Call->getArg(0)) += scanCallee(Callee)
               : Anything;
  return scanCallee(Callee);
}

/// Whoever names an object is taken to read it. So a callee reads nothing more
/// through `this` or a reference parameter, which its caller has named.
Effects EffectScanner::ofLoadThrough(const Expr *Pointer) const {
  bool IsGiven = Inside && !isLambdaCallOperator(Inside) &&
                 isa<CXXThisExpr>(Pointer->IgnoreParenImpCasts());
  return IsGiven ? Effects() : Load;
}

Effects EffectScanner::ofName(const DeclRefExpr *Name) const {
  const ValueDecl *D = Name->getDecl();
  bool IsGiven = Inside && isa<ParmVarDecl>(D) && D->getDeclContext() == Inside;
  if (IsGiven || isOwnObject(Name) ||
      (isa<EnumConstantDecl, FunctionDecl, NonTypeTemplateParmDecl>(D) &&
       !D->getType()->isReferenceType()))
    return {};
  const auto *Var = dyn_cast<VarDecl>(D);
  if (!Var || Var->hasLocalStorage() || Var->getType()->isReferenceType())
    return Load;
  const CXXRecordDecl *Class = classOf(Var->getType());
  if (Var->isUsableInConstantExpressions(Var->getASTContext()) &&
      !(Class && Class->hasMutableFields()) &&
      !Input.Configs.mayBeReplaced(Var, Input.member().Definition))
    return {};
  if (isBuiltinVariable(*Var))
    return {Var->getName() == "threadIdx" ? Effect::KnowsThread : Effect::None,
            1};
  return {Effect::Reads, LoadCost};
}

/// Whether some operands of \p E are out of range for its own operation.
static bool mayOverflow(const Expr *E) {
  auto IsBounded = [](QualType Type) {
    return Type->isSignedIntegerType() || Type->isPointerType();
  };
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return Cast->getCastKind() == CK_FloatingToIntegral;
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return (Unary->isIncrementDecrementOp() ||
            Unary->getOpcode() == UO_Minus) &&
           IsBounded(E->getType());
  if (isa<CompoundAssignOperator>(E))
    return !E->getType()->isFloatingType();
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary && (Binary->isShiftOp() ||
                    ((Binary->isAdditiveOp() || Binary->isMultiplicativeOp()) &&
                     IsBounded(E->getType())));
}

/// Whether \p S gives a way to bytes that are no value of their type.
static bool mayLackValue(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    return Field && Field->getParent()->isUnion();
  }
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
           const auto *Var = dyn_cast<VarDecl>(D);
           return Var && Var->hasLocalStorage() && !Var->hasInit();
         });
}

/// The effects of \p S alone, without those of its children.
Effects EffectScanner::scanNode(const Stmt *S) {
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S))
    return {Input.Build.Target->synchronizes(Assembly->getAsmString())
                ? Effect::Unknown | Effect::Synchronizes
                : Effect::Unknown,
            1};
  if (!isUnderstood(S, Input.Configs, Input.member().Definition))
    return Anything;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return ofName(Name);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return scanCall(Call);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    return scanCallee(Construct->getConstructor());
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return Unary->isIncrementDecrementOp()  ? ofStoreTo(Unary->getSubExpr())
           : Unary->getOpcode() == UO_Deref ? ofLoadThrough(Unary->getSubExpr())
                                            : Effects{Effect::None, 1};
  if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    Effects Own = Binary->isPtrMemOp() ? Load : Effects{Effect::None, 1};
    if (llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                           Binary->getOpcode()))
      Own += {Effect::MayFail, 2};
    if (Binary->isAssignmentOp())
      Own += ofStoreTo(Binary->getLHS());
    return Own;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return isa<VarDecl>(Member->getMemberDecl()) ||
                   Member->getMemberDecl()->getType()->isReferenceType()
               ? Load
           : Member->isArrow() ? ofLoadThrough(Member->getBase())
                               : Effects();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    return selectsPart(Element) ? Effects{Effect::MayFail, 1} : Load;
  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, GotoStmt>(S))
    return {Effect::MayFail, 1};
  // The place of a virtual base is read from the object.
  if (const auto *Cast = dyn_cast<CastExpr>(S);
      Cast &&
      llvm::any_of(Cast->path(), std::mem_fn(&CXXBaseSpecifier::isVirtual)))
    return Load;
  return {};
}

Effects EffectScanner::scan(const Stmt *S) {
  if (!S)
    return {};
  if (auto It = Scanned.find(S); It != Scanned.end())
    return It->second;

  const auto *E = dyn_cast<Expr>(S);
  Effects All = scanNode(S);
  if (E && !E->getType().isNull() && E->getType().isVolatileQualified())
    All.Kinds |= Effect::Spins;
  if ((E && mayOverflow(E)) || mayLackValue(S))
    All.Kinds |= Effect::MayFail;
  if (E && !E->getType().isNull() && E->getType()->isFloatingType())
    All.Kinds |= Effect::Rounds;
  for (const Stmt *Part : evaluatedParts(S))
    All += scan(Part);
  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
    All += {Effect::None, All.Cost * (UsualTurns - 1)};
  return Scanned[S] = All;
}

} // namespace unrecurse
