// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Moves the declarations that do nothing at run time before the loop, where
/// every step can see them: types, constants and static variables.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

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

/// Whether no program can tell when the static variable \p Var is initialised.
static bool startsUnnoticed(const VarDecl *Var) {
  ASTContext &Context = Var->getASTContext();
  const Expr *Init = Var->getInit();
  if (!Init || Init->isValueDependent() || !diesUnnoticed(Var->getType()))
    return !Init;
  auto IsConstant = [&](const Expr *E) {
    return E->isDefaultArgument() ||
           asWritten(E)->isConstantInitializer(Context, E->isGLValue()) ||
           (asWritten(E)->getType()->isScalarType() &&
            E->IgnoreImplicit()->isEvaluatable(Context) &&
            !asWritten(E)->isGLValue());
  };
  // Such as a table of results in one of the library's containers.
  const auto *Construct = dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit());
  return Var->hasConstantInitialization() ||
         (Construct &&
          (Construct->getConstructor()->isTrivial() ||
           Context.getSourceManager().isInSystemHeader(
               Construct->getConstructor()->getLocation())) &&
          llvm::all_of(Construct->arguments(), IsConstant));
}

/// Whether \p D is well-formed even where its `if constexpr` is not taken.
static bool isValidInAnyInstance(const Decl *D) {
  auto IsPlain = [](QualType Type) {
    return !Type->isInstantiationDependentType() ||
           isa<TemplateTypeParmType>(Type);
  };
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return IsPlain(Alias->getUnderlyingType());
  const auto *Var = dyn_cast<VarDecl>(D);
  return Var && Var->hasLocalStorage() &&
         !Var->getType()->isInstantiationDependentType() &&
         !Var->getInit()->isInstantiationDependent();
}

std::string Lowerer::freshName(StringRef Hint) {
  std::string Name;
  unsigned Number = 0;
  do
    Name = ("ur_" + Hint.trim('_') + Twine(++Number)).str();
  while (Input.Log.isEverMacro(Name) ||
         !Source.layout().AllWords.insert(Name).second);
  return Name;
}

bool Lowerer::isInUnparsedText(StringRef Name) {
  return llvm::any_of(Source.layout().unparsedWordsIn({0, UINT_MAX}),
                      [&](auto &Word) { return Word.Text == Name; });
}

/// Whether \p Name, which is declared from token \p First on, means nothing
/// else in the rest of the function.
bool Lowerer::isNameFree(StringRef Name, unsigned First) const {
  auto Uses = Names.Unqualified.find(Name);
  return !NamesBeforeLoop.contains(Name) &&
         llvm::none_of(Pattern->parameters(),
                       [&](auto *P) { return P->getName() == Name; }) &&
         (Uses == Names.Unqualified.end() ||
          (Uses->second.front() >= First && Uses->second.back() <= ScopeEnd));
}

/// Whether every use of \p D is known, so that it can have another name.
bool Lowerer::canRename(const NamedDecl *D) {
  const auto *Var = dyn_cast<VarDecl>(D);
  if (Var ? Var->hasExternalStorage() : !isa<TypedefNameDecl>(D))
    return false;
  unsigned Declared = Source.indexOf(D->getLocation());
  return !isInUnparsedText(D->getName()) &&
         llvm::all_of(
             Names.Unqualified.lookup(D->getName()), [&](unsigned Token) {
               return Token <= Declared || Token > ScopeEnd ||
                      Names.ByToken.contains(Token) ||
                      llvm::is_contained(Names.UsesOf.lookup(D), Token);
             });
}

void Lowerer::rename(const NamedDecl *D) {
  const ir::Expr *Name = F->text(freshName(D->getName()));
  Source.substitute(Source.indexOf(D->getLocation()), Name);
  for (unsigned Token : Names.UsesOf.lookup(D))
    Source.substitute(Token, Name);
  Renamed.insert(D->getName());
}

/// Whether a declaration means the same before the loop, and hides nothing from
/// there but with the names of \p Renaming.
bool Lowerer::canGoBeforeLoop(TokenRange Tokens,
                              ArrayRef<const NamedDecl *> Renaming) {
  if (Facts.hasCall(Tokens) ||
      (Self && llvm::any_of(Names.UsesOfThis, [&](const auto &Use) {
         return Tokens.contains({Use.Token, Use.Token});
       })))
    return false;
  for (unsigned Token = Tokens.First; Token <= Tokens.Last; ++Token) {
    auto It = Names.ByToken.find(Token);
    if (It == Names.ByToken.end())
      continue;
    if (const ValueDecl *Named = It->second.Decl) {
      if (Named->isImplicit() ||
          (Variables.contains(Named) &&
           !(isOwnParameter(Named) && Names.InType.contains(Named))))
        return false;
      continue;
    }
    bool IsRenamed = llvm::any_of(Renaming, [&](const NamedDecl *D) {
      return D->getLocation() == Source[Token].getLocation();
    });
    if (!IsRenamed && !isNameFree(Source.spelling(Token), Tokens.First))
      return false;
  }
  return true;
}

