// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes variables, by what the loop may do with one of each type.

#include "VariableMaker.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace unrecurse {

/// Whether `T x = {}; x = e;` does the same as `T x = e;`.
bool VariableMaker::isAssignable(QualType Type) const {
  if (Type.hasQualifiers() || Type->isReferenceType() || Type->isArrayType() ||
      kindOf(Type) == ir::TypeKind::Dependent)
    return false;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record)
    return true;
  Record = Record->getDefinition();
  if (!Record || !Record->isAggregate() || !Record->isTriviallyCopyable() ||
      Record->hasInClassInitializer() || Record->getNumBases() != 0 ||
      Record->hasUserDeclaredConstructor())
    return false;
  return llvm::none_of(Record->decls(),
                       [](const Decl *Member) {
                         const FunctionDecl *Method = Member->getAsFunction();
                         return Method && !Method->isImplicit() &&
                                Method->getOverloadedOperator() == OO_Equal;
                       }) &&
         llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
           return isAssignable(Context.getBaseElementType(Field->getType()));
         });
}

ObjectFacts VariableMaker::describeType(QualType Type) const {
  if (Type->isReferenceType() || Type->isDependentType() ||
      Type->isIncompleteType())
    return {.IsAlwaysScalar = false,
            .IsMovable = false,
            .IsReference = !Type->isPointerType(),
            .Bytes = sizeof(void *),
            .Alignment = sizeof(void *)};
  return {.NeedsDestructor = Type.isDestructedType() != QualType::DK_none,
          .IsAlwaysScalar = Type->isScalarType(),
          .IsMovable = false,
          .NeedsBraces = needsBraces(Type),
          .Bytes = unsigned(Context.getTypeSizeInChars(Type).getQuantity()),
          .Alignment =
              unsigned(Context.getTypeAlignInChars(Type).getQuantity())};
}

void VariableMaker::apply(const ObjectFacts &Object, ir::Variable &To) const {
  To.Ty.Bytes = Object.Bytes;
  To.IsMovable = Object.IsMovable && Object.Bytes != 0;
  To.Ty.Alignment = Object.Alignment;
  To.Escapes = Object.Escapes;
  To.NeedsDestructor = Object.NeedsDestructor;
  To.NeedsBraces = Object.NeedsBraces;
  // Records that several functions share have one size, whatever the
  // instantiation.
  To.Saving = Layout.callsBySignature() ? ir::Savable::Never : Object.Saving;
  if (Layout.callsBySignature() && Object.Bytes == 0)
    To.Ty.Bytes = To.Ty.Alignment = sizeof(void *);
  To.IsSeenPinned =
      Object.IsNonTrivial || Object.Saving == ir::Savable::Never ||
      (Object.Saving == ir::Savable::IfScalar && !Object.IsAlwaysScalar);
}

/// Where every instantiation was seen, a variable of dependent type gets one
/// home that suits them all. An assertion stops a later one that it would not.
void VariableMaker::settle(ir::Variable &Var, const ObjectFacts &Object,
                           QualType Type, bool CanAssign) {
  Var.Ty.Number = numberOf(Type);
  // A record of a size that is spelled out needs room for a wider alias.
  // Deduction hides the alias that a type came from.
  const auto *Alias = Type->getAs<TypedefType>();
  bool IsDeduced =
      Type->getAs<SubstTemplateTypeParmType>() || Type->getContainedAutoType();
  if (Type->isArithmeticType() && Layout.callsBySignature() &&
      ((Alias && Input.Configs.mayBeReplaced(Alias->getDecl(), Pattern)) ||
       (IsDeduced && Var.Escapes &&
        (Layout.isSplit() || Layout.cycle().IsByInstance)))) {
    Var.Ty.Alignment = std::max<unsigned>(Var.Ty.Alignment, sizeof(long long));
    Var.Ty.Bytes = std::max(Var.Ty.Bytes, Var.Ty.Alignment);
  }
  if (Var.Ty.Kind != ir::TypeKind::Dependent ||
      Layout.isSharedWithOtherFiles() || Object.IsReference ||
      Object.Bytes == 0)
    return;
  Var.MayBeReference = false;
  Var.IsMovable = false;
  Var.Ty.Kind =
      Object.IsAlwaysScalar ? ir::TypeKind::OtherScalar : ir::TypeKind::Class;
  Var.NeedsDestructor |= Object.IsNonTrivial;
  if (!Object.IsNonTrivial)
    Var.Assumed =
        Object.IsAlwaysScalar ? ir::Savable::IfScalar : ir::Savable::IfTrivial;
  if (Object.IsAlwaysScalar && CanAssign && !Object.IsQualified &&
      !Type.hasQualifiers())
    Var.AssignablePrefix = Var.Ty.Prefix;
}

