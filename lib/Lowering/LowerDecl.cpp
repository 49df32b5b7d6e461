// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers parameters, the result and local declarations to variables.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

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
  return NamesSomethingLocal || Made.CannotHoist || !Made.Ty.Suffix.empty() ||
         Auto || Parameter->hasAttrs() ||
         Parameter->getOriginalType() != Parameter->getType();
}

ir::Variable *Lowerer::declare(const VarDecl *Var, const Declarator &Parts,
                               const ir::Expr *Init) {
  ObjectFacts Object = Facts.variable(Var);
  QualType Type = Var->getType();
  const auto *Parameter = dyn_cast<ParmVarDecl>(Var);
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
    Made.Ty = {.Prefix = typeOf(F->text(Var->getName()), ""),
               .Bytes = Object.Bytes};
    Made.CannotHoist.reset();
  }
  if (Object.OwnsTemporary) {
    Type = Type.getNonReferenceType();
    Made.Ty.Prefix = referentOf(
        Made.Ty.Suffix.empty()
            ? Made.Ty.Prefix
            : F->text({"", std::exchange(Made.Ty.Suffix, "")}, Made.Ty.Prefix));
  }
  Made.Ty.Kind = kindOf(Type);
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

  if (!Parameter) {
    TokenRange Own = {Parts.First, Parts.Last};
    Made.Declarator =
        Parts.Specifiers.Last + 1 == Parts.First
            ? text({Parts.Specifiers.First, Parts.Last})
            : F->text({"", " ", ""}, {text(Parts.Specifiers), text(Own)});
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
  if (Var->getType()->isDependentType() &&
      !isa<TemplateTypeParmType>(Var->getType().getNonReferenceType()) &&
      CompiledIf)
    Made.CannotHoist = obstacle(
        Var->getLocation(),
        Quoted + " has a dependent type and is declared under 'if constexpr'",
        "declare it before the 'if constexpr'");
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
  checkSpellable(Made);
  return F->addVariable(std::move(Made));
}

ir::Variable *Lowerer::addReference(StringRef Hint, const Expr *E) {
  ir::Variable *Var =
      addIntermediate(Hint, Context.getLValueReferenceType(Context.IntTy),
                      typeOf(unevaluated(E), "", /*Parenthesized=*/true),
                      {.Bytes = sizeof(void *)});
  Var->MayBeReference = E->isTypeDependent() || asWritten(E)->isXValue();
  return Var;
}

/// Whether \p D does nothing at run time, and so can be declared just once.
static bool isStatic(const Decl *D, const InstanceFacts &Facts) {
  const auto *Var = dyn_cast<VarDecl>(D);
  if (!Var)
    return !isa<LabelDecl>(D);
  if (!Var->hasLocalStorage())
    return true;
  const Expr *Init = Var->getInit();
  QualType Type = Var->getType();
  if (Var->isConstexpr())
    return true;
  return Init && Type.isConstQualified() && !Type.isVolatileQualified() &&
         !Type->isDependentType() && Type->isArithmeticType() &&
         !Init->isTypeDependent() && !Facts.variable(Var).Escapes &&
         (Init->isValueDependent()
              ? Type->isIntegerType() &&
                    !Init->HasSideEffects(Var->getASTContext())
              : Init->isCXX11ConstantExpr(Var->getASTContext()));
}

/// Whether \p S means the same before the loop, and hides nothing from there.
bool Lowerer::canGoBeforeLoop(const DeclStmt *S) {
  TokenRange Tokens = tokensOf(S);
  if (Facts.hasCall(Tokens) || CompiledIf)
    return false;
  for (unsigned Token = Tokens.First; Token <= Tokens.Last; ++Token) {
    if (Self &&
        llvm::is_contained(llvm::map_range(Names.UsesOfThis,
                                           [](auto &Use) { return Use.Token; }),
                           Token))
      return false;
    auto It = Names.ByToken.find(Token);
    if (It == Names.ByToken.end())
      continue;
    if (const ValueDecl *Named = It->second.Decl) {
      if (Variables.contains(Named) &&
          !(isa<ParmVarDecl>(Named) && Names.InType.contains(Named)))
        return false;
      continue;
    }
    StringRef Name = Source.unqualifiedName(Token);
    auto Uses = Names.Unqualified.find(Name);
    if (Uses == Names.Unqualified.end())
      continue;
    if (NamesBeforeLoop.contains(Name) ||
        Pattern->getNumParams() !=
            llvm::count_if(Pattern->parameters(),
                           [&](auto *P) { return P->getName() != Name; }) ||
        Uses->second.front() < Tokens.First || Uses->second.back() > ScopeEnd)
      return false;
  }
  // A using-directive changes the meaning of all that follows.
  return llvm::none_of(S->decls(),
                       llvm::IsaPred<UsingDirectiveDecl, UsingDecl>) ||
         (Current == F->Entry && Current->hasOnlyComments() &&
          ScopeEnd == Source.body().Last);
}

