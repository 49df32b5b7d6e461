// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Moves the declarations that do nothing at run time before the loop, where
/// every step can see them: types, constants and static variables.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// Whether running \p S may tell two equal constants apart by their addresses.
static bool comparesAddresses(const Stmt *S,
                              llvm::SmallPtrSetImpl<const Stmt *> &Seen) {
  if (!S || !Seen.insert(S).second)
    return false;
  auto MayPointToConstant = [](const Expr *E) {
    QualType Pointee = E->getType()->getPointeeType();
    return !Pointee.isNull() &&
           (Pointee.isConstQualified() || Pointee->isVoidType()) &&
           !isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(
               E->IgnoreParenImpCasts());
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(S);
      Binary && Binary->isEqualityOp() &&
      MayPointToConstant(Binary->getLHS()) &&
      MayPointToConstant(Binary->getRHS()))
    return true;
  if (const auto *Cast = dyn_cast<CastExpr>(S);
      Cast && Cast->getCastKind() == CK_PointerToIntegral &&
      MayPointToConstant(Cast->getSubExpr()))
    return true;
  const FunctionDecl *Callee = nullptr;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    Callee = Construct->getConstructor();
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    Callee = Call->getDirectCallee();
    if (!Callee || !(Callee->hasBody() || Callee->isImplicit() ||
                     Callee->getBuiltinID() || isInSystemHeader(*Callee)))
      return true;
  }
  return (Callee && comparesAddresses(Callee->getBody(), Seen)) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) {
           return comparesAddresses(Child, Seen);
         });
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
  if (Var->isConstexpr()) {
    const CXXRecordDecl *Class = classOf(Facts.instanceOf(Var)->getType());
    llvm::SmallPtrSet<const Stmt *, 32> Seen;
    const auto *Function = cast<Decl>(Facts.instanceOf(Var)->getDeclContext());
    return !(Facts.variable(Var).Escapes &&
             comparesAddresses(Function->getBody(), Seen)) &&
           (!Class || !Class->hasDefinition() || !Class->hasMutableFields());
  }
  return Init && Type.isConstQualified() && !Type.isVolatileQualified() &&
         !Type->isDependentType() && Type->isArithmeticType() &&
         !Init->isTypeDependent() && !Facts.variable(Var).Escapes &&
         (Init->isValueDependent()
              ? Type->isIntegerType() && Facts.variable(Var).IsConstant
              : Init->isCXX11ConstantExpr(Var->getASTContext()));
}

/// Whether another configuration may compute \p S at run time.
static bool mayBeVariable(const Stmt *S, const Configurations &Configs,
                          const FunctionDecl *User) {
  return anyNode(S, [&](const Stmt *Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    return Configs.isInVaryingMacro(Node->getBeginLoc()) ||
           (Name && Configs.mayBeReplaced(Name->getDecl(), User));
  });
}