/// The object that a parameter is, or refers to, during a call.
ir::Variable *VariableMaker::temporaryFor(const CallSite &Site, unsigned Index,
                                          ObjectFacts Object) {
  const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
  QualType Type = Parameter->getType();
  std::string Hint = Parameter->getName().str() + "_value";
  Object.Escapes = true;
  Object.Saving = ir::Savable::Never;
  if (Layout.callsBySignature())
    return addIntermediate(Hint, Type.getNonReferenceType(),
                           Types.print(Type.getNonReferenceType()), Object);

  ir::Variable *Var = Sig.Parameters[Index];
  const ir::Expr *Spelling = F->typeOf(Var);
  if (Type->isReferenceType()) {
    Spelling = Types.referentOf(Spelling);
  } else {
    Object = Facts.variable(Pattern->getParamDecl(Index));
    Object.Saving = Var->Saving;
  }
  return addIntermediate(Hint, Type.getNonReferenceType(), Spelling, Object);
}

/// Whether anything in a parameter's written type means something else, or
/// nothing, inside the body.
static bool isSpelledDifferentlyInside(const ParmVarDecl *Parameter,
                                       const ir::Variable &Made) {
  bool NamesSomethingLocal =
      ir::anyAccess(Made.Ty.Prefix, [](const ir::Access &) { return true; });
  const AutoType *Auto = Parameter->getType()->getContainedAutoType();
  return NamesSomethingLocal || Made.CannotHoist || Made.Ty.Suffix || Auto ||
         Parameter->hasAttrs() ||
         Parameter->getOriginalType() != Parameter->getType();
}

ir::Variable *VariableMaker::declare(const VarDecl *Var,
                                     const Declarator &Parts,
                                     const ir::Expr *Init) {
  ObjectFacts Object = Facts.variable(Var);
  QualType Type = Var->getType();
  const auto *Parameter =
      isOwnParameter(Var) ? cast<ParmVarDecl>(Var) : nullptr;
  if ((Object.OwnsTemporary && Object.RefersElsewhere) ||
      (Object.IsReference && !Type->isReferenceType()))
    Refuse(Var->getLocation(),
           "'" + Var->getName() +
               "' is an object in some instantiations and a "
               "reference in others",
           "declare it as an object");

  ir::Variable Made = {.Name = Var->getName().str()};
  apply(Object, Made);
  if (Layout.isSharedWithOtherFiles() && !Type->isReferenceType() &&
      !Type.isConstQualified() && Names.GivenToUnknownCode.contains(Var)) {
    Made.Escapes = true;
    Made.Saving = ir::Savable::Never;
  }
  Types.spellType(Made, Var, Parts, Init);
  bool HasAuto = false;
  for (unsigned Token = Parts.Specifiers.First; Token != Parts.Name; ++Token)
    HasAuto |= Source[Token].is(tok::kw_auto);
  bool IsRespelled =
      Parameter && (HasAuto || isSpelledDifferentlyInside(Parameter, Made));
  if (IsRespelled) {
    Made.Ty = {.Prefix = Types.typeOf(F->text(Var->getName())),
               .Bytes = Object.Bytes};
    Made.CannotHoist.reset();
  }
  if (Object.OwnsTemporary) {
    Type = Type.getNonReferenceType();
    Made.Ty.Prefix = Types.referentOf(
        Made.Ty.Suffix
            ? F->join({Made.Ty.Prefix, std::exchange(Made.Ty.Suffix, nullptr)})
            : Made.Ty.Prefix);
  }
  // A scalar has a destructor if it is a class in another configuration.
  Made.Ty.Kind =
      Object.NeedsDestructor && Type->isScalarType() && !Type->isDependentType()
          ? ir::TypeKind::Class
          : kindOf(Type);
  Made.MayBeReference = Type->isRValueReferenceType();

  bool IsOnlyLoaded = Object.IsOnlyLoaded && !Names.InType.contains(Var);
  if (Parts.Style != ir::InitStyle::Direct && !Object.OwnsTemporary) {
    if (isAssignable(Type))
      Made.AssignablePrefix = Made.Ty.Prefix;
    else if (IsOnlyLoaded && !HasAuto && !IsRespelled &&
             !Type.isVolatileQualified() &&
             isAssignable(Type.getUnqualifiedType()))
      Made.AssignablePrefix = Types.withoutConst(Var, Parts);
  }
  Object.IsReference = false;
  settle(Made, Object, Type,
         Parts.Style != ir::InitStyle::Direct && !Object.OwnsTemporary);
  // No other expression has a lambda's type.
  if (HasAuto && !Parameter && !Type->isReferenceType() &&
      Parts.Style == ir::InitStyle::Copy && Var->getInit() &&
      isa<LambdaExpr>(asWritten(Var->getInit())) && !Var->isConstexpr()) {
    Made.MadeBy = Texts.plain(Var->getInit());
    Made.Ty.Prefix = F->text(Type.isConstQualified() ? "const " : "");
    Made.Ty.Kind = ir::TypeKind::Class;
    Made.NeedsDestructor |= Object.IsNonTrivial;
    Made.AssignablePrefix = nullptr;
    Made.Assumed.reset();
    Made.CannotHoist.reset();
  }
  noteObstacles(Made, Var, Object);
  keepConstantUses(Made, Var);
  Types.guardType(Made, Type);

  if (!Parameter) {
    TokenRange Own = {Parts.First, Parts.Last};
    SmallVector<Hole, 1> Holes;
    if (Parts.DefinedType)
      Holes.push_back(*Parts.DefinedType);
    Made.Declarator =
        Parts.Specifiers.Last + 1 == Parts.First && !Parts.DefinedType
            ? Texts.text({Parts.Specifiers.First, Parts.Last})
            : F->text({"", " ", ""},
                      {Texts.text(Parts.Specifiers, Holes), Texts.text(Own)});
  }
  return B.enterScope(F->addVariable(std::move(Made)), Var);
}

