// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Walks each instantiation, and looks up its facts by their place in the text.

#include "unrecurse/Analysis/Body/InstanceFacts.h"
#include "CopiedParameters.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/Forwarding.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {

InstanceFacts::InstanceFacts(const BodyInput &Input, const BodyTokens &Source,
                             Refusal &Refuse)
    : Input(Input), Source(Source), Refuse(Refuse) {
  for (const CallEdge *Edge : Input.Map.edgesFrom(Input.Index))
    if (Edge->Kind != CallKind::Subobject)
      addCall(*Edge);
  for (const FunctionDecl *Lambda : Input.member().InnerLambdas)
    LambdaBodies.push_back(Source.rangeOf(Lambda->getBody()->getSourceRange()));

  Forwarded = findForwarded(Input, Source);
  auto IsSplit = [&](const Expr *E) {
    std::optional<TokenRange> Tokens = Source.tokensOf(E);
    auto IsPart = [&](TokenRange Kept) {
      return Tokens->contains(Kept) && Kept != *Tokens;
    };
    return Tokens &&
           (hasCall(*Tokens) || llvm::any_of(KeptTemporaries, IsPart));
  };
  // Instantiations that were not seen might keep any address.
  const FunctionDecl *Pattern = Input.member().Definition;
  Copied.resize(
      Pattern->getNumParams(),
      Input.Map.cycle().isSelfRecursion() && !Source.hasHiddenCode() &&
          Input.member().InnerLambdas.empty() &&
          llvm::none_of(Pattern->parameters(),
                        [](auto *P) { return P->isParameterPack(); }) &&
          !(Pattern->isDependentContext() &&
            Input.Map.isSharedWithOtherFiles()));
  CopiedOnEntry = Copied;
  for (const FunctionDecl *Body : Input.member().Instances)
    if (Copied.any() || CopiedOnEntry.any()) {
      AllowedCopies Allowed = findCopiedParameters(Body, Input, IsSplit);
      CopiedOnEntry &= Allowed.InAllCalls;
      Copied &= Allowed.InInnerCalls;
    }
  Copied |= CopiedOnEntry;

  // A temporary that is kept splits its expression as a call does, which may
  // make others last.
  do {
    for (const FunctionDecl *Body : Input.member().Instances) {
      Instance = Body;
      addInstance(IsSplit);
    }
  } while (findKeptTemporaries());
  for (OperandFacts &Operand : llvm::make_second_range(Operands))
    if (Input.Map.isSharedWithOtherFiles() ||
        Operand.Instances.size() != Input.member().Instances.size())
      Operand.Instances.clear();
}

void InstanceFacts::addInstance(
    llvm::function_ref<bool(const Expr *)> IsSplit) {
  const FunctionDecl *Pattern = Input.member().Definition;
  AddressTracker Tracker(Instance, Input.Configs, IsSplit, Copied, Suspending,
                         RelayingClosures);
  // An instance's parameters may have the locations of an earlier declaration.
  for (auto [Index, Parameter] : llvm::enumerate(Instance->parameters())) {
    const ParmVarDecl *Written = Pattern->getParamDecl(
        std::min<unsigned>(Index, Pattern->getNumParams() - 1));
    addVariable(Parameter, Variables[Written->getLocation()], Tracker);
    keepTrivial(Parameter->getType());
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Instance))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (Init->isWritten())
        visit(Init->getInit(), Tracker);
  visit(Instance->getBody(), Tracker);
  QualType Returned = Instance->getReturnType();
  keepTrivial(Returned);
  Result.IsReference |= Returned->isReferenceType();
  if (!Returned->isVoidType() && !Returned->isReferenceType())
    addObject(Result, Returned, false, Tracker);
}

/// Says whether any were new.
bool InstanceFacts::findKeptTemporaries() {
  size_t Known = KeptTemporaries.size();
  for (TokenRange Full : CallingExpressions)
    for (TokenRange Temporary :
         findOperands(Full, std::mem_fn(&OperandFacts::isLongLived)))
      KeptTemporaries.insert(Temporary);
  return KeptTemporaries.size() != Known;
}

static bool isArrow(const Expr *E) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(E->IgnoreImplicit());
  return Call && Call->getOperator() == OO_Arrow;
}

