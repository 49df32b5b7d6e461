// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the types of declarations, of expressions and of the result.

#include "TypeSpeller.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

const ir::Expr *TypeSpeller::resultTypeOf(const CallSite &Site) {
  if (Site.IsLambda)
    return spellLambdaResult(Site);
  if (const auto *New = dyn_cast<CXXNewExpr>(Site.Edges.front()->Site))
    return F->text(
        {"", " *"},
        print(cast<CXXNewExpr>(asWritten(Names.Expressions.at(tokensOf(New))))
                  ->getAllocatedType()));
  if (QualType Type = Site.Callee->getReturnType();
      Site.isRelayed() || resultType(Site) != Type)
    return Type->isVoidType() ? nullptr : print(Type);
  if (buildsResultInPlace(Site))
    return Layout.callsBySignature() ? print(Site.Callee->getReturnType())
                                     : Sig.OutType;
  ir::Variable *Result = resultOf(Site);
  return Result ? F->typeOf(Result) : nullptr;
}

static bool isQualifier(const Token &Tok) {
  return Tok.isOneOf(tok::kw_const, tok::kw_volatile, tok::kw_restrict);
}

Declarator TypeSpeller::splitDeclaration(const VarDecl *Var,
                                         const VarDecl *FirstOfGroup) {
  auto StartOfDeclarator = [&](unsigned Name) {
    unsigned First = Name;
    while (isQualifier(Source[First - 1]) ||
           Source[First - 1].isOneOf(tok::star, tok::amp, tok::ampamp,
                                     tok::l_paren))
      --First;
    while (isQualifier(Source[First]))
      ++First;
    return First;
  };
  Declarator Parts;
  Parts.Name = Source.indexOf(Var->getLocation());
  Parts.First = StartOfDeclarator(Parts.Name);
  Parts.Specifiers = {
      Source.indexOf(FirstOfGroup->getBeginLoc()),
      StartOfDeclarator(Source.indexOf(FirstOfGroup->getLocation())) - 1};
  while (unsigned Before = Source.attributeEndingAt(Parts.Specifiers.First - 1))
    Parts.Specifiers.First = Before;
  if (Var != FirstOfGroup && (Source[Parts.First - 1].isNot(tok::comma) ||
                              FirstOfGroup->getType()->isMemberPointerType()))
    Refuse(Var->getLocation(), "this declaration cannot be split",
           "declare each variable in a statement of its own");

  Parts.Last =
      std::max(Parts.Name,
               Source.find(Var->getTypeSourceInfo()->getTypeLoc().getEndLoc())
                   .value_or(0));
  for (;;) {
    if (Source[Parts.Last + 1].is(tok::kw___attribute))
      Parts.Last = Source.closerOf(Parts.Last + 2);
    else if (Source[Parts.Last + 1].is(tok::l_square))
      Parts.Last = Source.closerOf(Parts.Last + 1);
    else
      break;
  }
  const Token &Next = Source[Parts.Last + 1];
  if (Next.is(tok::equal))
    Parts.Style = Source[Parts.Last + 2].is(tok::l_brace)
                      ? ir::InitStyle::CopyList
                      : ir::InitStyle::Copy;
  else if (Next.isOneOf(tok::l_paren, tok::l_brace))
    Parts.Style = ir::InitStyle::Direct;
  return Parts;
}

static void trim(ir::Expr &E) {
  E.Parts.front() = StringRef(E.Parts.front()).ltrim().str();
  E.Parts.back() = StringRef(E.Parts.back()).rtrim().str();
}

