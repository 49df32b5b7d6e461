// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Escape analysis. Whatever is not known to be harmless counts as an escape.

#include "unrecurse/Analysis/Body/AddressTracker.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unrecurse {

/// What runs of a lambda for which no closure is made.
static SmallVector<Stmt *> inlinedParts(LambdaExpr *Lambda) {
  SmallVector<Stmt *> Parts;
  if (FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
    for (const FunctionDecl *Instance : Generic->specializations())
      Parts.push_back(Instance->getBody());
  else
    Parts.push_back(Lambda->getBody());
  llvm::erase(Parts, nullptr);
  for (auto [Capture, Init] :
       llvm::zip(Lambda->captures(), Lambda->capture_inits()))
    if (Lambda->isInitCapture(&Capture))
      Parts.push_back(Init);
  return Parts;
}

AddressTracker::Body &AddressTracker::bodyOf(const FunctionDecl *Function) {
  auto [It, IsNew] = Bodies.try_emplace(Function);
  Body &Found = It->second;
  if (!IsNew)
    return Found;

  SmallVector<Stmt *> Pending = {Function->getBody()};
  Found.Parents = std::make_unique<ParentMap>(Function->getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Found.Parents->addStmt(Pending.emplace_back(Init->getInit()));
  // The body of a lambda that the recursion goes through joins the function's.
  auto IsInner = [&](const LambdaExpr *Lambda) {
    return RelayingClosures.contains(Lambda->getLambdaClass()) ||
           llvm::any_of(RecursiveCalls, [&](const Stmt *Call) {
             return invocationOf(Call).Callee == Lambda->getCallOperator();
           });
  };
  while (!Pending.empty()) {
    Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      Found.References[Reference->getDecl()].push_back(Reference);
    else if (const auto *Self = dyn_cast<CXXThisExpr>(S))
      Found.References[nullptr].push_back(Self);
    else if (auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      Found.Parents->addStmt(Pending.emplace_back(Default->getExpr()));
    else if (auto *Lambda = dyn_cast<LambdaExpr>(S); Lambda && IsInner(Lambda))
      for (Stmt *Part : inlinedParts(Lambda))
        Found.Parents->addStmt(Pending.emplace_back(Part));
    else if (Lambda)
      llvm::append_range(Pending, Lambda->capture_inits());
    else if (auto *Copy = dyn_cast<ArrayInitLoopExpr>(S))
      Pending.push_back(Copy->getCommonExpr()->getSourceExpr());
    else
      llvm::append_range(Pending, S->children());
  }
  return Found;
}

ArrayRef<const Expr *> AddressTracker::references(const Decl *Variable) {
  auto &All = bodyOf(Root).References;
  auto It = All.find(Variable);
  return It == All.end() ? ArrayRef<const Expr *>() : It->second;
}

bool AddressTracker::isLoaded(const Expr *E) {
  const ParentMap &Parents = *bodyOf(Root).Parents;
  const Stmt *Parent = Parents.getParentIgnoreParens(E);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Parent))
    return isa<FieldDecl>(Member->getMemberDecl()) && isLoaded(Member);
  if (!loadedBy(Parent))
    return false;
  // An overloaded function might prefer a reference to what is not const.
  const auto *Call = dyn_cast_or_null<CallExpr>(
      Parents.getParentIgnoreParenImpCasts(const_cast<Stmt *>(Parent)));
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return !Callee ||
         llvm::none_of(
             Callee->getDeclContext()->getRedeclContext()->lookup(
                 Callee->getDeclName()),
             [](const NamedDecl *Overload) {
               const FunctionDecl *Other = Overload->getAsFunction();
               return Other && llvm::any_of(Other->parameters(), [](auto *P) {
                        QualType Type = P->getType();
                        return Type->isReferenceType() &&
                               !Type->getPointeeType().isConstQualified();
                      });
             });
}

bool AddressTracker::isDiscarded(const Expr *E) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(
      bodyOf(Root).Parents->getParentIgnoreParens(E));
  return Cast && Cast->getCastKind() == CK_ToVoid;
}

