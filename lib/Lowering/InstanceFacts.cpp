// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gathers facts from each instantiation, keyed by where they are in the text.

#include "InstanceFacts.h"
#include "AsWritten.h"
#include "CopiedParameters.h"
#include "Forwarding.h"
#include "SpecialMembers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {

InstanceFacts::InstanceFacts(const LoweringInput &Input,
                             const SourceText &Source, Refusal &Refuse)
    : Input(Input), Source(Source), Refuse(Refuse) {
  for (const CallEdge *Edge : Input.Layout.edgesFrom(Input.Index))
    addCall(*Edge);
  for (const FunctionDecl *Lambda : Input.member().InnerLambdas)
    LambdaBodies.push_back(Source.rangeOf(Lambda->getBody()->getSourceRange()));

  Forwarded = findForwarded(Input, Source);
  auto IsSplit = [&](const Expr *E) {
    std::optional<TokenRange> Tokens = Source.tokensOf(E);
    if (!Tokens)
      return false;
    for (auto It = KeptTemporaries.lower_bound({Tokens->First, 0});
         It != KeptTemporaries.end() && It->First <= Tokens->Last; ++It)
      if (Tokens->contains(*It) && *Tokens != *It)
        return true;
    return hasCall(*Tokens);
  };
  // Instantiations that were not seen might write anything.
  const FunctionDecl *Pattern = Input.member().Definition;
  Copied.resize(
      Pattern->getNumParams(),
      Input.Layout.cycle().isSelfRecursion() && !Source.hasHiddenCode() &&
          llvm::none_of(Pattern->parameters(),
                        [](auto *P) { return P->isParameterPack(); }) &&
          !(Pattern->isDependentContext() &&
            Input.Layout.isSharedWithOtherFiles()));
  for (const FunctionDecl *Body : Input.member().Instances)
    if (Copied.any())
      Copied &= findCopiedParameters(Body, Input.Layout.cycle().Edges, IsSplit);

  // A temporary that is kept splits its expression as a call does, which may
  // make others last.
  do {
    for (const FunctionDecl *Body : Input.member().Instances) {
      Instance = Body;
      addInstance(IsSplit);
    }
  } while (findKeptTemporaries());
}