/// Whether no program can tell when the static variable \p Var is initialised.
static bool startsUnnoticed(const VarDecl *Var) {
  ASTContext &Context = Var->getASTContext();
  const Expr *Init = Var->getInit();
  if (!Init || Init->isValueDependent() || !diesUnnoticed(Var->getType()))
    return !Init;
  auto IsConstant = [&](const Expr *E) {
    // A variable's address is constant, but the constructor reads its value.
    if (const Expr *Named = asWritten(E); !E->isDefaultArgument() &&
                                          Named->isGLValue() &&
                                          !Named->getType().isConstant(Context))
      return false;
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
           isInSystemHeader(*Construct->getConstructor())) &&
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

namespace {

struct DeclMover : Lowerer {
  bool isInUnparsedText(StringRef Name) {
    return llvm::any_of(unparsedWords(),
                        [&](auto &Word) { return Word.Text == Name; });
  }

  /// Whether \p Name, which is declared from token \p First on, means nothing
  /// else in the rest of the function.
  bool isNameFree(StringRef Name, unsigned First) const {
    auto Uses = Names.Unqualified.find(Name);
    return !Texts.NamesBeforeLoop.contains(Name) &&
           llvm::none_of(Pattern->parameters(),
                         [&](auto *P) { return P->getName() == Name; }) &&
           (Uses == Names.Unqualified.end() ||
            (Uses->second.front() >= First &&
             Uses->second.back() <= B.ScopeEnd));
  }

  /// Whether every use of \p D is known, so that it can have another name.
  bool canRename(const NamedDecl *D) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (Var ? Var->hasExternalStorage() : !isa<TypedefNameDecl>(D))
      return false;
    unsigned Declared = Source.indexOf(D->getLocation());
    return !isInUnparsedText(D->getName()) &&
           llvm::all_of(
               Names.Unqualified.lookup(D->getName()), [&](unsigned Token) {
                 return Token <= Declared || Token > B.ScopeEnd ||
                        Names.ByToken.contains(Token) ||
                        llvm::is_contained(Names.UsesOf.lookup(D), Token);
               });
  }

  void rename(const NamedDecl *D) {
    const ir::Expr *Name = F->text(freshName(D->getName()));
    Source.substitute(Source.indexOf(D->getLocation()), Name);
    for (unsigned Token : Names.UsesOf.lookup(D))
      Source.substitute(Token, Name);
    Types.Renamed.insert(D->getName());
  }

  /// Whether a declaration means the same before the loop, and hides nothing
  /// from there but with the names of \p Renaming.
  bool canGoBeforeLoop(TokenRange Tokens,
                       ArrayRef<const NamedDecl *> Renaming = {}) {
    if (Facts.hasCall(Tokens) ||
        (Sig.Self && llvm::any_of(Names.UsesOfThis, [&](const auto &Use) {
           return Tokens.contains({Use.Token, Use.Token});
         })))
      return false;
    for (unsigned Token = Tokens.First; Token <= Tokens.Last; ++Token) {
      auto It = Names.ByToken.find(Token);
      if (It == Names.ByToken.end())
        continue;
      if (const ValueDecl *Named = It->second.Decl) {
        if (Named->isImplicit() ||
            (B.Variables.contains(Named) &&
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
  std::optional<Hole> moveType(const TagDecl *Tag) {
    TokenRange Tokens = Source.rangeOf(Tag->getSourceRange());
    if (B.CompiledIf || !canGoBeforeLoop(Tokens) ||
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
    Texts.NamesBeforeLoop.insert(Name);
    B.declareBeforeLoop(F->text(
        {Alias, ";"}, Texts.statement(Source.render(Tokens, {}, true))));
    return Hole{Tokens, F->text(Name)};
  }

  /// Whether the text outside the scope of \p Directive has no name or operator
  /// that it would bring in.
  bool changesNothingOutside(const UsingDirectiveDecl &Directive) {
    llvm::SetVector<const NamespaceDecl *> Spaces;
    Spaces.insert(Directive.getNominatedNamespace());
    for (size_t Next = 0; Next != Spaces.size(); ++Next)
      for (const UsingDirectiveDecl *Inner : Spaces[Next]->using_directives())
        Spaces.insert(Inner->getNominatedNamespace());
    auto Declares = [&](DeclarationName Name) {
      return llvm::any_of(Spaces, [&](const NamespaceDecl *Space) {
        return !Space->lookup(Name).empty() ||
               Input.Configs.isConditional(Space->getLocation(),
                                           Pattern->getLocation());
      });
    };
    auto IsBroughtIn = [&](StringRef Name) {
      return !Name.empty() && Declares(&Context.Idents.get(Name));
    };
    TokenRange Own = {Source.indexOf(Directive.getLocation()), B.ScopeEnd};
    for (unsigned Token : llvm::seq(Source.body().First, Source.body().Last))
      if (!Own.contains({Token, Token}) && !Names.ByToken.contains(Token) &&
          (IsBroughtIn(Source.unqualifiedName(Token)) ||
           Source[Token].hasUDSuffix()))
        return false;
    auto IsOverloadable = [](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      return E && !E->getType().isNull() && E->getType()->isOverloadableType();
    };
    for (const auto &[Tokens, Written] : Names.Expressions) {
      const Expr *E = asWritten(Written);
      const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      OverloadedOperatorKind Kind =
          Call ? Call->getOperator() : operatorOf(E).Kind;
      if (Kind != OO_None && !Own.contains(Tokens) &&
          anyNode(E, IsOverloadable) &&
          Declares(Context.DeclarationNames.getCXXOperatorName(Kind)))
        return false;
    }
    return llvm::none_of(unparsedWords(), [&](const BodyLayout::Word &Word) {
      return IsBroughtIn(Word.Text);
    });
  }

  /// Whether moving \p D ahead of the statements before it changes nothing.
  bool canComeEarlier(const Decl *D) {
    if (B.Current == F->Entry && B.Current->hasOnlyComments() &&
        B.ScopeEnd == Source.body().Last)
      return true;
    if (const auto *Using = dyn_cast<UsingDecl>(D))
      return Using->getIdentifier() && !isInUnparsedText(Using->getName());
    if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(D))
      return changesNothingOutside(*Directive);
    if (isa<UsingEnumDecl>(D))
      return false;
    // Device code has only constant initialisers for these.
    const auto *Var = dyn_cast<VarDecl>(D);
    return !Var || !Var->isStaticLocal() || !runsOnHost(Pattern) ||
           startsUnnoticed(Facts.instanceOf(Var));
  }

  bool moveStatement(const DeclStmt *S) {
    TokenRange Tokens = tokensOf(S);
    if (!llvm::all_of(S->decls(), [&](const Decl *D) {
          const auto *Var = dyn_cast<VarDecl>(D);
          return isStatic(D, Facts) && canComeEarlier(D) &&
                 (!Var || !Var->hasLocalStorage() || Var->isConstexpr() ||
                  Names.InType.contains(Var) ||
                  !mayBeVariable(Var->getInit(), Input.Configs, Pattern));
        }))
      return false;
    bool NeedsGuard = B.CompiledIf && Pattern->isDependentContext() &&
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
      Texts.NamesBeforeLoop.insert(D->getName());
      Texts.outerMeaning(D->getName());
    }

    const ir::Expr *Text = Texts.statement(Source.render(Tokens, {}, true));
    if (NeedsGuard) {
      unsigned Name = Source.indexOf(S->getSingleDecl()->getLocation());
      Text = F->primitive(Primitive::GuardedAlias,
                          {F->text(freshName("pick")), B.CompiledIf, Text,
                           Texts.text({Name, Name})});
    }
    // The comments just before it, and after it, go along.
    if (B.Current && B.Current->hasOnlyComments())
      llvm::append_range(F->Declarations,
                         std::exchange(B.Current->Instructions, {}));
    llvm::append_range(F->Declarations, B.collect([&] {
      B.verbatim(Text);
      Texts.flushTrailingComments(Tokens.Last,
                                  /*StayTrailing=*/true);
    }));
    return true;
  }
};

} // namespace

bool Lowerer::moveBeforeLoop(const DeclStmt *S) {
  return DeclMover{*this}.moveStatement(S);
}

std::optional<Hole> Lowerer::moveTypeBeforeLoop(const TagDecl *Tag) {
  return DeclMover{*this}.moveType(Tag);
}

} // namespace unrecurse