AddressUse AddressTracker::follow(const Expr *E) {
  AddressUse Use = follow(Root, E);
  Use.Escapes |= Use.IsReturned;
  // Elsewhere a macro may assign to its argument, or a function take it by
  // reference.
  const auto *Call = dyn_cast_or_null<CallExpr>(
      bodyOf(Root).Parents->getParentIgnoreParenImpCasts(
          const_cast<Expr *>(E)));
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Configs.isInVaryingMacro(E->getExprLoc()) ||
      (Callee && Callee->getDefinition() != Root &&
       !RecursiveCalls.contains(Call) && Configs.mayBeReplaced(Callee, Root)))
    Use.Writes = Use.Strays = true;
  // Or a macro may name another member.
  while ((E = dyn_cast_or_null<MemberExpr>(bodyOf(Root).Parents->getParent(E))))
    Use.Strays |= Configs.isInVaryingMacro(E->getExprLoc());
  return Use;
}

static bool staysWithin(const CastExpr *Cast) {
  return llvm::is_contained({CK_NoOp, CK_DerivedToBase,
                             CK_UncheckedDerivedToBase, CK_ArrayToPointerDecay},
                            Cast->getCastKind());
}

/// Whether \p Parent names a part of what its operand does, or points to it.
static bool selectsWithin(const Expr *Parent) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Parent))
    return staysWithin(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Parent))
    return Unary->getOpcode() == UO_AddrOf || Unary->getOpcode() == UO_Deref;
  if (const auto *Member = dyn_cast<MemberExpr>(Parent))
    return selectsPart(Member) || isa<CXXMethodDecl>(Member->getMemberDecl());
  return isa<ParenExpr, ArraySubscriptExpr, FullExpr>(Parent);
}

/// Whether \p Parent computes an address from that of \p Child in another way.
static bool passesOn(const Expr *Parent, const Expr *Child) {
  if (const auto *Cast = dyn_cast<CastExpr>(Parent))
    return Cast->isGLValue() || (Cast->getType()->isPointerType() &&
                                 Cast->getCastKind() != CK_LValueToRValue);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
    return (Binary->isCommaOp() && Binary->getRHS() == Child) ||
           (Binary->isAdditiveOp() && Binary->getType()->isPointerType());
  return isa<ConditionalOperator>(Parent);
}

/// Whether \p Parent is done with the address once it has looked at it.
static bool consumes(const Stmt *Parent) {
  if (const auto *Cast = dyn_cast<CastExpr>(Parent))
    return llvm::is_contained({CK_LValueToRValue, CK_ToVoid,
                               CK_PointerToBoolean, CK_LValueToRValueBitCast},
                              Cast->getCastKind());
  if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
    return Binary->isCommaOp();
  return isa<MemberExpr, UnaryExprOrTypeTraitExpr, CompoundStmt, IfStmt,
             ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchCase,
             LabelStmt>(Parent);
}

static bool strays(const Expr *Parent) {
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Parent))
    return !selectsPart(Subscript);
  if (const auto *Cast = dyn_cast<CastExpr>(Parent))
    return !staysWithin(Cast);
  const auto *Binary = dyn_cast<BinaryOperator>(Parent);
  return Binary && Binary->isAdditiveOp();
}