void InstanceFacts::visit(const Stmt *S, AddressTracker &Tracker) {
  if (!S)
    return;
  bool IsOperand = IsInExpression;
  llvm::SaveAndRestore Inside(IsInExpression, isa<Expr>(S));
  llvm::SaveAndRestore Calling(IsInCallingExpression);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D))
        addVariable(Var, Variables[Var->getLocation()], Tracker);
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S)) {
    for (const DeclStmt *End : {Loop->getBeginStmt(), Loop->getEndStmt()})
      addVariable(cast<VarDecl>(End->getSingleDecl()),
                  Iterators[Loop->getForLoc()], Tracker);
    ObjectFacts Range;
    addVariable(cast<VarDecl>(Loop->getRangeStmt()->getSingleDecl()), Range,
                Tracker);
    Iterators[Loop->getForLoc()].ExtendsOtherTemporary |=
        Range.ExtendsOtherTemporary;
    // The rest is the compiler's, and borrows the locations of the user's text.
    const VarDecl *Element = Loop->getLoopVariable();
    addVariable(Element, Variables[Element->getLocation()], Tracker);
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             Loop->getInit(), Loop->getRangeInit(), Loop->getBody()})
      visit(Part, Tracker);
    return;
  }

  if (const auto *E = dyn_cast<Expr>(S)) {
    if (std::optional<TokenRange> Tokens = Source.tokensOf(E)) {
      addOperand(E, *Tokens, Tracker);
      if (!IsOperand && hasCall(*Tokens))
        CallingExpressions.insert(*Tokens);
      if (!IsOperand)
        IsInCallingExpression = hasCall(*Tokens);
      if (IsInCallingExpression && isArrow(E) &&
          isArrow(cast<CallExpr>(E->IgnoreImplicit())->getArg(0)) &&
          cast<CallExpr>(E->IgnoreImplicit())
              ->getArg(0)
              ->IgnoreImplicit()
              ->isPRValue())
        Refuse(E->getExprLoc(),
               "this '->' makes a temporary beside a recursive call",
               "give the call's result a variable of its own first");
      if (IsInCallingExpression && asWritten(E)->isPRValue())
        keepTrivial(asWritten(E)->getType());
    }
    for (const Expr *Inner; (Inner = implicitOperand(E)); E = Inner)
      if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
          Construct && Construct->getNumArgs() != 0 && !Construct->isElidable())
        addUnboundTemporaries(Construct);
    // Clang makes `threadIdx.x` a call on a stand-in object; nvcc does not.
    if (isa<PseudoObjectExpr>(E))
      return;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
      return visitLambda(Lambda, Tracker);
    // C++20 makes `a < b` into `(a <=> b) < 0`, all with the same tokens.
    if (const auto *Comparison = dyn_cast<CXXRewrittenBinaryOperator>(E)) {
      E = Comparison->getDecomposedForm().InnerBinOp;
      if (Sites.contains(E))
        Refuse(Comparison->getOperatorLoc(),
               "this comparison is a recursive call of another operator",
               "write that operator out, as in '!(a == b)' or '(a <=> b) < 0'");
    }
    // The object of an anonymous union has the tokens of its member.
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      if (const auto *Object = dyn_cast<DeclRefExpr>(Member->getBase());
          Object && Object->getDecl()->isImplicit())
        return;
    // An inner lambda's closure is never made, so it is no operand.
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
        Call && Sites.contains(Call) &&
        Input.Map.isInnerLambda(Call->getDirectCallee())) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(
              asWritten(asWritten(Call->getArg(0))->IgnoreParens())))
        visitLambda(Lambda, Tracker);
      for (const Expr *Argument : llvm::drop_begin(Call->arguments()))
        visit(Argument, Tracker);
      return;
    }
    if (const auto *Member = dyn_cast<MemberExpr>(E);
        Member && Member->isImplicitAccess())
      if (std::optional<TokenRange> Tokens = Source.tokensOf(E))
        ImplicitMembers.insert(Tokens->First);
    checkUnwrittenSteps(E);
    S = E;
  }
  for (const Stmt *Child : S->children())
    visit(Child, Tracker);
  if (const auto *E = dyn_cast<Expr>(S))
    addUnboundTemporaries(E);
}

/// Only a local variable has a home that suits an object with a destructor too.
void InstanceFacts::keepTrivial(QualType Type) {
  if (Type->isDependentType() || !Type->isObjectType() ||
      !Type.isTriviallyCopyableType(Instance->getASTContext()))
    return;
  for (SourceRange Branch : Input.Configs.findDestructorBranches(Type))
    if (!llvm::is_contained(Excluded, Branch))
      Excluded.push_back(Branch);
}

/// Whether \p Argument is a default that makes an object besides its own, whose
/// end may be noticed.
static bool makesOtherTemporary(const Expr *Argument) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
  return Default && anyNode(Default->getExpr(), [&](const Stmt *S) {
           if (const auto *Inner = dyn_cast<CXXDefaultArgExpr>(S))
             return !diesUnnoticed(Inner->getType()) ||
                    makesOtherTemporary(Inner);
           for (const Expr *Passed : invocationOf(S).Arguments)
             if (Passed->isPRValue() && !diesUnnoticed(Passed->getType()))
               return true;
           const auto *Made = dyn_cast<MaterializeTemporaryExpr>(S);
           QualType Own = Default->getType();
           if (!Made ||
               (asWritten(Made) == asWritten(Default->getExpr()) &&
                ASTContext::hasSameUnqualifiedType(Made->getType(), Own)))
             return false;
           return Default->isGLValue() || !Own->isArithmeticType() ||
                  !diesUnnoticed(Made->getType());
         });
}