/// Separates a type from the variables that are declared with it.
std::optional<Hole> Lowerer::moveTypeBeforeLoop(const TagDecl *Tag) {
  TokenRange Tokens = Source.rangeOf(Tag->getSourceRange());
  if (CompiledIf || !canGoBeforeLoop(Tokens) ||
      Source.attributeStartingAt(Tokens.Last + 1))
    return std::nullopt;
  if (const auto *Record = dyn_cast<RecordDecl>(Tag);
      Record && Record->isAnonymousStructOrUnion() &&
      llvm::any_of(Record->decls(), [&](const Decl *Member) {
        const auto *Named = dyn_cast<NamedDecl>(Member);
        return Named && Named->getIdentifier() &&
               isInUnparsedText(Named->getName());
      }))
    return std::nullopt;

  std::string Name = Tag->getName().str(), Alias;
  if (Name.empty()) {
    Name = freshName("Unnamed");
    Alias = "using " + Name + " = ";
  }
  NamesBeforeLoop.insert(Name);
  F->Declarations.push_back(
      {ir::Instruction::Kind::Verbatim,
       F->text({Alias, ";"},
               F->add(withAccesses(Source.render(Tokens, {}, true), true)))});
  return Hole{Tokens, F->text(Name)};
}

/// Whether moving \p D ahead of the statements before it changes nothing.
bool Lowerer::canComeEarlier(const Decl *D) {
  if (Current == F->Entry && Current->hasOnlyComments() &&
      ScopeEnd == Source.body().Last)
    return true;
  if (const auto *Using = dyn_cast<UsingDecl>(D))
    return Using->getIdentifier() && !isInUnparsedText(Using->getName());
  // A directive changes the meaning of names that it does not spell.
  if (isa<UsingDirectiveDecl, UsingEnumDecl>(D))
    return false;
  // Device code has only constant initialisers for these.
  const auto *Var = dyn_cast<VarDecl>(D);
  return !Var || !Var->isStaticLocal() || !runsOnHost(Pattern) ||
         startsUnnoticed(Facts.instanceOf(Var));
}

bool Lowerer::moveBeforeLoop(const DeclStmt *S) {
  TokenRange Tokens = tokensOf(S);
  if (!llvm::all_of(S->decls(), [&](const Decl *D) {
        return isStatic(D, Facts) && canComeEarlier(D);
      }))
    return false;
  bool NeedsGuard = CompiledIf && Pattern->isDependentContext() &&
                    !llvm::all_of(S->decls(), isValidInAnyInstance);
  if (NeedsGuard &&
      !(S->isSingleDecl() && isa<TypedefNameDecl>(S->getSingleDecl())))
    return false;

  SmallVector<const NamedDecl *> Keeping, Renaming;
  for (const Decl *D : S->decls())
    if (const auto *Named = dyn_cast<NamedDecl>(D);
        Named && Named->getIdentifier())
      (isNameFree(Named->getName(), Tokens.First) || !canRename(Named)
           ? Keeping
           : Renaming)
          .push_back(Named);
  if (!canGoBeforeLoop(Tokens, Renaming))
    return false;
  for (const NamedDecl *D : Renaming)
    rename(D);
  for (const NamedDecl *D : Keeping) {
    NamesBeforeLoop.insert(D->getName());
    outerMeaning(D->getName());
  }

  const ir::Expr *Text =
      F->add(withAccesses(Source.render(Tokens, {}, true), true));
  if (NeedsGuard) {
    unsigned Name = Source.indexOf(S->getSingleDecl()->getLocation());
    Text = F->primitive(
        Primitive::GuardedAlias,
        {F->text(freshName("pick")), CompiledIf, Text, text({Name, Name})});
  }
  // The comments just before it, and after it, go along.
  if (Current && Current->hasOnlyComments())
    llvm::append_range(F->Declarations,
                       std::exchange(Current->Instructions, {}));
  llvm::append_range(F->Declarations, collect([&] {
                       add({ir::Instruction::Kind::Verbatim, Text});
                       flushTrailingComments(Tokens.Last,
                                             /*StayTrailing=*/true);
                     }));
  return true;
}

} // namespace unrecurse
