// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Writes out a default argument at a recursive call.

#include "CallLowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

static void findGlobalNames(const Stmt *S,
                            SmallVectorImpl<const DeclRefExpr *> &Names) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
      Name && Name->getDecl()->getIdentifier() &&
      !Name->getLocation().isMacroID() &&
      !Name->getDecl()->isTemplateParameter() &&
      !Name->getDecl()->getDeclContext()->isDependentContext())
    Names.push_back(Name);
  else if (S)
    for (const Stmt *Child : S->children())
      findGlobalNames(Child, Names);
}

/// Whether a part \p S of a default argument would be something else if it were
/// written later: what is local to it, or a function that gets more overloads.
static bool belongsToItsPlace(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!Name)
    return isa<LambdaExpr>(S);
  const ValueDecl *Named = Name->getDecl();
  const DeclContext *Scope = Named->getDeclContext()->getRedeclContext();
  if (!isa<FunctionDecl>(Named) || !Scope->isFileContext())
    return isa<ParmVarDecl>(Named);
  const SourceManager &SM = Named->getASTContext().getSourceManager();
  return llvm::any_of(Scope->lookup(Named->getDeclName()), [&](NamedDecl *D) {
    SourceLocation Declared = D->getCanonicalDecl()->getLocation();
    return Declared.isValid() && !SM.isInSystemHeader(Declared) &&
           SM.isBeforeInTranslationUnit(Name->getLocation(), Declared);
  });
}

/// Whether `T(Default)` may run another constructor than `T x = Default`.
static bool mayPickExplicit(QualType Object, const Expr *Default) {
  const CXXRecordDecl *Class = Object->getAsCXXRecordDecl();
  return Class && hasExplicitConstructor(Class->getDefinition()) &&
         !ASTContext::hasSameUnqualifiedType(Object,
                                             asWritten(Default)->getType());
}

/// A default's names were looked up where it was declared. Spells them in
/// full, and says whether the rest of it is sure to mean the same in the
/// body.
bool CallLowerer::qualifyNames(const Expr *Default, TokenRange Tokens,
                               std::vector<Hole> &Holes) {
  SmallVector<const DeclRefExpr *> Globals;
  findGlobalNames(Default, Globals);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  for (const DeclRefExpr *Name : Globals) {
    std::string Qualified = "::";
    llvm::raw_string_ostream Out(Qualified);
    Name->getDecl()->printQualifiedName(Out, Policy);
    Holes.push_back({Source.rangeOf({Name->getBeginLoc(), Name->getLocation()}),
                     F->text(Qualified)});
  }
  std::ranges::sort(Holes, {}, &Hole::Tokens);

  // Another instantiation has other arguments under the same names.
  bool IsSameScope =
      Site.Callee->getDeclContext()->Equals(Pattern->getDeclContext()) &&
      !(Layout.namesInstances() && Site.Callee->isTemplateInstantiation());
  for (unsigned Token = Tokens.First; Token <= Tokens.Last; ++Token) {
    StringRef Name = Source.unqualifiedName(Token);
    bool IsQualified = llvm::any_of(Holes, [&](const Hole &H) {
      return H.Tokens.contains({Token, Token});
    });
    if (!IsQualified && !Name.empty() &&
        (!IsSameScope || Names.LocalNames.contains(Name)))
      return false;
    if (!Input.Log.expandsAlike(Source[Token].getLocation(),
                                Pattern->getBody()->getBeginLoc()))
      return false;
  }
  return true;
}

const ir::Expr *CallLowerer::lowerDefault(unsigned Index) {
  // The compiler passes this to a postfix operator.
  if (llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                         Site.Callee->getOverloadedOperator()))
    return F->text("0");
  const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
  for (const FunctionDecl *Other : Site.Callee->redecls())
    if (!Parameter->hasDefaultArg())
      Parameter = Other->getParamDecl(Index);
  const Expr *Default = Parameter->hasUninstantiatedDefaultArg()
                            ? Parameter->getUninstantiatedDefaultArg()
                            : Parameter->getInit();
  std::optional<TokenRange> Tokens =
      Default ? Source.tokensOf(Default) : std::nullopt;
  std::vector<Hole> Holes;
  QualType Type = Parameter->getType();
  bool MeansTheSame = Tokens && !anyNode(Default, belongsToItsPlace) &&
                      !mayPickExplicit(Type.getNonReferenceType(), Default) &&
                      llvm::none_of(Site.Callee->redecls(),
                                    std::mem_fn(&Decl::isLocalExternDecl)) &&
                      qualifyNames(Default, *Tokens, Holes);
  if (!MeansTheSame) {
    Refuse(E->getExprLoc(),
           "the default argument for '" + Parameter->getName() +
               "' might mean something else in the body",
           "pass the argument explicitly");
    return NoValue;
  }

  ir::Expr Text = Source.render(*Tokens, Holes).Text;
  Text.ReadsMemory = Text.HasSideEffects = !Texts.isLocalAndPure(Default);
  const ir::Expr *Value = F->add(std::move(Text));
  bool BindsTemporary = false;
  for (const Expr *Part = Default; Part; Part = implicitOperand(Part))
    BindsTemporary |= Type->isReferenceType() && Part->isPRValue();
  if (!BindsTemporary && !isBuiltByCaller(Site, Index))
    return Value;
  QualType Object = Type.getNonReferenceType();
  return Full.store(Vars.temporaryFor(Site, Index, Vars.describeType(Object)),
                    Value, Default);
}

} // namespace unrecurse