/// What has no text of its own cannot be kept ahead of a recursive call.
void InstanceFacts::checkUnwrittenSteps(const Expr *E) {
  auto Recurses = [&](const Expr *Part) {
    std::optional<TokenRange> Tokens =
        Part ? Source.tokensOf(Part) : std::nullopt;
    return Tokens && hasCall(*Tokens);
  };
  constexpr StringRef Remedy =
      "give the call's result a variable of its own first";
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    if (const FunctionDecl *Allocator = New->getOperatorNew();
        Allocator && !Allocator->isReplaceableGlobalAllocationFunction() &&
        !Allocator->isReservedGlobalPlacementOperator() &&
        Recurses(New->getInitializer()))
      Refuse(E->getExprLoc(),
             "this 'operator new' runs before a recursive call", Remedy);

  const auto *List = dyn_cast<InitListExpr>(E);
  bool HasUnwritten = false;
  for (const Expr *Element : List ? List->inits() : ArrayRef<Expr *>()) {
    if (HasUnwritten && Recurses(Element))
      Refuse(E->getExprLoc(),
             "a member that this list leaves out is initialised before a "
             "recursive call",
             Remedy);
    HasUnwritten |= Element && !Source.tokensOf(Element) &&
                    !Element->isValueDependent() &&
                    !Element->isEvaluatable(Instance->getASTContext());
  }

  if (!Sites.contains(E))
    return;
  Invocation Call = invocationOf(E);
  if (llvm::any_of(Call.Arguments, makesOtherTemporary))
    Refuse(E->getExprLoc(),
           "a default argument makes a temporary that must outlast this call",
           "pass the argument explicitly");
  // The loop copies such an object as bytes.
  for (const Expr *Argument : Call.Arguments)
    if (const auto *Construct =
            dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
        Construct && Construct->getConstructor()->getPrimaryTemplate() &&
        Construct->getNumArgs() != 0 &&
        Construct->getType().isTriviallyCopyableType(
            Instance->getASTContext()) &&
        ASTContext::hasSameUnqualifiedType(Construct->getType(),
                                           Construct->getArg(0)->getType()))
      Refuse(Argument->getExprLoc(),
             "a constructor template copies this argument",
             "pass it by reference");
}

void InstanceFacts::visitLambda(const LambdaExpr *Lambda,
                                AddressTracker &Tracker) {
  if (!Input.Map.isInnerLambda(Lambda->getCallOperator())) {
    for (const Expr *Capture : Lambda->capture_inits())
      visit(Capture, Tracker);
    return;
  }
  for (const LambdaCapture &Capture : Lambda->explicit_captures())
    if (Lambda->isInitCapture(&Capture)) {
      const auto *Var = cast<VarDecl>(Capture.getCapturedVar());
      addVariable(Var, Variables[Var->getLocation()], Tracker);
      visit(Var->getInit(), Tracker);
    }
  for (const ParmVarDecl *Parameter : Lambda->getCallOperator()->parameters())
    addVariable(Parameter, Variables[Parameter->getLocation()], Tracker);
  visit(Lambda->getBody(), Tracker);
}

static ObjectFacts unknownObject() {
  return {.Escapes = true,
          .IsAlwaysScalar = false,
          .IsMovable = false,
          .MovesUnnoticed = false,
          .IsOnlyLoaded = false,
          .Saving = Savable::Never};
}

ObjectFacts InstanceFacts::variable(const VarDecl *Var) const {
  return Variables.lookup_or(Var->getLocation(), unknownObject());
}

const VarDecl *InstanceFacts::instanceOf(const VarDecl *Var) const {
  return Declarations.lookup_or(Var->getLocation(), Var);
}

ObjectFacts InstanceFacts::iterator(const CXXForRangeStmt *Loop) const {
  return Iterators.lookup_or(Loop->getForLoc(), unknownObject());
}

AddressUse InstanceFacts::use(SourceLocation Reference) const {
  return Uses.lookup_or(Reference, AddressUse::unknown());
}

OperandFacts InstanceFacts::operand(TokenRange Tokens) const {
  auto It = Operands.find(Tokens);
  return It == Operands.end() ? OperandFacts{.IsPlace = true,
                                             .IsValue = true,
                                             .Object = unknownObject()}
                              : It->second;
}

bool InstanceFacts::hasCall(TokenRange Tokens) const {
  return llvm::any_of(startingIn(Calls, Tokens), [&](const auto &Call) {
    return Tokens.contains(Call.first);
  });
}

bool InstanceFacts::isInLambda(TokenRange Inner, TokenRange Outer) const {
  return llvm::any_of(LambdaBodies, [&](TokenRange Body) {
    return Outer.contains(Body) && Body.contains(Inner);
  });
}

std::vector<TokenRange> InstanceFacts::findOperands(
    TokenRange Tokens,
    llvm::function_ref<bool(const OperandFacts &)> Matches) const {
  std::vector<TokenRange> Found;
  for (const auto &[Own, Operand] : startingIn(Operands, Tokens))
    if (Tokens.contains(Own) && Matches(Operand) && !isInLambda(Own, Tokens))
      Found.push_back(Own);
  return Found;
}

} // namespace unrecurse