/// The specifiers and the declarator up to the name. An empty hole drops its
/// token.
const ir::Expr *TypeSpeller::spellPrefix(const Declarator &Parts,
                                         ArrayRef<Hole> Holes) {
  SmallVector<const ir::Expr *> Pieces;
  auto Append = [&](TokenRange Tokens) {
    if (Tokens.First <= Tokens.Last)
      Pieces.push_back(Texts.text(Tokens));
  };
  auto AppendAround = [&](TokenRange Tokens) {
    for (unsigned Index = Tokens.First; Index <= Tokens.Last; ++Index) {
      if (unsigned End = Source.attributeStartingAt(Index)) {
        Append({Tokens.First, Index - 1});
        Tokens.First = (Index = End) + 1;
        continue;
      }
      if (Parts.DefinedType && Parts.DefinedType->Tokens.First == Index) {
        Append({Tokens.First, Index - 1});
        Pieces.push_back(Parts.DefinedType->Filling);
        Tokens.First = (Index = Parts.DefinedType->Tokens.Last) + 1;
        continue;
      }
      const auto *Found = llvm::find_if(
          Holes, [&](const Hole &H) { return H.Tokens.First == Index; });
      if (Found == Holes.end() && Source[Index].isNot(tok::kw_register))
        continue;
      Append({Tokens.First, Index - 1});
      if (Found != Holes.end() && Found->Filling)
        Pieces.push_back(Found->Filling);
      Tokens.First = Index + 1;
    }
    Append(Tokens);
  };
  if (Parts.Specifiers.Last + 1 == Parts.First) {
    AppendAround({Parts.Specifiers.First, Parts.Name - 1});
  } else {
    AppendAround(Parts.Specifiers);
    AppendAround({Parts.First, Parts.Name - 1});
  }
  return F->join(Pieces, " ");
}

/// The prefix without the `const` that applies to the variable itself, if that
/// is there to be seen.
const ir::Expr *TypeSpeller::withoutConst(const VarDecl *Var,
                                          const Declarator &Parts) {
  QualType Type = Var->getType();
  if (Type.getLocalCVRQualifiers() != Qualifiers::Const ||
      Type.getLocalUnqualifiedType().hasQualifiers())
    return nullptr;
  unsigned Token = Parts.Name - 1;
  if (Parts.First == Parts.Name)
    Token = Source[Parts.Specifiers.First].is(tok::kw_const)
                ? Parts.Specifiers.First
                : Parts.Specifiers.Last;
  if (Source[Token].isNot(tok::kw_const) ||
      Source[Token].getLocation().isMacroID())
    return nullptr;
  return spellPrefix(Parts, Hole{{Token, Token}, nullptr});
}

const ir::Expr *TypeSpeller::typeOf(const ir::Expr *E, bool Parenthesized) {
  return F->add({.Is = ir::Expr::Kind::TypeOf,
                 .Parts = {Parenthesized ? "decltype((" : "decltype(",
                           Parenthesized ? "))" : ")"},
                 .Operands = {E}});
}

const ir::Expr *TypeSpeller::standIn(ir::Variable *Var) {
  return F->primitive(Primitive::Declval, F->text({"", " &"}, F->typeOf(Var)));
}

const ir::Expr *TypeSpeller::referentOf(const ir::Expr *Reference) {
  const ir::Expr *Written = Reference;
  if (Written->Is == ir::Expr::Kind::TypeOfVariable && !Written->Var->Ty.Suffix)
    Written = Written->Var->Ty.Prefix;
  if (Written->Parts.size() == 2 && Written->Parts.back().empty())
    Written = Written->Operands.front();
  if (Written->Parts.size() != 1 ||
      !StringRef(Written->Parts.back()).ends_with("&"))
    return F->primitive(Primitive::Referent, Reference);
  ir::Expr Object = *Written;
  Object.Parts.back() = StringRef(Object.Parts.back()).rtrim("& ").str();
  return F->add(std::move(Object));
}

static const Stmt *findLambda(const Stmt *S, const CycleLayout &Layout,
                              const Stmt *Except) {
  if (S == Except)
    return nullptr;
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(S))
    return Layout.isInnerLambda(Lambda->getCallOperator()) ? nullptr : S;
  if (!S || isa<StmtExpr>(S))
    return S;
  for (const Stmt *Child : S->children())
    if (const Stmt *Found = findLambda(Child, Layout, Except))
      return Found;
  return nullptr;
}

