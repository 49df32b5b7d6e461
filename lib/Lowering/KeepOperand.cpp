// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Evaluates an operand that comes before a recursive call, and keeps what is
/// needed of it. Operands that the call cannot change just wait their turn.

#include "ExprLowerer.h"

using namespace clang;

namespace unrecurse {

/// Whether \p E gives the same later, and is no larger to save than its value.
bool ExprLowerer::isStable(const ir::Expr *E) const {
  llvm::SmallPtrSet<const ir::Variable *, 4> Read;
  ir::forEachAccess(E, [&](const ir::Access &A) {
    if (A.Where.Var->Kind != Role::Outer)
      Read.insert(A.Where.Var);
  });
  return ir::isPure(E) && Read.size() <= 1 &&
         llvm::none_of(Read, [&](const ir::Variable *Var) {
           return WrittenHere.contains(Var);
         });
}

/// nvcc fuses a product with the sum that it goes into, even across a call.
static bool isFusedProduct(const Expr *E, const Expr *Parent) {
  const auto *Product = dyn_cast<BinaryOperator>(E->IgnoreParens());
  const auto *Sum = dyn_cast_or_null<BinaryOperator>(Parent);
  return Product && Sum && Product->getOpcode() == BO_Mul &&
         Product->getType()->isRealFloatingType() &&
         (Sum->isAdditiveOp() || Sum->getOpcode() == BO_AddAssign ||
          Sum->getOpcode() == BO_SubAssign);
}

/// Whether \p E is a function, or a member function and its object.
static bool namesCallee(const Expr *E, const Expr *Parent) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Parent);
  if (!Call || isa<CXXOperatorCallExpr>(Call) ||
      asWritten(Call->getCallee()) != E)
    return false;
  E = E->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isa<CXXMethodDecl>(Member->getMemberDecl());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return isa<FunctionDecl>(Name->getDecl());
  return isa<OverloadExpr, DependentScopeDeclRefExpr,
             CXXDependentScopeMemberExpr>(E) ||
         E->hasPlaceholderType(BuiltinType::BoundMember);
}

/// Braces narrow a constant, but not a variable that holds it.
static bool isBracedConstant(const Expr *E, const Expr *Parent,
                             const ASTContext &Context) {
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Parent);
  return (isa_and_nonnull<InitListExpr>(Parent) ||
          (Construct && Construct->isListInitialization())) &&
         !E->isInstantiationDependent() && E->getType()->isArithmeticType() &&
         E->isCXX11ConstantExpr(Context);
}

/// Whether a braced list does more than to store its elements.
static bool runsConstructor(const OperandFacts &List) {
  const CXXRecordDecl *Class =
      List.Type.isNull() || List.IsConverted ? nullptr : classOf(List.Type);
  return Class &&
         !(Class->isAggregate() && Class->hasTrivialDefaultConstructor());
}

const ir::Expr *ExprLowerer::keep(const Expr *E, const Expr *Parent) {
  OperandFacts Operand = factsOf(E);
  if (QualType Type = Operand.ConvertedType; !Type.isNull()) {
    if (Pattern->isDependentContext() ||
        !(Type->isScalarType() || Type.isTriviallyCopyableType(Context)))
      Refuse(E->getExprLoc(),
             "this operand is converted before a recursive call",
             "write the conversion out");
    const ir::Expr *Value = F->text({"static_cast<", ">(", ")"},
                                    {Types.print(Type), lowerValue(E)});
    return store(Vars.addIntermediate("operand", Type), Value);
  }
  if (isPendingTemporary(E))
    return materialize(E);
  const Expr *Written = asWritten(E);
  // AddressTracker counts on an address being taken after the call.
  bool IsAddress = operatorOf(Written->IgnoreParens()).isPrefix(OO_Amp) &&
                   !factsOf(Written->IgnoreParens()).IsOverloadedOperator &&
                   !Operand.IsConverted;
  const auto *Construct = dyn_cast<CXXConstructExpr>(Written);
  if (namesCallee(Written, Parent) || isFusedProduct(E, Parent) ||
      (isa<InitListExpr>(Written) && !runsConstructor(Operand)) ||
      isa<DesignatedInitExpr>(Written) || IsAddress)
    return keepEach(Written);
  if (isa<InitListExpr>(Written) ||
      (Construct && !isa<CXXTemporaryObjectExpr>(Construct)))
    Operand.IsConverted = true;

  if (Operand.IsOverloadedArrow) {
    const ir::Expr *Pointer = F->primitive(Primitive::Arrow, lowerValue(E));
    const ir::Expr *Type = F->primitive(Primitive::Arrow, Types.unevaluated(E));
    return store(Vars.addIntermediate("object", Context.VoidPtrTy,
                                      Types.typeOf(Type),
                                      {.Bytes = sizeof(void *)}),
                 Pointer);
  }
  if (Operand.IsArray ||
      (Written->getType()->isArrayType() && Written->isGLValue()))
    return keepPlace(Written);
  bool IsOperator =
      isa_and_nonnull<BinaryOperator, CXXOperatorCallExpr>(Parent);
  if (Written->isTypeDependent() && !Operand.IsConverted &&
      ((IsOperator && Layout.isSharedWithOtherFiles()) ||
       (Operand.IsPlace && (Operand.IsValue || Operand.IsTemporary))))
    return keepEither(E, Parent, Operand);
  // In an instantiation, what a template's reference names is a place too.
  const auto *Name = dyn_cast<DeclRefExpr>(Written->IgnoreParens());
  if (Operand.IsPlace && !Operand.IsConverted &&
      !(Operand.IsValue && Name && Name->getDecl()->isTemplateParameter()))
    return keepPlace(Written);
  return keepValue(E, Parent, Operand);
}