void InstanceFacts::addInstance(
    llvm::function_ref<bool(const Expr *)> IsSplit) {
  const FunctionDecl *Pattern = Input.member().Definition;
  AddressTracker Tracker(Instance, IsSplit, Copied, Sites);
  // An instance's parameters may have the locations of an earlier declaration.
  for (auto [Index, Parameter] : llvm::enumerate(Instance->parameters())) {
    const ParmVarDecl *Written = Pattern->getParamDecl(
        std::min<unsigned>(Index, Pattern->getNumParams() - 1));
    addVariable(Parameter, Variables[Written->getLocation()], Tracker);
  }
  visit(Instance->getBody(), Tracker);
  QualType Returned = Instance->getReturnType();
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

static bool endsInPack(const FunctionDecl *Function) {
  return !Function->param_empty() &&
         Function->parameters().back()->isParameterPack();
}

static ArrayRef<TemplateArgumentLoc> templateArgumentsOf(const CallExpr *Call) {
  const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
    return Name->template_arguments();
  const auto *Member = dyn_cast<MemberExpr>(Callee);
  return Member ? Member->template_arguments()
                : ArrayRef<TemplateArgumentLoc>();
}

void InstanceFacts::addCall(const CallEdge &Edge) {
  const auto *Call = cast<CallExpr>(Edge.Site);
  Sites.insert(Call);
  std::optional<TokenRange> Tokens = Source.tokensOf(Call);
  if (!Tokens || implicitOperand(Call) || !Source.body().contains(*Tokens))
    return Refuse(Edge.Loc, "this recursive call is not written in the body",
                  "write the call out in the function");

  unsigned Target = Input.Layout.indexOf(Edge.Callee).value_or(0);
  auto [It, IsNew] = Calls.try_emplace(*Tokens);
  CallSite &Site = It->second;
  Site.Edges.push_back(&Edge);
  Site.IsLambda = Input.Layout.isInnerLambda(Edge.Callee);
  if (!Site.IsLambda && !llvm::is_contained(Site.Targets, Target))
    Site.Targets.push_back(Target);
  Site.IsVirtual = Edge.Kind == CallKind::Virtual;
  if (Site.Targets.size() > 1 && !Site.IsVirtual)
    Refuse(Edge.Loc, "this call goes to another function in each instantiation",
           "give the functions different names");
  if (!Site.IsLambda && endsInPack(Input.member().Definition)) {
    const FunctionDecl *Caller = Input.Layout.ownerOf(Edge.Caller);
    size_t Count =
        Caller->getNumParams() + 1 - Input.member().Definition->getNumParams();
    ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
    Site.PassesPackOn &=
        llvm::equal(Arguments.take_back(Count),
                    Caller->parameters().take_back(Count), isPassedOn);
  }
  if (!IsNew)
    return;
  Site.Loc = Edge.Loc;
  if (Input.Layout.variants())
    for (const TemplateArgumentLoc &Argument : templateArgumentsOf(Call))
      Site.TemplateArguments.push_back(
          Source.rangeOf(Argument.getSourceRange()));
  const FunctionDecl *Caller = Input.Layout.ownerOf(Edge.Caller);
  Site.Callee = Site.IsVirtual ? Call->getDirectCallee() : Edge.Callee;
  if (!Site.IsVirtual || (Site.Callee->isTemplateInstantiation() &&
                          haveSameTemplateArguments(Site.Callee, Caller)))
    Site.Callee = patternOf(Site.Callee);
  ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
  const Expr *Object = nullptr;
  if (const auto *Member =
          dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts())) {
    Object = Member->getBase();
    Site.IsArrow = Member->isArrow();
  } else if (isa<CXXOperatorCallExpr>(Call) &&
             isa<CXXMethodDecl>(Edge.Callee)) {
    Object = Arguments.consume_front();
  } else if (!isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts())) {
    return Refuse(Edge.Loc, "the function is called through an expression",
                  "call it by its name");
  }
  if (Object) {
    const Expr *Bare = Object->IgnoreParenImpCasts();
    if (const auto *Star = dyn_cast<UnaryOperator>(Bare);
        Star && Star->getOpcode() == UO_Deref)
      Bare = Star->getSubExpr()->IgnoreParenImpCasts();
    // A lambda is checked to call only itself, or an equal copy.
    if (!isa<CXXThisExpr>(Bare) && !isLambdaCallOperator(Edge.Callee))
      Site.Object = Source.tokensOf(Object);
    Site.NeedsRvalue =
        !Site.IsArrow && !asWritten(Object)->isLValue() &&
        cast<CXXMethodDecl>(Edge.Callee)->getRefQualifier() != RQ_None;
    QualType Named = Object->IgnoreImpCasts()->getType();
    const ASTContext &Context = Edge.Caller->getASTContext();
    Site.ObjectPointer = !Site.IsArrow ? Context.getPointerType(Named)
                         : Named->isPointerType() ? Named.getUnqualifiedType()
                                                  : Object->getType();
  }
  if (!Site.IsLambda && endsInPack(Site.Callee))
    Arguments = Arguments.take_front(Site.Callee->getNumParams() - 1);
  for (const Expr *Argument : Arguments)
    Site.Arguments.push_back(Source.tokensOf(Argument));
}

void InstanceFacts::visit(const Stmt *S, AddressTracker &Tracker) {
  if (!S)
    return;
  bool IsOperand = IsInExpression;
  llvm::SaveAndRestore Inside(IsInExpression, isa<Expr>(S));
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D))
        addVariable(Var, Variables[Var->getLocation()], Tracker);
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S)) {
    for (const DeclStmt *End : {Loop->getBeginStmt(), Loop->getEndStmt()})
      addVariable(cast<VarDecl>(End->getSingleDecl()),
                  Iterators[Loop->getForLoc()], Tracker);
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
    }
    while (const Expr *Inner = implicitOperand(E))
      E = Inner;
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
        Input.Layout.isInnerLambda(Call->getDirectCallee())) {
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
    S = E;
  }
  for (const Stmt *Child : S->children())
    visit(Child, Tracker);
  if (const auto *E = dyn_cast<Expr>(S))
    addUnboundTemporaries(E);
}