const ir::Expr *TypeSpeller::unevaluated(const Expr *E) {
  // No lambda may stand in a `decltype`.
  const Expr *Written = asWritten(E);
  const Stmt *Lambda = findLambda(E, Layout, LongOperand.Source);
  if (QualType Type = Written->getType();
      Lambda && !Type->isDependentType() && !Written->isXValue() &&
      !Type.getCanonicalType()->hasUnnamedOrLocalType() &&
      !StringRef(printType(Type, Context)).contains("(lambda"))
    return F->primitive(Primitive::Declval,
                        print(Written->isLValue()
                                  ? Context.getLValueReferenceType(Type)
                                  : Type));
  return unevaluated(tokensOf(E), Lambda);
}

const ir::Expr *TypeSpeller::unevaluated(TokenRange Tokens,
                                         const Stmt *Lambda) {
  SmallVector<Hole> Holes;
  const auto &Calls = Facts.calls();
  for (auto It = Calls.lower_bound({Tokens.First, 0});
       It != Calls.end() && It->first.First <= Tokens.Last; ++It) {
    if (!Tokens.contains(It->first) ||
        (!Holes.empty() && Holes.back().Tokens.contains(It->first)))
      continue;
    if (auto [Operand, Kept, Holder] = LongOperand;
        Operand && Kept.contains(It->first) && Tokens.contains(Kept)) {
      Holes.push_back(
          {Kept, F->primitive(Primitive::Declval, F->typeOf(Holder))});
      It = std::prev(Calls.lower_bound({Kept.Last + 1, 0}));
      continue;
    }
    if (!Holes.empty() && It->first.contains(Holes.back().Tokens))
      Holes.pop_back();
    const ir::Expr *Type = resultTypeOf(It->second);
    Holes.push_back(
        {It->first, Type ? F->primitive(Primitive::Declval, Type) : NoValue});
  }
  ir::Expr Text = Texts.withAccesses(Source.render(Tokens, Holes));
  if (Lambda)
    Text.NoType = obstacle(Lambda->getBeginLoc(),
                           "a value whose type only this lambda can name is "
                           "needed after a recursive call",
                           "declare it with its type written out, or again "
                           "after the call");
  return F->add(std::move(Text));
}

const ir::Expr *TypeSpeller::print(QualType Type) {
  if (Layout.cycle().IsByInstance && Pattern->isDependentContext() &&
      !Type->isDependentType()) {
    const CXXRecordDecl *Class = classOf(Type);
    if (Class && Class->hasDefinition() &&
        !Class->Encloses(Input.member().Instances.front()) &&
        Context.getSourceManager().isBeforeInTranslationUnit(
            Pattern->getEndLoc(),
            writtenForm(*Class).getDefinition()->getLocation()))
      Refuse(Pattern->getLocation(),
             "it needs a variable of '" + Class->getName() +
                 "', which is defined after this template",
             "define the template after the class");
    if (!Type.getCanonicalType()->hasUnnamedOrLocalType())
      Type = Layout.withoutLaterAlias(Type, Input.Index);
  }
  std::string Text = printType(Type, Context);
  auto HasOldName = [&] {
    SmallVector<StringRef> Words;
    llvm::SplitString(Text, Words, " <>()[]*&,:");
    return llvm::any_of(Words,
                        [&](StringRef W) { return Renamed.contains(W); });
  };
  if (HasOldName() && !Type->isDependentType())
    Text = printType(Type.getCanonicalType(), Context);
  if (HasOldName())
    Refuse(Pattern->getLocation(),
           "the type '" + Text + "' has a name that means several things",
           "give each local alias and constant a name of its own");
  return typeId(*F, Text);
}

