// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Walks a function's pattern, types and lambdas included, for its mentions.

#include "unrecurse/Analysis/Body/Mentions.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {
namespace {

class Collector : public DynamicRecursiveASTVisitor {
public:
  Collector(Mentions &Found, const FunctionDecl *Pattern,
            const BodyTokens &Source, const InstanceFacts &Facts)
      : Found(Found), Pattern(Pattern), Source(Source), Facts(Facts),
        Parents(Pattern->getBody()) {}

  /// A constructor's initialisers count if they are among the body's tokens.
  void traverseCode() {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Pattern))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        if (Init->isWritten() &&
            Source.find(Init->getRParenLoc()) > Source.body().First) {
          Initializers.push_back(Init->getInit());
          Parents.addStmt(Init->getInit());
          TraverseStmt(Init->getInit());
        }
    TraverseStmt(Pattern->getBody());
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    if (llvm::any_of(Facts.calls(), [&](const auto &Call) {
          return llvm::any_of(Call.second.alternatives(), [&](auto &Site) {
            return Site.Callee == Lambda->getCallOperator();
          });
        })) {
      Found.Lambdas[Lambda->getCallOperator()] = Lambda;
      return DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
    }
    bool NamesThis = false;
    for (const LambdaCapture &Capture : Lambda->explicit_captures()) {
      if (!Capture.capturesThis() || InLocalClass)
        continue;
      if (Capture.getCaptureKind() == LCK_StarThis ||
          Lambda->getCaptureDefault() == LCD_ByCopy)
        Found.AwkwardCapture = Lambda->getBeginLoc();
      useThis(Capture.getLocation(), false);
      NamesThis = true;
    }
    size_t Uses = Found.UsesOfThis.size();
    llvm::SaveAndRestore Inside(InLambda, true);
    DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
    if (!NamesThis && Lambda->getCaptureDefault() == LCD_ByRef &&
        Found.UsesOfThis.size() != Uses)
      Found.DefaultCaptures.push_back(
          Source.indexOf(Lambda->getCaptureDefaultLoc()));
    return true;
  }

  bool TraverseCXXRecordDecl(CXXRecordDecl *Record) override {
    VisitNamedDecl(Record);
    llvm::SaveAndRestore Inside(InLocalClass, true);
    return DynamicRecursiveASTVisitor::TraverseCXXRecordDecl(Record);
  }

  bool VisitNamedDecl(NamedDecl *D) override {
    if (!D->getIdentifier() || isa<LabelDecl>(D) || InLocalClass)
      return true;
    if (std::optional<unsigned> Token = Source.find(D->getLocation());
        Token && Found.ByToken.try_emplace(*Token).second)
      ++Found.LocalNames[D->getName()];
    if (const auto *Var = dyn_cast<VarDecl>(D);
        Var && Var->getType()->isVariablyModifiedType())
      unsupported(D->getLocation(), "a variable-length array");
    return true;
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc Type, bool Qualifier) override {
    llvm::SaveAndRestore Inside(InUnevaluated, true);
    return DynamicRecursiveASTVisitor::TraverseDecltypeTypeLoc(Type, Qualifier);
  }
  bool TraverseStmt(Stmt *S) override {
    llvm::SaveAndRestore Inside(
        InUnevaluated,
        InUnevaluated || isa_and_nonnull<UnaryExprOrTypeTraitExpr,
                                         CXXNoexceptExpr, RequiresExpr>(S));
    return DynamicRecursiveASTVisitor::TraverseStmt(S);
  }
  bool TraverseVarDecl(VarDecl *Var) override {
    llvm::SaveAndRestore Inside(InConstexpr, Var->isConstexpr());
    return DynamicRecursiveASTVisitor::TraverseVarDecl(Var);
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Type) override {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Type.getUnderlyingExpr()))
      Found.InDecltype.try_emplace(Name->getDecl(), Name->getLocation());
    return true;
  }

  bool VisitVarDecl(VarDecl *Var) override {
    if (!isa<ParmVarDecl>(Var) && Var->getTypeSourceInfo())
      deduceFrom(Var->getInit(), Var->getTypeSourceInfo()->getType());
    return true;
  }
  bool VisitReturnStmt(ReturnStmt *Return) override {
    for (const Stmt *S = Return; S; S = Parents.getParent(S))
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
        deduceFrom(Return->getRetValue(),
                   Lambda->getCallOperator()->getDeclaredReturnType());
        break;
      }
    return true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    if (std::optional<unsigned> Token = Source.find(Type.getNameLoc()))
      Found.UsesOf[Type.getDecl()].push_back(*Token);
    return true;
  }

  bool VisitExpr(Expr *E) override {
    if (std::optional<TokenRange> Tokens = Source.tokensOf(E))
      Found.Expressions.try_emplace(*Tokens, E);
    return true;
  }

  bool VisitPredefinedExpr(PredefinedExpr *Name) override {
    if (!Pattern->getASTContext().getSourceManager().isInSystemMacro(
            Name->getLocation()))
      Found.OwnName = Name->getLocation();
    return true;
  }

  bool VisitSourceLocExpr(SourceLocExpr *Asked) override {
    if (Asked->getIdentKind() == SourceLocIdentKind::Function)
      Found.OwnName = Asked->getLocation();
    return true;
  }
  bool VisitCXXDefaultArgExpr(CXXDefaultArgExpr *Default) override {
    auto *Asked = dyn_cast<SourceLocExpr>(Default->getExpr()->IgnoreImplicit());
    return !Asked || VisitSourceLocExpr(Asked);
  }

  bool VisitLabelStmt(LabelStmt *Label) override {
    if (!InLambda && !InLocalClass)
      Found.Labels.push_back(Source.indexOf(Label->getIdentLoc()));
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Call->getCallee());
    const IdentifierInfo *Callee = Name ? Name->getDecl()->getIdentifier()
                                   : Lookup
                                       ? Lookup->getName().getAsIdentifierInfo()
                                       : nullptr;
    if (!Callee || InLambda)
      return true;
    StringRef Word = Callee->getName();
    Word.consume_front("__builtin_");
    if (llvm::is_contained({"alloca", "alloca_with_align", "setjmp", "_setjmp",
                            "frame_address", "return_address"},
                           Word))
      unsupported(Call->getBeginLoc(),
                  "a call that depends on the native stack");
    return true;
  }

  bool VisitIndirectGotoStmt(IndirectGotoStmt *Goto) override {
    return unsupported(Goto->getBeginLoc(), "a computed goto");
  }
  bool VisitCoroutineBodyStmt(CoroutineBodyStmt *Body) override {
    return unsupported(Body->getBeginLoc(), "a coroutine");
  }

  bool VisitCXXThisExpr(CXXThisExpr *This) override {
    if (!This->isImplicit())
      useThis(This->getLocation(), false);
    return true;
  }
  bool VisitMemberExpr(MemberExpr *Member) override {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (Field && Field->isAnonymousStructOrUnion())
      return true;
    const Expr *Base = Member->getBase()->IgnoreImpCasts();
    for (const MemberExpr *Outer; (Outer = dyn_cast<MemberExpr>(Base)) &&
                                  !Outer->getMemberDecl()->getDeclName();)
      Base = Outer->getBase()->IgnoreImpCasts();
    if (Base->isImplicitCXXThis())
      useMember(Member);
    return true;
  }
  bool VisitUnresolvedMemberExpr(UnresolvedMemberExpr *Member) override {
    if (Member->isImplicitAccess())
      useMember(Member);
    return true;
  }
  bool VisitCXXDependentScopeMemberExpr(
      CXXDependentScopeMemberExpr *Member) override {
    if (Member->isImplicitAccess())
      useMember(Member);
    return true;
  }

  bool
  VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *Name) override {
    if (Facts.isImplicitMember(Source.indexOf(Name->getBeginLoc())))
      useThis(Name->getBeginLoc(), true);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    const ValueDecl *D = Name->getDecl();
    std::optional<unsigned> Token = Source.find(Name->getLocation());
    if (!Token || !isa<VarDecl, BindingDecl>(D) ||
        !Pattern->Encloses(D->getDeclContext()))
      return true;
    Found.UsesOf[D].push_back(*Token);
    Mention M = {.Decl = D, .MayWrite = Facts.use(Name->getLocation()).Writes};
    if ((InConstexpr && !InLambda) || !isEvaluated(Name)) {
      if (!InUnevaluated && !InLambda && !InLocalClass)
        Found.InConstant[D].push_back(*Token);
      Found.InType.try_emplace(D, Name->getLocation());
      M.MayWrite = false;
    } else if (!InLambda) {
      classify(Name, M);
    } else if (Name->isNonOdrUse() == NOUR_Constant) {
      // A lambda reads a constant without capturing it.
      Found.InType.try_emplace(D, Name->getLocation());
    }
    Found.ByToken[*Token] = std::move(M);
    return true;
  }