void InstanceFacts::visitLambda(const LambdaExpr *Lambda,
                                AddressTracker &Tracker) {
  if (!Input.Layout.isInnerLambda(Lambda->getCallOperator())) {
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

/// Finds the operands of \p Parent that last as long as any temporary, though
/// no reference is bound to them.
void InstanceFacts::addUnboundTemporaries(const Expr *Parent) {
  const auto *Comma = dyn_cast<BinaryOperator>(Parent);
  const auto *Cast = dyn_cast<CastExpr>(Parent);
  for (const Stmt *Child : Parent->children()) {
    const auto *E = dyn_cast_or_null<Expr>(Child);
    std::optional<TokenRange> Tokens = E ? Source.tokensOf(E) : std::nullopt;
    if (Tokens && isa<CXXStdInitializerListExpr>(E->IgnoreImplicit()))
      Operands[*Tokens].IsConsumedList =
          isa<CallExpr, CXXConstructExpr>(Parent) && !Sites.contains(Parent) &&
          (Parent->getType()->isArithmeticType() ||
           Parent->getType()->isVoidType() ||
           Parent->getType().isDestructedType()) &&
          Parent->isPRValue();
    if (!Tokens || !E->isPRValue() || !E->getType().isDestructedType())
      continue;
    OperandFacts &Facts = Operands[*Tokens];
    if ((Cast && Cast->getCastKind() == CK_ToVoid) ||
        (Comma && Comma->isCommaOp() && Comma->getLHS() == E)) {
      Facts.IsTemporary = true;
      Facts.IsValue = false;
    } else if (isa<CallExpr, CXXConstructExpr>(Parent) &&
               !Sites.contains(Parent) && !diesUnnoticed(E->getType())) {
      Facts.IsDestroyedByCaller = true;
    }
  }
}

static bool hasExplicitConstructor(const CXXRecordDecl *Record) {
  return Record && llvm::any_of(Record->decls(), [](const Decl *Member) {
           const auto *Constructor =
               dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
           return Constructor && Constructor->isExplicit();
         });
}

void InstanceFacts::addObject(ObjectFacts &Facts, QualType Type, bool Escapes,
                              AddressTracker &Tracker) const {
  const ASTContext &Context = Instance->getASTContext();
  if (Type->isPlaceholderType() || Type->isIncompleteType() ||
      Type->isDependentType() || !Type->isConstantSizeType() ||
      !Type->isObjectType())
    return;
  Facts.Bytes = std::max<unsigned>(
      Facts.Bytes, Context.getTypeSizeInChars(Type).getQuantity());
  Facts.Alignment = std::max<unsigned>(
      Facts.Alignment, Context.getTypeAlignInChars(Type).getQuantity());
  bool IsTrivial = Type.getUnqualifiedType().isTriviallyCopyableType(Context);
  Facts.IsNonTrivial |= !IsTrivial;
  Facts.IsQualified |= Type.hasQualifiers();
  Facts.IsAlwaysScalar &= Type->isScalarType();
  Facts.NeedsDestructor |= Type.isDestructedType() != QualType::DK_none;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  Facts.IsMovable &=
      IsTrivial && Record && Record->hasSimpleCopyConstructor() &&
      !Record->hasUserDeclaredMoveOperation() && !Type.isVolatileQualified() &&
      !Tracker.keepsOwnAddress(Type);
  // The library's classes keep their address, but know how to move.
  Facts.MovesUnnoticed &=
      movesUnnoticed(Type) &&
      (Type.isDestructedType() || !Tracker.keepsOwnAddress(Type));
  Facts.HasExplicitConstructor |= hasExplicitConstructor(Record);
  Escapes |= Type->isArrayType() || Type.isVolatileQualified() ||
             Tracker.keepsOwnAddress(Type);
  Facts.Escapes |= Escapes || !IsTrivial;

  // Other files may bring classes whose members keep their address.
  ir::Savable Saving = ir::Savable::IfTrivial;
  if (Escapes && !Type->isRecordType())
    Saving = ir::Savable::Never;
  else if ((Escapes && IsTrivial) || Input.Layout.isSharedWithOtherFiles())
    Saving = ir::Savable::IfScalar;
  Facts.Saving = std::max(Facts.Saving, Saving);
}

static void
findExtended(const Stmt *S, const VarDecl *Var,
             SmallVectorImpl<const MaterializeTemporaryExpr *> &Out) {
  if (!S)
    return;
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
      Temporary && Temporary->getExtendingDecl() == Var)
    Out.push_back(Temporary);
  for (const Stmt *Child : S->children())
    findExtended(Child, Var, Out);
}

/// The library's get() has no effects, and gives a reference.
static bool hasOddParts(const DecompositionDecl *Whole) {
  const CXXRecordDecl *Class =
      Whole->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Whole->getType()->isArrayType() ||
         llvm::any_of(Whole->bindings(), [&](const BindingDecl *Binding) {
           if (!Binding->getHoldingVar())
             return !Binding->getBinding() ||
                    Binding->getBinding()->refersToBitField();
           return !Class->getASTContext().getSourceManager().isInSystemHeader(
                      Class->getLocation()) ||
                  !llvm::is_contained({"pair", "tuple", "array"},
                                      Class->getName());
         });
}

void InstanceFacts::addVariable(const VarDecl *Var, ObjectFacts &Facts,
                                AddressTracker &Tracker) {
  const ASTContext &Context = Var->getASTContext();
  QualType Type = Var->getType();
  const Expr *Init = isa<ParmVarDecl>(Var) ? nullptr : Var->getInit();
  SmallVector<const MaterializeTemporaryExpr *> Extended;
  findExtended(Init, Var, Extended);
  const Expr *Bound = Init;
  while (Bound && !isa<MaterializeTemporaryExpr>(Bound))
    Bound = implicitOperand(Bound);
  bool Owns = Type->isReferenceType() && Extended.size() == 1 &&
              Bound == Extended.front() &&
              Context.hasSameUnqualifiedType(Bound->getType(),
                                             Type.getNonReferenceType());
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Var))
    Owns = Parameter->getFunctionScopeIndex() < Copied.size() &&
           Copied[Parameter->getFunctionScopeIndex()];
  if (!Owns)
    for (const MaterializeTemporaryExpr *Temporary : Extended) {
      Facts.ExtendsOtherTemporary = Facts.Escapes = true;
      Facts.NeedsDestructor |=
          Temporary->getType().isDestructedType() != QualType::DK_none;
    }

  Declarations[Var->getLocation()] = Var;
  if (const auto *Whole = dyn_cast<DecompositionDecl>(Var))
    Facts.HasOddParts |= hasOddParts(Whole);
  Facts.MayBeResult |= Var->isNRVOVariable();
  Facts.IsReference |= Type->isReferenceType();
  Facts.OwnsTemporary |= Owns;
  if (Type->isReferenceType() && !Owns) {
    Facts.RefersElsewhere = true;
    Facts.Alignment = std::max<unsigned>(Facts.Alignment, sizeof(void *));
    Facts.Bytes = std::max<unsigned>(Facts.Bytes, sizeof(void *));
    return;
  }

  bool Escapes = false;
  for (const Expr *Reference : Tracker.references(Var)) {
    AddressUse Use = Tracker.follow(Reference);
    Escapes |= Use.Escapes;
    Uses[Reference->getExprLoc()] |= Use;
    Facts.IsEverUsed |= !Tracker.isDiscarded(Reference);
    Facts.IsOnlyLoaded &= Tracker.isLoaded(Reference);
  }
  addObject(Facts, Type.getNonReferenceType(), Escapes, Tracker);
}