AddressUse AddressTracker::follow(const FunctionDecl *Function, const Expr *E) {
  const ParentMap &Parents = *bodyOf(Function).Parents;
  AddressUse Use;
  for (bool IsComputed = false;;) {
    const Stmt *Above = Parents.getParent(E);
    const auto *Parent = dyn_cast_or_null<Expr>(Above);
    if (!Above)
      return AddressUse::unknown();
    // A statement expression has the value of its last statement.
    if (isa_and_nonnull<StmtExpr>(Parents.getParent(Above)))
      return AddressUse::unknown();
    if (isa<ReturnStmt>(Above))
      return Use |= {.IsReturned = true};
    if (isa<GCCAsmStmt>(Above) && E->isGLValue())
      return Use |= {.Writes = true, .Strays = true};
    if (const auto *Declaration = dyn_cast<DeclStmt>(Above)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Alias = dyn_cast<VarDecl>(D);
            Function != Root && Alias && Alias->getInit() == E &&
            Alias->hasLocalStorage() && !isa<DecompositionDecl>(Alias))
          return Use |= followAlias(Function, Alias);
      return AddressUse::unknown();
    }

    bool IsCall = isa_and_nonnull<CallExpr, CXXConstructExpr>(Parent);
    bool IsWrite = storedBy(Above) == E;
    bool Selects = Parent && selectsWithin(Parent);
    bool Passes = Parent && !Selects && passesOn(Parent, E);
    // A choice between scalars is made after any call in its condition.
    if (isa<ConditionalOperator>(Above) &&
        loadedBy(Parents.getParentIgnoreParens(Above)) &&
        Parent->getType()->isScalarType())
      return Use;
    if (Parent && Function == Root && (IsComputed || Passes) && IsSplit(Parent))
      return AddressUse::unknown();
    if (IsCall) {
      AddressUse InCallee = ofArgument(Parent, E);
      bool ComesBack = std::exchange(InCallee.IsReturned, false);
      Use |= InCallee;
      if (!ComesBack)
        return Use;
    } else if (IsWrite) {
      Use.Writes = true;
      if (!Parent->isGLValue())
        return Use;
    } else if (!Selects && !Passes) {
      Use.Strays |=
          isa_and_nonnull<CastExpr>(Parent) &&
          cast<CastExpr>(Parent)->getCastKind() == CK_LValueToRValueBitCast;
      return consumes(Above) ? Use : AddressUse::unknown();
    }
    Use.Strays |= strays(Parent);
    IsComputed |= !Selects;
    E = Parent;
  }
}

/// \p Alias is a reference or a pointer that starts out with the address.
AddressUse AddressTracker::followAlias(const FunctionDecl *Function,
                                       const Decl *Alias) {
  // An initialiser may mention its own variable.
  if (Alias && !isa<ParmVarDecl>(Alias))
    if (auto [It, IsNew] =
            Summaries.try_emplace({Alias, 0}, AddressUse::unknown());
        !IsNew)
      return It->second;

  Body &In = bodyOf(Function);
  bool IsPointer =
      Alias && !cast<ValueDecl>(Alias)->getType()->isReferenceType();
  AddressUse Use;
  for (const Expr *E : In.References.lookup(Alias)) {
    const Stmt *Load = In.Parents->getParentIgnoreParens(E);
    if (IsPointer && !loadedBy(Load))
      return AddressUse::unknown();
    Use |= follow(Function, IsPointer ? cast<Expr>(Load) : E);
  }
  return Use;
}

AddressUse AddressTracker::ofArgument(const Expr *Call, const Expr *Argument) {
  auto [Callee, Object, Arguments] = invocationOf(Call);
  // The callee runs when its caller's registers are gone.
  if (!Callee ||
      (RecursiveCalls.contains(Call) && Callee->getDefinition() != Root))
    return AddressUse::unknown();
  const auto *It = llvm::find(Arguments, Argument);
  return ofParameter(
      Callee, It == Arguments.end() ? This : int(It - Arguments.begin()));
}

/// Library functions with no body that are known to keep no pointer.
static bool forgetsPointers(const FunctionDecl *Callee,
                            const TargetInfo &Target) {
  StringRef Name = plainName(Callee);
  Name.consume_front("__builtin_");
  return Name.starts_with(Target.LibraryPrefix) ||
         llvm::is_contained({"memcpy", "memset", "memmove"}, Name);
}