/// Keeps the operands of \p E, and leaves its own operation for later.
const ir::Expr *ExprLowerer::keepEach(const Expr *E) {
  Replaced Children;
  for (const Expr *Operand :
       operandsInOrder(E).value_or(SmallVector<const Expr *>()))
    Children[Operand] = isa<ParenExpr>(E) ? keepEach(asWritten(Operand))
                                          : asOperandOf(E, keep(Operand, E));
  return Texts.build(E, Children);
}

/// Keeps which object \p E names, but not its value.
const ir::Expr *ExprLowerer::keepPlace(const Expr *E) {
  if (isa<DeclRefExpr, StringLiteral, PredefinedExpr,
          DependentScopeDeclRefExpr>(E) &&
      !Input.Configs.isInVaryingMacro(E->getExprLoc()))
    return Texts.plain(E);
  if (const auto *Parentheses = dyn_cast<ParenExpr>(E)) {
    const Expr *Inner = Parentheses->getSubExpr();
    return Texts.build(
        E, {{Inner, isPendingTemporary(Inner) ? materialize(Inner)
                                              : keepPlace(asWritten(Inner))}});
  }
  if (!factsOf(E).IsOverloadedOperator &&
      (isa<MemberExpr, CXXDependentScopeMemberExpr, ArraySubscriptExpr>(E) ||
       operatorOf(E).isPrefix(OO_Star)))
    return keepEach(E);
  assert(!E->refersToBitField() && "only an assignment takes one, and last");
  ir::Variable *Var = Vars.addReference("operand", E);
  store(Var, lowerValue(E));
  return F->use(Var, /*AsRvalue=*/true);
}

const ir::Expr *ExprLowerer::keepValue(const Expr *E, const Expr *Parent,
                                       const OperandFacts &Operand) {
  if (!needsSplit(E) && !Operand.IsConverted && !Operand.Object.IsNonTrivial)
    if (const ir::Expr *Later = Texts.plain(E);
        isStable(Later) || isBracedConstant(E, Parent, Context) ||
        (E->getType()->isPointerType() && isa<IntegerLiteral>(asWritten(E))))
      return Later;
  if (Operand.Object.IsNonTrivial && Operand.IsValue &&
      !Operand.Object.MovesUnnoticed)
    Refuse(E->getExprLoc(),
           "this argument is passed by value before a recursive call, and "
           "would take one more move, with effects",
           "give the call's result a variable of its own first");
  // In `f(a) + f(b) + ...`, each partial sum's type is spelt by that of the one
  // before it. To repeat all of its text would be quadratic.
  if (isLongArithmetic(E) && !Operand.IsConverted) {
    const ir::Expr *Value = lowerValue(E);
    ir::Variable *Var = addHolder("operand", E, Operand);
    Types.LongOperand = {E, tokensOf(E), Var};
    return store(Var, Vars.asInitializer(Value, E, Var), E);
  }
  ir::Variable *Var = addHolder("operand", E, Operand, Parent);
  const ir::Expr *Value = lowerValue(E);
  // An intermediate is never assigned again, so it needs no copy.
  if (const ir::Variable *Held = ir::asVariable(Value);
      Held && Held->Kind == Role::Intermediate &&
      Held->Ty.Kind != ir::TypeKind::Reference && !Operand.IsConverted)
    return Value;
  return store(Var, Vars.asInitializer(Value, E, Var), E);
}

bool ExprLowerer::isLongArithmetic(const Expr *E) const {
  constexpr unsigned MaxShortTokens = 100;
  const auto *Binary = dyn_cast<BinaryOperator>(asWritten(E)->IgnoreParens());
  return Binary && Binary->isPRValue() && !Binary->isInstantiationDependent() &&
         Binary->getType()->isBuiltinType() && needsSplit(E) &&
         tokensOf(E).Last - tokensOf(E).First > MaxShortTokens;
}