void InstanceFacts::addOperand(const Expr *E, TokenRange Tokens,
                               AddressTracker &Tracker) {
  const ASTContext &Context = Instance->getASTContext();
  const Expr *Written = E;
  const MaterializeTemporaryExpr *Temporary = nullptr;
  bool IsConverted = false, IsArrow = false, IsCopied = false,
       IsConvertedLater = false, HasInnerObject = false;
  for (const Expr *Inner; (Inner = implicitOperand(Written)); Written = Inner) {
    const auto *Construct = dyn_cast<CXXConstructExpr>(Written);
    const auto *Made = dyn_cast<MaterializeTemporaryExpr>(Written);
    // An elided copy's source is no object of its own.
    if (Made && !Temporary && !IsCopied) {
      Temporary = Made;
      IsConvertedLater = IsConverted;
    } else if (Made && !IsCopied &&
               (Made->getType().isDestructedType() ||
                Tracker.follow(Made).Escapes)) {
      HasInnerObject = true;
    }
    IsCopied |= Construct && Construct->isElidable();
    IsArrow |= isa<CXXOperatorCallExpr>(Written);
    IsConverted |=
        isa<CXXMemberCallExpr, CXXStdInitializerListExpr>(Written) ||
        (Construct && !Construct->getConstructor()->isCopyOrMoveConstructor());
  }

  if (Calls.contains(Tokens) &&
      isa<CallExpr, BinaryOperator, UnaryOperator>(Written) &&
      !Sites.contains(Written) &&
      !(isa<CallExpr>(Written) &&
        differOnlyIn(Forwarded, Instance,
                     cast<CallExpr>(Written)->getDirectCallee())))
    Refuse(Written->getExprLoc(),
           "this call is recursive in only some instantiations",
           "give the other function a different name");

  if (auto It = Calls.find(Tokens);
      It != Calls.end() && Sites.contains(Written)) {
    It->second.IsVoid &= Written->getType()->isVoidType();
    if (Written->isPRValue())
      addObject(It->second.Result, Written->getType(), false, Tracker);
  }

  OperandFacts &Facts = Operands[Tokens];
  Facts.IsOverloadedArrow |= IsArrow;
  Facts.IsOverloadedOperator |= isa<CXXOperatorCallExpr>(Written);
  Facts.HasResultType &= Context.hasSameUnqualifiedType(
      Written->getType(), Instance->getReturnType());
  Facts.IsDestroyedByCaller |= HasInnerObject;
  if (IsConvertedLater)
    Facts.ConvertedType = E->isGLValue()
                              ? Context.getLValueReferenceType(E->getType())
                              : E->getType();
  Facts.Type = E->getType();
  if (Temporary && Temporary->getStorageDuration() == SD_FullExpression) {
    Facts.IsTemporary = true;
    Facts.Type = Temporary->getType();
    Facts.IsConverted |=
        !Context.hasSameUnqualifiedType(Facts.Type, Written->getType());
    addObject(Facts.Object, Facts.Type, Tracker.follow(Temporary).Escapes,
              Tracker);
    return;
  }
  Facts.IsConverted |= IsConverted;
  if (E->isGLValue() && !Temporary) {
    Facts.IsPlace = true;
    return;
  }
  Facts.IsValue = true;
  addObject(Facts.Object, Facts.Type, false, Tracker);
}

static ObjectFacts unknownObject() {
  return {.Escapes = true,
          .IsAlwaysScalar = false,
          .IsMovable = false,
          .MovesUnnoticed = false,
          .IsOnlyLoaded = false,
          .Saving = ir::Savable::Never};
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
  for (auto It = Calls.lower_bound({Tokens.First, 0});
       It != Calls.end() && It->first.First <= Tokens.Last; ++It)
    if (Tokens.contains(It->first))
      return true;
  return false;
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
  for (auto It = Operands.lower_bound({Tokens.First, 0});
       It != Operands.end() && It->first.First <= Tokens.Last; ++It)
    if (Tokens.contains(It->first) && Matches(It->second) &&
        !isInLambda(It->first, Tokens))
      Found.push_back(It->first);
  return Found;
}

} // namespace unrecurse