/// Whether code that the body lacks may get hold of the parameter \p Index.
bool AddressTracker::hasHiddenUse(const FunctionDecl *Definition,
                                  int Index) const {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
  const HiddenText &Hidden = Configs.hiddenIn(Definition);
  if (Hidden.IsArbitrary || Configs.mayBeReplaced(Definition, Root) ||
      (Constructor && Constructor->isInheritingConstructor()))
    return true;
  if (Index != This)
    return Hidden.Words.contains(Definition->getParamDecl(Index)->getName());
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  return Method && llvm::any_of(Hidden.Words.keys(), [&](StringRef Word) {
           return Word == "this" || Method->getParent()->isLambda() ||
                  Method->getParent()->hasMemberName(
                      &Method->getASTContext().Idents.get(Word));
         });
}

AddressUse AddressTracker::ofParameter(const FunctionDecl *Callee, int Index) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isTrivial())
    return {.Writes = Index == This,
            .IsReturned = Index == This && Method->isOverloadedOperator()};
  if (Method && Method->isStatic() && Index == This)
    return {};
  if (llvm::is_contained({Builtin::BImove, Builtin::BIforward,
                          Builtin::BIas_const, Builtin::BIaddressof},
                         Builtin::ID(Callee->getBuiltinID())))
    return {.IsReturned = true};

  const FunctionDecl *Definition = nullptr;
  if (!Callee->hasBody(Definition) && forgetsPointers(Callee, Configs.target()))
    return {.Writes = true,
            .IsReturned = Callee->getReturnType()->isPointerType(),
            .Strays = true};
  if (Definition == Root && unsigned(Index) < Copied.size() && Copied[Index])
    return {};
  if (!Definition || !Definition->getBody() || Definition == Root ||
      isVirtual(Method) || Index >= int(Callee->getNumParams()))
    return AddressUse::unknown();

  // A callee that is itself recursive finds this first answer.
  if (auto [It, IsNew] =
          Summaries.try_emplace({Definition, Index}, AddressUse::unknown());
      !IsNew)
    return It->second;
  if (hasHiddenUse(Definition, Index))
    return AddressUse::unknown();
  AddressUse Use = followAlias(
      Definition, Index == This ? nullptr : Definition->getParamDecl(Index));
  // A lambda's text names its copies as it would the variables.
  if (Method && Index == This && Method->getParent()->isLambda()) {
    Use = {.Writes = !Method->isConst(), .Strays = true};
    for (const auto &[Named, References] : bodyOf(Definition).References)
      for (const Expr *E : References)
        if (const auto *Name = dyn_cast<DeclRefExpr>(E);
            !Name || Name->refersToEnclosingVariableOrCapture()) {
          AddressUse OfCopy = follow(Definition, E);
          Use.Escapes |= OfCopy.Escapes || OfCopy.IsReturned;
          Use.Writes |=
              OfCopy.Writes && Method->getParent()->hasMutableFields();
        }
  }
  Summaries[{Definition, Index}] = Use;
  return Use;
}

bool AddressTracker::keepsOwnAddress(QualType Type) {
  const CXXRecordDecl *Record = classOf(Type);
  if (!Record || !Record->hasDefinition())
    return false;
  Record = Record->getDefinition();
  if (auto It = KeepsAddress.find(Record); It != KeepsAddress.end())
    return It->second;

  auto Leaks = [&](const FunctionDecl *Function) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function);
    return Constructor && Constructor->isUserProvided() &&
           (Constructor->isReferenced() || Constructor->hasBody()) &&
           ofParameter(Constructor, This).Escapes;
  };
  bool Keeps = llvm::any_of(Record->bases(), [&](const CXXBaseSpecifier &Base) {
    return keepsOwnAddress(Base.getType());
  });
  for (const Decl *Member : Record->decls()) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member))
      Keeps |=
          keepsOwnAddress(Field->getType()) ||
          anyNode(Field->getInClassInitializer(), llvm::IsaPred<CXXThisExpr>);
    else if (const auto *Function = dyn_cast<FunctionDecl>(Member))
      Keeps |= Leaks(Function);
    else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      Keeps |= llvm::any_of(Template->specializations(), Leaks);
  }
  return KeepsAddress[Record] = Keeps;
}

} // namespace unrecurse
