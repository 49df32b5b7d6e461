// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the types of expressions and of the result.

#include "TypeSpeller.h"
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

bool TypeSpeller::isQualifier(const Token &Tok) {
  return Tok.isOneOf(tok::kw_const, tok::kw_volatile, tok::kw_restrict);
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

const Stmt *TypeSpeller::findLambda(const Stmt *S, const Stmt *Except) const {
  if (S == Except)
    return nullptr;
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(S))
    return Layout.isInnerLambda(Lambda->getCallOperator()) ? nullptr : S;
  if (!S || isa<StmtExpr>(S))
    return S;
  for (const Stmt *Child : S->children())
    if (const Stmt *Found = findLambda(Child, Except))
      return Found;
  return nullptr;
}

const ir::Expr *TypeSpeller::unevaluated(const Expr *E) {
  // No lambda may stand in a `decltype`.
  const Expr *Written = asWritten(E);
  const Stmt *Lambda = findLambda(E, LongOperand.Source);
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
  // Clang would add the parameters by the names that the class gives them.
  const auto *Own = dyn_cast<InjectedClassNameType>(Type);
  std::string Text =
      Own && !Type.hasQualifiers() && Own->getDecl()->Encloses(Pattern)
          ? Own->getDecl()->getNameAsString()
          : printType(Type, Context);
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