void Lowerer::lowerDeclaration(const DeclStmt *S) {
  TokenRange Tokens = tokensOf(S);
  bool IsStatic = llvm::all_of(
      S->decls(), [&](const Decl *D) { return isStatic(D, Facts); });
  if (IsStatic && canGoBeforeLoop(S)) {
    for (const Decl *D : S->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(D);
          Named && Named->getIdentifier())
        NamesBeforeLoop.insert(Named->getName());
    // The comments just before it, and after it, go along.
    ir::Block Moved;
    if (Current && Current->hasOnlyComments())
      Moved.Instructions = std::exchange(Current->Instructions, {});
    ir::Block *Resumed = std::exchange(Current, &Moved);
    add({ir::Instruction::Kind::Verbatim,
         F->add(withAccesses(Source.render(Tokens, {}, true), true))});
    flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
    llvm::append_range(F->Declarations, Moved.Instructions);
    Current = Resumed;
    return;
  }

  if (S->isSingleDecl() && isa<StaticAssertDecl>(S->getSingleDecl()))
    return lowerOpaque(S);
  const VarDecl *First = nullptr;
  for (const Decl *D : S->decls()) {
    const auto *Var = dyn_cast<VarDecl>(D);
    const auto *Tag = dyn_cast<TagDecl>(D);
    if (Tag && !Tag->isCompleteDefinition())
      continue;
    if (const auto *Record = dyn_cast<RecordDecl>(D);
        Record && Record->isAnonymousStructOrUnion())
      return Refuse(D->getLocation(),
                    "an anonymous union is in a block that recurses",
                    "give the union's object a name");
    if (!Var || !Var->hasLocalStorage())
      return Refuse(D->getLocation(),
                    "this declaration cannot move before the loop",
                    "give it a name that nothing else in the function has, or "
                    "move it out of the function");
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Var)) {
      const Expr *Init = Whole->getInit();
      bool IsCopied =
          Whole->getInitStyle() == VarDecl::CInit && Source.tokensOf(Init);
      lowerBindings(
          Whole, [&](Destination To) { lowerFull(Init, To); },
          IsCopied ? unevaluated(Init) : nullptr);
      continue;
    }
    if (!First)
      First = Var;
    lowerVariable(Var, splitDeclaration(Var, First));
  }
  flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
}

static bool hasExplicitConstructor(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && llvm::any_of(Record->decls(), [](const Decl *Member) {
           const auto *Constructor =
               dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
           return Constructor && Constructor->isExplicit();
         });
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
  if (!Brackets && hasExplicitConstructor(Var->getType()) &&
      Facts.operand(tokensOf(Init)).IsConverted)
    Made->CannotHoist =
        obstacle(Var->getLocation(),
                 "building '" + Made->Name +
                     "' in place might pick an explicit constructor",
                 "write the conversion out, as in 'T(value)'");

  if (Brackets && !Facts.hasCall(*Brackets)) {
    ir::Expr Value = withAccesses(Source.render(*Brackets, {}));
    Value.ReadsMemory = Value.HasSideEffects = !isLocalAndPure(Init);
    return add(
        ir::Instruction::define(Made, F->add(std::move(Value)), Parts.Style));
  }
  FullExpression Full(*this, Init);
  if (Out && Brackets && Parts.Style == ir::InitStyle::Direct &&
      tokensOf(Init) != *Brackets && isResultType(Var->getType(), Init))
    Brackets.reset();
  if (!Brackets && (Made->NeedsDestructor || Facts.variable(Var).IsNonTrivial))
    return lowerInto(Init, {Made, Var->getType().getNonReferenceType()});
  const ir::Expr *Value = lowerValue(Init);
  if (Brackets && tokensOf(Init) != *Brackets)
    Value = text(*Brackets, Hole{tokensOf(Init), Value});
  add(ir::Instruction::define(Made, Value, Parts.Style));
}

} // namespace unrecurse
