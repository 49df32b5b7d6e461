// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers parameters, the result and local declarations to variables.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

using Role = ir::Variable::Role;

/// Whether anything in a parameter's written type means something else, or
/// nothing, inside the body.
static bool isSpelledDifferentlyInside(const ParmVarDecl *Parameter,
                                       const ir::Variable &Made) {
  bool NamesSomethingLocal = false;
  ir::forEachAccess(Made.Ty.Prefix,
                    [&](const ir::Access &) { NamesSomethingLocal = true; });
  const AutoType *Auto = Parameter->getType()->getContainedAutoType();
  return NamesSomethingLocal || Made.CannotHoist || Made.Ty.Suffix || Auto ||
         Parameter->hasAttrs() ||
         Parameter->getOriginalType() != Parameter->getType();
}

/// An inner lambda's parameters are as good as locals.
bool Lowerer::isOwnParameter(const ValueDecl *D) const {
  return llvm::is_contained(Pattern->parameters(), D);
}

ir::Variable *Lowerer::declare(const VarDecl *Var, const Declarator &Parts,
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
  if (Input.Layout.isSharedWithOtherFiles() && !Type->isReferenceType() &&
      !Type.isConstQualified() && Names.GivenToUnknownCode.contains(Var)) {
    Made.Escapes = true;
    Made.Saving = ir::Savable::Never;
  }
  spellType(Made, Var, Parts, Init);
  bool HasAuto = false;
  for (unsigned Token = Parts.Specifiers.First; Token != Parts.Name; ++Token)
    HasAuto |= Source[Token].is(tok::kw_auto);
  bool IsRespelled =
      Parameter && (HasAuto || isSpelledDifferentlyInside(Parameter, Made));
  if (IsRespelled) {
    Made.Ty = {.Prefix = typeOf(F->text(Var->getName())),
               .Bytes = Object.Bytes};
    Made.CannotHoist.reset();
  }
  if (Object.OwnsTemporary) {
    Type = Type.getNonReferenceType();
    Made.Ty.Prefix = referentOf(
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
      Made.AssignablePrefix = withoutConst(Var, Parts);
  }
  Object.IsReference = false;
  settle(Made, Object, Type,
         Parts.Style != ir::InitStyle::Direct && !Object.OwnsTemporary);
  // No other expression has a lambda's type.
  if (HasAuto && !Parameter && !Type->isReferenceType() &&
      Parts.Style == ir::InitStyle::Copy && Var->getInit() &&
      isa<LambdaExpr>(asWritten(Var->getInit())) && !Var->isConstexpr()) {
    Made.MadeBy = plain(Var->getInit());
    Made.Ty.Prefix = F->text(Type.isConstQualified() ? "const " : "");
    Made.Ty.Kind = ir::TypeKind::Class;
    Made.NeedsDestructor |= Object.IsNonTrivial;
    Made.AssignablePrefix = nullptr;
    Made.Assumed.reset();
    Made.CannotHoist.reset();
  }
  noteObstacles(Made, Var, Object);
  keepConstantUses(Made, Var);
  guardType(Made, Type);

  if (!Parameter) {
    TokenRange Own = {Parts.First, Parts.Last};
    SmallVector<Hole, 1> Holes;
    if (Parts.DefinedType)
      Holes.push_back(*Parts.DefinedType);
    Made.Declarator = Parts.Specifiers.Last + 1 == Parts.First
                          ? text({Parts.Specifiers.First, Parts.Last}, Holes)
                          : F->text({"", " ", ""},
                                    {text(Parts.Specifiers, Holes), text(Own)});
  }
  enterScope(Variables[Var] = F->addVariable(std::move(Made)));
  return Innermost->Var;
}

void Lowerer::noteObstacles(ir::Variable &Made, const VarDecl *Var,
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
  if (Made.MadeBy && CompiledIf && Pattern->isDependentContext())
    Made.CannotHoist = obstacle(
        Var->getLocation(),
        "the lambda " + Quoted +
            " is declared under 'if constexpr', and outlives a recursive call",
        "declare it before the 'if constexpr'");
}

/// A constant expression may use an object for its type, as in `array.size()`,
/// but not the reference that a step binds to its name.
void Lowerer::keepConstantUses(ir::Variable &Made, const VarDecl *Var) {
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

ir::Variable *Lowerer::addIntermediate(StringRef Hint, QualType Type,
                                       const ir::Expr *Spelling,
                                       const ObjectFacts &Object) {
  ir::Variable Made = {.Kind = Role::Intermediate,
                       .Hint = Hint.str(),
                       .Ty = {kindOf(Type), Spelling}};
  apply(Object, Made);
  if (isAssignable(Type))
    Made.AssignablePrefix = Spelling;
  settle(Made, Object, Type);
  guardType(Made, Type);
  checkSpellable(Made);
  return F->addVariable(std::move(Made));
}

ir::Variable *Lowerer::addReference(StringRef Hint, const Expr *E) {
  ir::Variable *Var =
      addIntermediate(Hint, Context.getLValueReferenceType(Context.IntTy),
                      typeOf(unevaluated(E), /*Parenthesized=*/true),
                      {.Bytes = sizeof(void *)});
  Var->MayBeReference = E->isTypeDependent() || asWritten(E)->isXValue();
  return Var;
}

/// Its members become those of a named variable.
void Lowerer::lowerAnonymousUnion(const VarDecl *Var,
                                  const ir::Expr *TypeName) {
  ObjectFacts Object = Facts.variable(Var);
  Object.Escapes = true;
  Object.Saving = ir::Savable::Never;
  ir::Variable *Union = addIntermediate("", Var->getType(), TypeName, Object);
  Union->Kind = Role::Local;
  Union->Name = freshName("union");
  Union->AssignablePrefix = nullptr;
  for (unsigned Token : Names.UsesOf.lookup(Var))
    Source.substitute(
        Token, F->text({"", "." + Source.spelling(Token)}, F->use(Union)));
  enterScope(Union);
  add(ir::Instruction::define(Union, nullptr, ir::InitStyle::Default));
}

void Lowerer::lowerDeclaration(const DeclStmt *S) {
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
      lowerBindings(
          Whole, [&](Destination To) { lowerFull(Init, To); },
          IsCopied ? unevaluated(Init) : nullptr);
      continue;
    }
    if (const LambdaExpr *Lambda = asInnerLambda(Var->getInit());
        Lambda && Var->getType()->getContainedAutoType()) {
      declareClosure(Var, Lambda);
      continue;
    }
    if (!First)
      First = Var;
    Declarator Parts = splitDeclaration(Var, First);
    Parts.DefinedType = DefinedType;
    lowerVariable(Var, Parts);
  }
  flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
}