/// The type of a variable that holds the value of \p E, as written.
const ir::Expr *TypeSpeller::valueTypeOf(const Expr *E, const Expr *Parent) {
  if (const ir::Expr *Promoted = promotedTypeOf(E, Parent))
    return E->isTypeDependent() ? F->primitive(Primitive::Decayed, Promoted)
                                : Promoted;
  const Expr *Written = asWritten(E)->IgnoreParens();
  const auto *Name = dyn_cast<DeclRefExpr>(Written);
  if (ir::Variable *Var = Name ? B.Variables.lookup(Name->getDecl()) : nullptr;
      Var && Var->AssignablePrefix && Var->AssignablePrefix == Var->Ty.Prefix)
    return F->typeOf(Var);
  const CallSite *Site = asCall(E);
  if (ir::Variable *Result = Site ? resultOf(*Site) : nullptr;
      Result && Result->Ty.Kind != ir::TypeKind::Reference &&
      !Result->MayBeReference && !Site->Callee->getReturnType().hasQualifiers())
    return F->typeOf(Result);
  if (Written->getType()->isBooleanType())
    return F->text("bool");
  const ir::Expr *Text = unevaluated(E);
  bool IsExact = Written->isPRValue() && !Written->isTypeDependent() &&
                 !Written->getType().hasQualifiers();
  return IsExact ? typeOf(Text) : autoTypeOf(Text);
}

/// The tokens of `Box` in `const Box box(n)`.
std::optional<TokenRange> TypeSpeller::deducedTemplate(const VarDecl *Var) {
  auto Name = Var->getTypeSourceInfo()
                  ->getTypeLoc()
                  .getUnqualifiedLoc()
                  .getAs<DeducedTemplateSpecializationTypeLoc>();
  if (!Name || Name.getBeginLoc().isMacroID() || Name.getEndLoc().isMacroID())
    return std::nullopt;
  return Source.rangeOf(Name.getSourceRange());
}

const ir::Expr *TypeSpeller::deducedFrom(const VarDecl *Var,
                                         const Declarator &Parts,
                                         std::optional<TokenRange> Brackets) {
  const Expr *Init = Var->getInit();
  if (!Var->getTypeSourceInfo()->getType()->getContainedDeducedType())
    return nullptr;
  if (std::optional<TokenRange> Template = deducedTemplate(Var)) {
    if (Brackets)
      return F->join(
          {Texts.text(*Template),
           unevaluated(*Brackets, findLambda(Init, Layout, nullptr))});
    // `Box(x)` may take an explicit guide that `Box box = x` passes over.
    if (Pattern->isDependentContext() ||
        !Context.hasSameUnqualifiedType(Var->getType(),
                                        asWritten(Init)->getType()))
      return nullptr;
  }
  if (!Brackets)
    return unevaluated(Init);
  auto Inner =
      Names.Expressions.find({Brackets->First + 1, Brackets->Last - 1});
  return Inner != Names.Expressions.end() &&
                 Parts.Style == ir::InitStyle::Direct
             ? unevaluated(Inner->second)
             : nullptr;
}

/// Null if no `decltype` gives what `auto` deduces.
const ir::Expr *TypeSpeller::spellAuto(const VarDecl *Var,
                                       const Declarator &Parts,
                                       const ir::Expr *Init) {
  TypeLoc Written = Var->getTypeSourceInfo()->getTypeLoc();
  if (std::optional<TokenRange> Template = deducedTemplate(Var);
      Template && Init) {
    SmallVector<Hole> Holes;
    for (unsigned Token : llvm::seq_inclusive(Template->First, Template->Last))
      Holes.push_back({{Token, Token}, nullptr});
    Holes.front().Filling = autoTypeOf(Init);
    return spellPrefix(Parts, Holes);
  }
  AutoTypeLoc Auto = Written.getContainedAutoTypeLoc();
  if (!Auto || !Init || Auto.isConstrained() || Parts.Last != Parts.Name)
    return nullptr;
  if (Auto.isDecltypeAuto())
    return typeOf(Init);

  QualType Type = Written.getType();
  const ir::Expr *Deduced = nullptr;
  if (isa<AutoType>(Type.getTypePtr()))
    Deduced = autoTypeOf(Init);
  else if (!isa<ReferenceType, PointerType>(Type.getTypePtr()) ||
           !Written.getUnqualifiedLoc()
                .getNextTypeLoc()
                .getUnqualifiedLoc()
                .getAs<AutoTypeLoc>())
    return nullptr;
  else if (isa<PointerType>(Type.getTypePtr()))
    Deduced = F->primitive(Primitive::Pointee, typeOf(Init));
  else if (isa<RValueReferenceType>(Type.getTypePtr()) &&
           !Facts.variable(Var).OwnsTemporary)
    Deduced =
        F->primitive(Primitive::TypeId, typeOf(Init, /*Parenthesized=*/true));
  else
    Deduced =
        F->primitive(Primitive::Referent, typeOf(Init, /*Parenthesized=*/true));
  unsigned Token = Source.indexOf(Auto.getNameLoc());
  return spellPrefix(Parts, Hole{{Token, Token}, Deduced});
}