ir::Variable *VariableMaker::declareAlone(const VarDecl *Var,
                                          const ir::Expr *Init) {
  Declarator Parts = Types.splitDeclaration(Var, Var);
  Parts.Style = ir::InitStyle::Copy;
  return declare(Var, Parts, Init);
}

void VariableMaker::noteObstacles(ir::Variable &Made, const VarDecl *Var,
                                  const ObjectFacts &Object) const {
  std::string Quoted = "'" + Made.Name + "'";
  if (auto It = Names.InDecltype.find(Var); It != Names.InDecltype.end())
    Made.CannotBind = obstacle(It->second,
                               "'decltype' is applied to " + Quoted +
                                   ", which the loop must reach by reference",
                               "write the type out here");
  if (auto It = Names.InType.find(Var);
      It != Names.InType.end() && !isa<ParmVarDecl>(Var) &&
      Var->mightBeUsableInConstantExpressions(Context) &&
      (Var->isUsableInConstantExpressions(Context) ||
       (Var->getInit() && Var->getInit()->isValueDependent())))
    Made.CannotHoist = obstacle(It->second,
                                "the constant " + Quoted +
                                    " shares its name with something "
                                    "else in the function",
                                "rename it");
  if (Object.ExtendsOtherTemporary)
    Made.CannotHoist = obstacle(
        Var->getLocation(), Quoted + " keeps a temporary of another type alive",
        "give the temporary a variable of its own");
  if (Made.MadeBy && B.CompiledIf && Pattern->isDependentContext())
    Made.CannotHoist = obstacle(
        Var->getLocation(),
        "the lambda " + Quoted +
            " is declared under 'if constexpr', and outlives a recursive call",
        "declare it before the 'if constexpr'");
}

/// A constant expression may use an object for its type, as in `array.size()`,
/// but not the reference that a step binds to its name.
void VariableMaker::keepConstantUses(ir::Variable &Made, const VarDecl *Var) {
  const VarDecl *Seen = Facts.instanceOf(Var);
  QualType Type = Seen->getType();
  if (Type->isReferenceType() && !Facts.variable(Var).OwnsTemporary)
    return;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  for (unsigned Token : Names.InConstant.lookup(Var))
    if (Class && Class->isAggregate() && Class->isTrivial() &&
        !Seen->mightBeUsableInConstantExpressions(Context) &&
        Source[Token + 1].is(tok::period))
      Source.substitute(
          Token, F->text({"", "()"},
                         F->primitive(Primitive::Decayed,
                                      F->text("decltype(" + Made.Name + ")"))));
    else
      Made.CannotBind =
          obstacle(Source[Token].getLocation(),
                   "a constant expression uses '" + Made.Name +
                       "', which the loop must reach by reference",
                   "use its type here instead");
}