private:
  bool unsupported(SourceLocation Loc, StringRef What) {
    if (!Found.Unsupported)
      Found.Unsupported = {Loc, What};
    return true;
  }

  /// `decltype(auto)` applies `decltype` to \p Value.
  void deduceFrom(const Expr *Value, QualType Declared) {
    const auto *Auto = dyn_cast<AutoType>(Declared.getTypePtr());
    if (!Value || !Auto || !Auto->isDecltypeAuto())
      return;
    if (const auto *Name = dyn_cast<DeclRefExpr>(asWritten(Value)))
      Found.InDecltype.try_emplace(Name->getDecl(), Name->getLocation());
  }

  void useThis(SourceLocation Loc, bool IsImplicit, bool IsTemplate = false) {
    if (!InLocalClass)
      Found.UsesOfThis.push_back({Source.indexOf(Loc), IsImplicit, IsTemplate});
  }

  template <class Member> void useMember(const Member *M) {
    SourceLocation Loc = M->getQualifierLoc()
                             ? M->getQualifierLoc().getBeginLoc()
                             : M->getMemberLoc();
    useThis(Loc, true,
            M->hasExplicitTemplateArgs() && !M->getQualifierLoc() &&
                Pattern->getDeclContext()->isDependentContext());
  }

  /// False in a type, a template argument, or where a constant is required.
  bool isEvaluated(const Stmt *S) const {
    for (const Stmt *Parent; (Parent = Parents.getParent(S)); S = Parent) {
      const auto *If = dyn_cast<IfStmt>(Parent);
      if (isa<ConstantExpr>(Parent) ||
          (If && If->isConstexpr() && If->getCond() == S))
        return false;
    }
    return S == Pattern->getBody() || llvm::is_contained(Initializers, S);
  }

  /// Whether saving \p Member by itself is possible, and saves all of it.
  static bool standsAlone(const MemberExpr *Member) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    return Field && !Member->isArrow() && !Member->hasQualifier() &&
           !Field->isBitField() && Field->getIdentifier() &&
           !Field->getParent()->isUnion() && !Field->hasAttrs() &&
           !Field->getParent()->hasAttr<PackedAttr>() &&
           !Field->getParent()->hasAttr<MaxFieldAlignmentAttr>() &&
           !Field->getType()->isReferenceType() &&
           !Field->getType()->isDependentType() &&
           !Field->getType().isVolatileQualified();
  }

  /// Whether every evaluation of its full expression evaluates \p S.
  bool isUnconditional(const Stmt *S) const {
    for (const Stmt *Parent;
         isa_and_nonnull<Expr>(Parent = Parents.getParent(S)); S = Parent) {
      WrittenOperator Op = operatorOf(Parent);
      const auto *Call = dyn_cast<CallExpr>(Parent);
      if (!isa<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr,
               UnaryOperator, BinaryOperator, MemberExpr, ArraySubscriptExpr,
               CallExpr, CXXConstructExpr>(Parent) ||
          (Call && Call->getBuiltinCallee()) ||
          (Op.isLogical() && Op.Right == S))
        return false;
    }
    // A statement expression may hold any control flow.
    while ((S = Parents.getParent(S)))
      if (isa<StmtExpr>(S))
        return false;
    return true;
  }

  static bool isPlainAssignment(const Stmt *S, const Expr *Target) {
    if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(S))
      return Binary->getOpcode() == BO_Assign && Binary->getLHS() == Target &&
             !Target->isTypeDependent() && Target->getType()->isScalarType();
    const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S);
    return Call && Call->getOperator() == OO_Equal &&
           Call->getArg(0) == Target && Call->getDirectCallee() &&
           Call->getDirectCallee()->isTrivial();
  }

  /// The same for a variable of dependent type, in every instantiation.
  bool isAlwaysPlainAssignment(const Stmt *S, const Expr *Target) const {
    WrittenOperator Op = S ? operatorOf(S) : WrittenOperator();
    if (Op.Kind != OO_Equal || Op.Left != Target || !Target->isTypeDependent())
      return false;
    std::optional<TokenRange> Tokens = Source.tokensOf(cast<Expr>(S));
    OperandFacts Whole = Tokens ? Facts.operand(*Tokens) : OperandFacts();
    return !Whole.Instances.empty() &&
           llvm::all_of(Whole.Instances, [](const Expr *E) {
             E = asWritten(E);
             const Expr *Left =
                 storedBy(E) ? storedBy(E) : invocationOf(E).Object;
             const VarDecl *Var = Left ? variableNamedBy(Left) : nullptr;
             return Var && !Var->getType()->isReferenceType() &&
                    isPlainAssignment(E, Left);
           });
  }

  void classify(const DeclRefExpr *Name, Mention &M) {
    const Expr *Selected = Name;
    const MemberExpr *Member;
    while (
        (Member = dyn_cast_or_null<MemberExpr>(Parents.getParent(Selected))) &&
        !Member->isTypeDependent() && !Name->isTypeDependent() &&
        !Facts.use(Name->getLocation()).Strays && standsAlone(Member)) {
      M.Path += "." + Member->getMemberDecl()->getName().str();
      M.Bytes = Pattern->getASTContext()
                    .getTypeSizeInChars(Member->getType())
                    .getQuantity();
      Selected = Member;
    }
    if (const Stmt *Parent = Parents.getParent(Selected);
        (isPlainAssignment(Parent, Selected) ||
         isAlwaysPlainAssignment(Parent, Selected)) &&
        !Facts.use(Name->getLocation()).Strays) {
      M.Reads = false;
      M.Overwrites = M.Path.empty() && isUnconditional(Selected);
    }

    // A function object or a member of a dependent type may take a reference.
    const auto *Call =
        dyn_cast_or_null<CallExpr>(Parents.getParentIgnoreParens(Selected));
    if (Call && Call->isTypeDependent() && Call->getCallee() != Selected &&
        !isa<UnresolvedLookupExpr, UnresolvedMemberExpr, MemberExpr>(
            Call->getCallee()) &&
        !Facts.calls().contains(Source.rangeOf(Call->getSourceRange()))) {
      M.MayWrite = true;
      Found.GivenToUnknownCode.insert(M.Decl);
    }
  }

  Mentions &Found;
  const FunctionDecl *Pattern;
  const BodyTokens &Source;
  const InstanceFacts &Facts;
  ParentMap Parents;
  SmallVector<const Stmt *> Initializers;
  bool InLambda = false, InLocalClass = false;
  bool InUnevaluated = false, InConstexpr = false;
};

} // namespace

Mentions::Mentions(const FunctionDecl *Pattern, const BodyTokens &Source,
                   const InstanceFacts &Facts) {
  Collector Visitor(*this, Pattern, Source, Facts);
  for (ParmVarDecl *Parameter : Pattern->parameters())
    Visitor.VisitNamedDecl(Parameter);
  Visitor.traverseCode();

  for (unsigned Index = Source.body().First; Index != Source.body().Last;
       ++Index)
    if (StringRef Word = Source.unqualifiedName(Index);
        LocalNames.contains(Word))
      Unqualified[Word].push_back(Index);
}

} // namespace unrecurse