/// Gives what stops \p Type from being spelled before the loop.
static std::optional<ir::Obstacle> whyUnspellable(const ir::Expr *Type) {
  if (Type->NoType)
    return Type->NoType;
  if (Type->Is == ir::Expr::Kind::TypeOfVariable)
    // An intermediate's type was checked when it was added.
    return Type->Var->Kind == Role::Intermediate && !Type->Var->CannotHoist
               ? std::nullopt
               : whyUnspellable(Type->Var->Ty.Prefix);
  for (const ir::Access &A : Type->Accesses)
    if (A.Where.Var->Ty.Prefix)
      if (auto Why = whyUnspellable(A.Where.Var->Ty.Prefix))
        return Why;
  for (const ir::Expr *Operand : Type->Operands)
    if (auto Why = whyUnspellable(Operand))
      return Why;
  return std::nullopt;
}

static bool hasDecltype(const ir::Expr *Type) {
  return Type->Is == ir::Expr::Kind::TypeOf ||
         llvm::any_of(Type->Operands, hasDecltype);
}

/// A type from a branch of `if constexpr` may exist only where that is taken.
void TypeSpeller::guardType(ir::Variable &Var, QualType Type) const {
  Type = Type.getNonReferenceType();
  if (!B.CompiledIf || !Pattern->isDependentContext() ||
      !(hasDecltype(Var.Ty.Prefix) ||
        (Type->isDependentType() && !isa<TemplateTypeParmType>(Type) &&
         Var.Ty.Prefix->Is != ir::Expr::Kind::TypeOfVariable)))
    return;
  Var.TypeExistsIf = B.CompiledIf;
  if (Var.AssignablePrefix != Var.Ty.Prefix)
    Var.AssignablePrefix = nullptr;
}

void TypeSpeller::checkSpellable(ir::Variable &Var) const {
  if (!Var.CannotHoist)
    Var.CannotHoist = whyUnspellable(Var.Ty.Prefix);
}

