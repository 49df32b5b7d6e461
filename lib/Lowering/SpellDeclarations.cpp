// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells a variable's type from the tokens of its declaration.

#include "TypeSpeller.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace unrecurse {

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
          {Texts.text(*Template), unevaluated(*Brackets, findLambda(Init))});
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

} // namespace unrecurse