/// For a template, where a scalar is read at once but an object is referred to.
const ir::Expr *ExprLowerer::keepEither(const Expr *E, const Expr *Parent,
                                        const OperandFacts &Operand) {
  const Expr *Root = asWritten(E)->IgnoreParens();
  for (const CXXDependentScopeMemberExpr *Member;
       (Member = dyn_cast<CXXDependentScopeMemberExpr>(Root)) &&
       !Member->isArrow() && !Member->isImplicitAccess();)
    Root = Member->getBase()->IgnoreParens();
  const auto *Name = dyn_cast<DeclRefExpr>(Root);
  const ir::Variable *Var =
      Name ? B.Variables.lookup(Name->getDecl()) : nullptr;
  // No call can reach a scalar whose address is never taken.
  if (Var && Var->Ty.Kind != ir::TypeKind::Reference &&
      Var->Saving != ir::Savable::Never && !WrittenHere.contains(Var) &&
      (Root == asWritten(E) || !Var->Escapes))
    return Texts.plain(E);

  if (Operand.Object.IsNonTrivial && Operand.IsValue)
    return keepValue(E, Parent, Operand);
  ObjectFacts Object = Operand.Object;
  Object.IsReference = true;
  Object.Bytes =
      std::max<unsigned>(Object.Bytes, Operand.IsPlace ? sizeof(void *) : 0);
  const ir::Expr *Type = Types.promotedTypeOf(E, Parent);
  if (!Type)
    Type = F->primitive(
        Primitive::ValueOrReference,
        Types.typeOf(Types.unevaluated(E), /*Parenthesized=*/true));
  ir::Variable *Held =
      Vars.addIntermediate("operand", Context.DependentTy, Type, Object);
  Held->MayBeReference = true;
  return store(Held, lowerValue(E));
}

/// A variable for the value of \p E, as its context converts it.
ir::Variable *ExprLowerer::addHolder(StringRef Hint, const Expr *E,
                                     const OperandFacts &Operand,
                                     const Expr *Parent) {
  if (!Operand.IsConverted && !isList(E)) {
    QualType Type = typeAsWritten(E).getUnqualifiedType();
    if (Type->isArrayType() || Type->isFunctionType())
      Type = Context.getDecayedType(Type);
    const ir::Expr *Spelled = Types.valueTypeOf(E, Parent);
    // It picks other overloads.
    if (Operand.IsTemporary && Type->isRecordType() &&
        typeAsWritten(E).isConstQualified()) {
      Type.addConst();
      Spelled = F->text({"const ", ""}, Spelled);
    }
    return Vars.addIntermediate(Hint, Type, Spelled, Operand.Object);
  }
  if (Pattern->isDependentContext() && E->getType() != Operand.Type)
    Refuse(E->getExprLoc(),
           "in a template, this operand is converted before a recursive call",
           "write the conversion out");
  if (Operand.Type->isArrayType() ||
      isa<CXXStdInitializerListExpr>(E->IgnoreImplicit()))
    Refuse(E->getExprLoc(),
           "this braced list is in use during a recursive call",
           "give the call's result a variable of its own first");
  const TagDecl *Class = Operand.Type->getAsTagDecl();
  if ((Operand.IsPlace && !Operand.IsTemporary && !Operand.IsValue) ||
      (Class && Class->getAccess() == AS_private &&
       !Class->getDeclContext()->Encloses(Pattern)))
    Refuse(E->getExprLoc(), "this operand is converted before a recursive call",
           "give the call's result a variable of its own first");
  QualType Type = Operand.Type.getUnqualifiedType();
  return Vars.addIntermediate(Hint, Type, Types.print(Type), Operand.Object);
}

const ir::Expr *ExprLowerer::store(ir::Variable *Var, const ir::Expr *Value,
                                   const Expr *From) {
  B.define(Var, Texts.asArgument(Value),
           From && isList(From) ? ir::InitStyle::CopyList
                                : ir::InitStyle::Copy);
  Temporaries.push_back(Var);
  return F->use(Var, Var->Ty.Kind == ir::TypeKind::Class ||
                         Var->Ty.Kind == ir::TypeKind::Dependent);
}

/// Builds a temporary in a variable, so that it lasts for its full expression.
const ir::Expr *ExprLowerer::materialize(const Expr *E) {
  std::pair<const CallSite *, unsigned> Purpose =
      Pending.extract(tokensOf(E)).mapped();
  auto [Site, Parameter] = Purpose;
  OperandFacts Operand = factsOf(E);
  if (Operand.IsPlace && !(Site && isBuiltByCaller(*Site, Parameter)))
    Refuse(E->getExprLoc(),
           "this operand is a temporary in only some instantiations",
           "give it a variable of its own");
  ir::Variable *Var = Site ? Vars.temporaryFor(*Site, Parameter, Operand.Object)
                           : addHolder("temporary", E, Operand);
  QualType Type = Site                  ? Site->Callee->getParamDecl(Parameter)
                                              ->getType()
                                              .getNonReferenceType()
                  : Operand.IsConverted ? Operand.Type
                                        : asWritten(E)->getType();
  // An arm of a conditional builds the object itself, with no copy.
  lowerInto(E, {Var, Type});
  Temporaries.push_back(Var);
  return F->use(Var, /*AsRvalue=*/true);
}

} // namespace unrecurse