void TypeSpeller::spellType(ir::Variable &Made, const VarDecl *Var,
                            const Declarator &Parts, const ir::Expr *Init) {
  auto Unspellable = [&](const Twine &Why, const Twine &Remedy) {
    ir::Expr Text = *F->text("auto");
    Text.NoType = obstacle(Var->getLocation(),
                           "'" + Var->getName() +
                               "' is needed after a recursive call, and " + Why,
                           Remedy);
    return F->add(std::move(Text));
  };
  bool IsDeduced =
      Var->getTypeSourceInfo()->getType()->getContainedDeducedType();
  const ir::Expr *Prefix =
      IsDeduced ? spellAuto(Var, Parts, Init) : spellPrefix(Parts);
  if (!Prefix)
    Prefix = Unspellable("its type is deduced in a way that cannot be spelled",
                         "write its type out");

  ir::Expr Suffix = *F->text("");
  unsigned Last = Parts.Last;
  while (unsigned Before = Source.attributeEndingAt(Last))
    Last = Before - 1;
  if (Last != Parts.Name)
    Suffix = *Texts.text({Parts.Name + 1, Last});
  if (Var->hasAttr<AlignedAttr>() && !Var->hasDependentAlignment() &&
      !Var->getType()->isDependentType()) {
    Made.Ty.Alignment = Context.getDeclAlign(Var).getQuantity();
    Made.IsOveraligned = true;
  }
  trim(Suffix);
  std::string &Bounds = Suffix.Parts.front();
  if (const auto *Array = Context.getAsConstantArrayType(Var->getType());
      Array && Bounds.starts_with("[]"))
    Bounds.insert(1, std::to_string(Array->getZExtSize()));
  Made.Ty.Suffix = Bounds.empty() ? nullptr : F->add(Suffix);

  // An operand that names a variable stands for `this` or for a union.
  bool NamesLocal = false;
  for (const ir::Expr *Operand : Suffix.Operands)
    ir::forEachAccess(Operand, [&](const ir::Access &) { NamesLocal = true; });
  auto Check = [&](const ir::Access &A) {
    NamesLocal |= A.Where.Var->Kind == Role::Local;
  };
  ir::forEachAccess(Prefix, Check);
  ir::forEachAccess(&Suffix, Check);
  if (NamesLocal)
    Prefix = Unspellable("its type names another local variable",
                         "write its type without that variable");
  else if (Var->isConstexpr() || Bounds.starts_with("[]") ||
           llvm::any_of(Var->attrs(),
                        [&](const Attr *A) {
                          return !A->isImplicit() && !isa<UnusedAttr>(A) &&
                                 !(Made.IsOveraligned && isa<AlignedAttr>(A));
                        }) ||
           (Last != Parts.Name && Source[Last].is(tok::r_paren) !=
                                      Var->getType()->isFunctionPointerType()))
    Prefix = Unspellable("its declaration has more in it than a type",
                         "put attributes on a type of its own, and write "
                         "'const' for 'constexpr'");
  Made.Ty.Prefix = Prefix;
  checkSpellable(Made);
}

const ir::Expr *TypeSpeller::spellResultType() {
  if (resultType() != Pattern->getReturnType())
    return print(resultType());
  QualType Declared = Pattern->getDeclaredReturnType();
  if (Declared->getContainedDeducedType()) {
    if (!Pattern->isDependentContext())
      return print(Pattern->getReturnType().getDesugaredType(Context));
    return spellDeducedResult();
  }

  FunctionTypeLoc Signature = Pattern->getFunctionTypeLoc();
  std::optional<unsigned> First, Last;
  if (Signature) {
    First = Source.find(Signature.getReturnLoc().getBeginLoc());
    Last = Source.find(Signature.getReturnLoc().getEndLoc());
  }
  unsigned Name = Source.indexOf(Pattern->getLocation());
  if (!First || !Last || (*First < Name && Name < *Last))
    return print(Declared);
  // Where a type begins leaves out its qualifiers and the order of its words.
  auto IsPartOfType = [](const Token &Tok) {
    return isQualifier(Tok) ||
           Tok.isOneOf(tok::kw_unsigned, tok::kw_signed, tok::kw_long,
                       tok::kw_short, tok::kw_int, tok::kw_typename);
  };
  while (IsPartOfType(Source[*First - 1]))
    --*First;
  while (IsPartOfType(Source[*Last + 1]))
    ++*Last;

  bool HasConst = false;
  for (unsigned Index = *First; Index <= *Last; ++Index) {
    HasConst |= Source[Index].is(tok::kw_const);
    if (Source[Index].isOneOf(tok::kw___attribute, tok::kw__BitInt,
                              tok::kw_inline, tok::kw_static) ||
        (Index < Name &&
         Names.LocalNames.contains(Source.unqualifiedName(Index))))
      return print(Declared);
  }
  QualType Innermost = Declared;
  while (isa<PointerType, ReferenceType>(Innermost.getTypePtr()))
    Innermost = Innermost->getPointeeType();
  if ((Innermost.isLocalConstQualified() && !HasConst) ||
      isa<ParenType>(Innermost.getTypePtr()))
    return print(Declared);
  ir::Expr Text = Source.render({*First, *Last}, {}).Text;
  // A trailing return type may name parameters, which steps may hide.
  if (*First > Name)
    Text.Accesses.push_back({{Texts.outerMeaning("")}});
  return F->add(std::move(Text));
}

} // namespace unrecurse