ir::Variable *VariableMaker::addIntermediate(StringRef Hint, QualType Type,
                                             const ir::Expr *Spelling,
                                             const ObjectFacts &Object) {
  ir::Variable Made = {.Kind = Role::Intermediate,
                       .Hint = Hint.str(),
                       .Ty = {kindOf(Type), Spelling}};
  apply(Object, Made);
  if (isAssignable(Type))
    Made.AssignablePrefix = Spelling;
  settle(Made, Object, Type);
  Types.guardType(Made, Type);
  Types.checkSpellable(Made);
  return F->addVariable(std::move(Made));
}

ir::Variable *VariableMaker::addReference(StringRef Hint, const Expr *E) {
  ir::Variable *Var = addIntermediate(
      Hint, Context.getLValueReferenceType(Context.IntTy),
      Types.typeOf(Types.unevaluated(E), /*Parenthesized=*/true),
      {.Bytes = sizeof(void *)});
  Var->MayBeReference = E->isTypeDependent() || asWritten(E)->isXValue();
  return Var;
}

void VariableMaker::restorePack() {
  if (Sig.PackValues)
    B.evaluate(F->withEffects(
        F->primitive(Primitive::Unpack,
                     {F->use(Sig.PackValues),
                      F->text(Pattern->parameters().back()->getName())})));
}

ir::Variable *VariableMaker::addResult(QualType Type, const ir::Expr *Spelled,
                                       const ObjectFacts &Object) {
  ir::TypeKind Kind = kindOf(Type);
  ir::Variable *Var = F->addVariable(
      {.Kind = Role::Result,
       .Hint = "result",
       .Ty = {Kind, Spelled, nullptr,
              Type->isIntegerType()
                  ? Object.Bytes
                  : std::max<unsigned>(Object.Bytes, sizeof(void *))},
       .AssignablePrefix = isAssignable(Type) ? Spelled : nullptr,
       .MayBeReference =
           Type->isRValueReferenceType() || Kind == ir::TypeKind::Dependent});
  settle(*Var, Object, Type);
  if (Var->Ty.Kind == ir::TypeKind::Dependent)
    Var->Assumed = ir::Savable::IfTrivial;
  return Var;
}

const ir::Expr *VariableMaker::buildAt(const ir::Expr *Place,
                                       const ir::Expr *Type,
                                       const ir::Expr *Value,
                                       bool NeedsBraces) {
  return NeedsBraces
             ? F->primitive(Primitive::BuildBraced, {Place, Type, Value})
             : F->text({"::new (", ") ", "(", ")"}, {Place, Type, Value});
}

void VariableMaker::deliver(ir::Variable *To, const ir::Expr *Value,
                            bool IsList) {
  Value = Texts.asArgument(Value);
  if (To != Sig.Out)
    return B.define(To, Value,
                    IsList ? ir::InitStyle::CopyList : ir::InitStyle::Copy);
  const ir::Expr *Place = F->primitive(Primitive::PlaceAt, F->use(Sig.Out));
  const ir::Expr *Text =
      IsList ? F->text({"::new (", ") ", "", ";"}, {Place, Sig.OutType, Value})
             : F->text({"", ";"}, buildAt(Place, Sig.OutType, Value,
                                          Facts.result().NeedsBraces));
  // Leaving the loop destroys what is pinned, in the order that returns would.
  if (F->ReturnsDirectly)
    Text = F->text({"if (!", ") return ", ";\n", ""},
                   {F->use(Sig.Out), Value, Text});
  B.verbatim(F->withEffects(Text));
}

/// An object is built in place as by `T(value)`, which may pick an explicit
/// constructor where the user's `T x = value` would not. A return never does.
const ir::Expr *VariableMaker::asInitializer(const ir::Expr *Value,
                                             const Expr *E, ir::Variable *To) {
  OperandFacts Operand = factsOf(E);
  // The runtime takes any rvalue for a temporary, and binds no reference to it.
  if (Operand.IsExpiring && !Operand.IsTemporary &&
      To->Ty.Kind == ir::TypeKind::Reference && !To->MayBeReference &&
      !To->CannotHoist)
    return F->primitive(Primitive::Forward, {F->typeOf(To), Value});
  if (!Operand.IsConverted || !Operand.Object.HasExplicitConstructor ||
      isList(E) || To->IsMovable || To->Kind == Role::Result ||
      To->Ty.Kind == ir::TypeKind::Reference)
    return Value;
  return F->withEffects(
      F->text({"[&]() -> ", " { return ", "; }()"},
              {To == Sig.Out ? Sig.OutType : F->typeOf(To), Value}));
}

} // namespace unrecurse