void Lowerer::lowerVariable(const VarDecl *Var, const Declarator &Parts) {
  const Expr *Init = Var->getInit();
  if (Parts.Style == ir::InitStyle::Default)
    return add(ir::Instruction::define(declare(Var, Parts, nullptr), nullptr,
                                       Parts.Style));

  // The tokens after the declarator, for an initialiser in brackets.
  unsigned Open = Parts.Last + (Parts.Style == ir::InitStyle::Direct ? 1 : 2);
  std::optional<TokenRange> Brackets;
  if (Parts.Style != ir::InitStyle::Copy)
    Brackets = {Open, Source.closerOf(Open)};

  const ir::Expr *DeducedFrom = nullptr;
  if (Var->getTypeSourceInfo()->getType()->getContainedDeducedType()) {
    auto Inner = Brackets
                     ? Names.Expressions.find({Open + 1, Brackets->Last - 1})
                     : Names.Expressions.end();
    if (!Brackets)
      DeducedFrom = unevaluated(Init);
    else if (Inner != Names.Expressions.end() &&
             Parts.Style == ir::InitStyle::Direct)
      DeducedFrom = unevaluated(Inner->second);
  }
  ir::Variable *Made = declare(Var, Parts, DeducedFrom);
  if (Brackets && !Facts.hasCall(*Brackets)) {
    ir::Expr Value = withAccesses(Source.render(*Brackets, {}));
    Value.ReadsMemory = Value.HasSideEffects = !isLocalAndPure(Init);
    return add(
        ir::Instruction::define(Made, F->add(std::move(Value)), Parts.Style));
  }
  FullExpression Full(*this, Init);
  if (Facts.variable(Var).IsNonTrivial && Brackets &&
      Parts.Style == ir::InitStyle::Direct && tokensOf(Init) != *Brackets &&
      isResultType(Var->getType(), Init))
    Brackets.reset();
  if (!Brackets && (Made->NeedsDestructor || Facts.variable(Var).IsNonTrivial))
    return lowerInto(Init, {Made, Var->getType().getNonReferenceType()});
  const ir::Expr *Value = lowerValue(Init);
  if (Brackets && tokensOf(Init) != *Brackets)
    Value = text(*Brackets, Hole{tokensOf(Init), Value});
  else if (!Brackets)
    Value = asInitializer(Value, Init, Made);
  add(ir::Instruction::define(Made, Value, Parts.Style));
}

} // namespace unrecurse
