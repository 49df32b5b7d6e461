// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Walks the code that a function evaluates, written or implied.

#include "BodyScan.h"
#include "Declarations.h"
#include "RuntimeCalls.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/StmtVisitor.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace unrecurse {
namespace {

/// The value at run time of a condition that asks whether it is being
/// evaluated at compile time.
std::optional<bool> valueAtRunTime(const Expr *Condition) {
  if (!Condition)
    return std::nullopt;
  Condition = Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Condition);
      Not && Not->getOpcode() == UO_LNot) {
    std::optional<bool> Operand = valueAtRunTime(Not->getSubExpr());
    return Operand ? std::optional(!*Operand) : std::nullopt;
  }
  const auto *Call = dyn_cast<CallExpr>(Condition);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Callee &&
      (Callee->getBuiltinID() == Builtin::BI__builtin_is_constant_evaluated ||
       (plainName(Callee) == "is_constant_evaluated" &&
        isInSystemHeader(*Callee))))
    return false;
  return std::nullopt;
}

/// The function that \p E names or takes the address of, through any casts.
const FunctionDecl *namedFunction(const Expr &E) {
  return dyn_cast_or_null<FunctionDecl>(
      E.IgnoreParenCasts()->getReferencedDeclOfCallee());
}

QualType calledType(const Expr &Callee) {
  if (Callee.hasPlaceholderType(BuiltinType::BoundMember))
    return Expr::findBoundMemberType(&Callee);
  QualType Pointee = Callee.getType()->getPointeeType();
  return Pointee.isNull() ? Callee.getType() : Pointee;
}

const CXXRecordDecl *classOfMemberPointer(const Expr &Callee) {
  const auto *Selection = dyn_cast<BinaryOperator>(&Callee);
  const auto *Type =
      Selection && Selection->isPtrMemOp()
          ? Selection->getRHS()->getType()->getAs<MemberPointerType>()
          : nullptr;
  return Type ? Type->getMostRecentCXXRecordDecl() : nullptr;
}

class Scanner : public ConstStmtVisitor<Scanner> {
public:
  Scanner(const ASTContext &Context, const TargetInfo &Target)
      : Context(Context), Target(Target) {}

  BodyFacts scan(const FunctionDecl &Function) {
    Facts.HasErrors = Function.isInvalidDecl();
    enqueue(Function.getBody());
    if (!isKernel(Function))
      for (const ParmVarDecl *Parameter : Function.parameters())
        countLocal(*Parameter);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        enqueue(Initializer->getInit());
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function))
      destroySubobjects(*Destructor);
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
        Method && Method->isLambdaStaticInvoker())
      callImplicitly(operatorBehind(*Method), nullptr, Method->getLocation());
    return drain();
  }

  BodyFacts scan(const VarDecl &Global) {
    enqueue(Global.getAnyInitializer());
    return drain();
  }

  void VisitStmt(const Stmt *S) {
    for (const Stmt *Child : S->children())
      enqueue(Child);
  }

  // Operands that are not evaluated.
  void VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *) {}
  void VisitCXXNoexceptExpr(const CXXNoexceptExpr *) {}
  void VisitRequiresExpr(const RequiresExpr *) {}
  void VisitCXXTypeidExpr(const CXXTypeidExpr *E) {
    if (E->isPotentiallyEvaluated())
      VisitStmt(E);
  }
  void VisitConstantExpr(const ConstantExpr *E) {
    enqueueConstant(E->getSubExpr());
  }

  void VisitIfStmt(const IfStmt *If) {
    std::optional<bool> Taken;
    if (If->isConsteval())
      Taken = If->isNegatedConsteval();
    else if (!If->isConstexpr())
      Taken = valueAtRunTime(If->getCond());
    else if (auto Kept = If->getNondiscardedCase(Context))
      Taken = *Kept == If->getThen();
    if (!Taken)
      return VisitStmt(If);
    enqueue(If->getInit());
    enqueue(*Taken ? If->getThen() : If->getElse());
  }

  void VisitConditionalOperator(const ConditionalOperator *E) {
    if (std::optional<bool> Taken = valueAtRunTime(E->getCond()))
      return enqueue(*Taken ? E->getTrueExpr() : E->getFalseExpr());
    // This is how a loop keeps a function in use.
    if (const auto *Literal = dyn_cast<CXXBoolLiteralExpr>(E->getCond());
        Literal && !Literal->getValue() && E->getType()->isVoidType() &&
        Literal->getLocation().isFileID())
      return enqueue(E->getFalseExpr());
    VisitStmt(E);
  }

  void VisitLambdaExpr(const LambdaExpr *Lambda) {
    for (const Expr *Capture : Lambda->capture_inits())
      enqueue(Capture);
  }

  // Code that is evaluated here but is not among the children.
  void VisitCXXDefaultArgExpr(const CXXDefaultArgExpr *E) {
    enqueueDefault(E->getExpr(), E->getUsedLocation());
  }
  void VisitCXXDefaultInitExpr(const CXXDefaultInitExpr *E) {
    enqueueDefault(E->getExpr(), E->getUsedLocation());
  }
  void VisitInitListExpr(const InitListExpr *List) {
    enqueue(List->getArrayFiller());
    VisitStmt(List);
  }
  void VisitCXXParenListInitExpr(const CXXParenListInitExpr *List) {
    enqueue(List->getArrayFiller());
    VisitStmt(List);
  }
  void VisitArrayInitLoopExpr(const ArrayInitLoopExpr *Loop) {
    enqueue(Loop->getCommonExpr()->getSourceExpr());
    enqueue(Loop->getSubExpr());
  }

  void VisitDeclStmt(const DeclStmt *S) {
    for (const Decl *D : S->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable, S);
  }

  void VisitDeclRefExpr(const DeclRefExpr *E) { mention(*E->getDecl()); }
  void VisitMemberExpr(const MemberExpr *E) {
    mention(*E->getMemberDecl());
    enqueue(E->getBase());
  }
  void VisitOverloadExpr(const OverloadExpr *E) {
    for (const NamedDecl *Candidate : E->decls())
      mention(*Candidate->getUnderlyingDecl());
    VisitStmt(E);
  }

  void VisitGCCAsmStmt(const GCCAsmStmt *Asm) {
    Facts.DeclaresSharedInAsm |=
        Target.declaresSharedMemory(Asm->getAsmString());
    VisitStmt(Asm);
  }

  void VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *Launch) {
    if (const FunctionDecl *Kernel = Launch->getDirectCallee())
      Facts.KernelUses.push_back(
          {KernelUse::Kind::Launch, Kernel, Launch->getConfig()});
    else
      enqueue(Launch->getCallee());
    enqueue(Launch->getConfig());
    for (const Expr *Argument : Launch->arguments())
      enqueue(Argument);
  }

  void VisitCallExpr(const CallExpr *Call) {
    if (Call->isUnevaluatedBuiltinCall(Context))
      return;
    const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
    const FunctionDecl *Function = Call->getDirectCallee();
    if (const auto *Candidates = dyn_cast<OverloadExpr>(Callee)) {
      callCandidates(*Candidates, *Call, Call->getNumArgs());
    } else if (Function && !isa<BinaryOperator>(Callee)) {
      callNamed(*Function, *Call, *Callee);
    } else {
      enqueue(Callee);
      QualType Type = calledType(*Call->getCallee());
      if (!Type.isNull() && Type->isFunctionProtoType())
        record({.Kind = CallKind::Pointer,
                .Site = Call,
                .Loc = Call->getExprLoc(),
                .Object = classOfMemberPointer(*Callee),
                .Pointee = Type});
    }
    // The library's own text may have these calls only for the device.
    for (const FunctionDecl *Operator : operatorsGivenToApi(*Call, Target))
      if (Target.runtimeCall(plainName(Function)) ==
          RuntimeCall::RunsFunctionObject)
        Facts.KernelUses.push_back({KernelUse::Kind::Launch, Operator});
      else if (Operator != Function)
        callImplicitly(Operator, Call, Call->getExprLoc());
    std::optional<KernelUse::Kind> Use = useOfKernelArguments(*Call, Target);
    for (const Expr *Argument : Call->arguments()) {
      const FunctionDecl *Named = Use ? namedFunction(*Argument) : nullptr;
      if (Named && isKernel(*Named))
        Facts.KernelUses.push_back(
            {*Use, Named, nullptr, prefersL1(*Call, Target)});
      else
        enqueue(Argument);
    }
  }

  void VisitRecoveryExpr(const RecoveryExpr *E) {
    Facts.HasErrors = true;
    ArrayRef<const Expr *> Parts = E->subExpressions();
    if (!Parts.empty()) {
      if (const auto *Candidates = dyn_cast<OverloadExpr>(Parts.front()))
        callCandidates(*Candidates, *E, Parts.size() - 1);
      else
        callImplicitly(namedFunction(*Parts.front()), E, E->getExprLoc());
    }
    VisitStmt(E);
  }

  void VisitCXXConstructExpr(const CXXConstructExpr *E) {
    callImplicitly(E->getConstructor(), E, E->getLocation());
    VisitStmt(E);
  }
  void VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *E) {
    callImplicitly(E->getConstructor(), E, E->getLocation());
  }
  void VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *E) {
    destroy(E->getType(), E, E->getExprLoc());
    VisitStmt(E);
  }
  void VisitCXXNewExpr(const CXXNewExpr *E) {
    callImplicitly(E->getOperatorNew(), E, E->getExprLoc());
    const auto *Construct =
        dyn_cast_or_null<CXXConstructExpr>(E->getInitializer());
    if (E->isArray() || !Construct || Construct->getConstructor()->isTrivial())
      return VisitStmt(E);
    record({CallKind::Direct, E, E->getExprLoc(), Construct->getConstructor()});
    for (const Expr *Argument : E->placement_arguments())
      enqueue(Argument);
    VisitStmt(Construct);
  }
  void VisitCXXDeleteExpr(const CXXDeleteExpr *E) {
    callImplicitly(E->getOperatorDelete(), E, E->getExprLoc());
    if (const auto *Destructor = destructorOf(E->getDestroyedType()))
      callOn(E->isArrayForm() ? nullptr : E->getArgument(), *Destructor,
             {E->isArrayForm() ? CallKind::Implicit : CallKind::Direct, E,
              E->getExprLoc()});
    VisitStmt(E);
  }

private:
  struct Work {
    const Stmt *Code = nullptr;
    /// Runs in the compiler: it may take addresses, but makes no calls.
    bool IsConstant = false;
    /// Where the default argument or member initialiser around it is used.
    SourceLocation DefaultUsedAt = {};
  };

  // A work list, because generated code can nest deeper than our own stack.
  BodyFacts drain() {
    while (!Pending.empty()) {
      Current = Pending.pop_back_val();
      ++Facts.CodeSize;
      Visit(Current.Code);
    }
    return std::move(Facts);
  }

  void enqueue(const Stmt *Code) {
    if (Code)
      Pending.push_back({Code, Current.IsConstant, Current.DefaultUsedAt});
  }
  void enqueueConstant(const Stmt *Code) {
    if (Code)
      Pending.push_back({Code, true});
  }
  void enqueueDefault(const Stmt *Code, SourceLocation UsedAt) {
    if (Current.DefaultUsedAt.isValid() || !Code)
      return enqueue(Code);
    Pending.push_back({Code, Current.IsConstant, UsedAt});
  }

  void record(ScannedCall Call) {
    if (Current.IsConstant) {
      // The result may be an address that the callee takes.
      if (Call.Callee)
        Facts.CalledAtCompileTime.push_back(Call.Callee);
      return;
    }
    if (Current.DefaultUsedAt.isValid()) {
      Call.Loc = Current.DefaultUsedAt;
      if (Call.Kind == CallKind::Direct)
        Call.Kind = CallKind::Implicit;
    }
    Facts.Calls.push_back(Call);
  }

  void callImplicitly(const FunctionDecl *Callee, const Stmt *Site,
                      SourceLocation Loc) {
    if (Callee && !Callee->isTrivial())
      record({CallKind::Implicit, Site, Loc, Callee});
  }

  /// \p Object is null if the call cannot be virtual.
  void callOn(const Expr *Object, const FunctionDecl &Callee,
              ScannedCall Call) {
    Call.Callee = &Callee;
    const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
    if (Object && Method && Method->isVirtual() && !Object->isTypeDependent()) {
      if (const auto *Known = Method->getDevirtualizedMethod(Object, false)) {
        Call.Callee = Known;
      } else {
        Call.Kind = CallKind::Virtual;
        Call.Object = Object->getBestDynamicClassType();
      }
    }
    record(Call);
  }

  void callNamed(const FunctionDecl &Function, const CallExpr &Call,
                 const Expr &Callee) {
    const Expr *Object = nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(&Callee)) {
      enqueue(Member->getBase());
      Object = Member->hasQualifier() ? nullptr : Member->getBase();
    } else if (isa<CXXOperatorCallExpr>(Call)) {
      Object = Call.getArg(0);
    }
    callOn(Object, Function, {CallKind::Direct, &Call, Call.getExprLoc()});
  }

  void callCandidates(const OverloadExpr &Candidates, const Expr &Site,
                      unsigned Arguments) {
    CallKind Kind = isa<CallExpr>(Site) ? CallKind::Direct : CallKind::Implicit;
    for (const NamedDecl *D : Candidates.decls()) {
      const FunctionDecl *Callee = D->getUnderlyingDecl()->getAsFunction();
      if (Callee && Arguments >= Callee->getMinRequiredArguments() &&
          (Arguments <= Callee->getNumParams() || Callee->isVariadic()))
        record({Kind, &Site, Site.getExprLoc(), Callee});
    }
    VisitStmt(&Candidates);
  }

  const CXXDestructorDecl *destructorOf(QualType Type) const {
    const CXXRecordDecl *Class = Type.isNull() ? nullptr : classOf(Type);
    return Class && Class->hasDefinition() && !Class->hasTrivialDestructor()
               ? Class->getDestructor()
               : nullptr;
  }

  void destroy(QualType Type, const Stmt *Site, SourceLocation Loc) {
    callImplicitly(destructorOf(Type), Site, Loc);
  }

  void destroySubobjects(const CXXDestructorDecl &Destructor) {
    const CXXRecordDecl &Class = *Destructor.getParent();
    if (Class.isUnion())
      return;
    auto Destroy = [&](QualType Type, SourceLocation Loc) {
      if (const CXXDestructorDecl *Callee = destructorOf(Type))
        record({CallKind::Subobject, nullptr, Loc, Callee});
    };
    for (const FieldDecl *Field : Class.fields())
      Destroy(Field->getType(), Field->getLocation());
    for (const CXXBaseSpecifier &Base : Class.bases())
      Destroy(Base.getType(), Base.getBeginLoc());
  }

  void declare(const VarDecl &Variable, const Stmt *Site) {
    Facts.HasErrors |= Variable.isInvalidDecl();
    mention(Variable);
    if (Variable.isUsableInConstantExpressions(Context))
      enqueueConstant(Variable.getInit());
    else if (Variable.hasLocalStorage())
      enqueue(Variable.getInit());
    if (!Variable.hasLocalStorage())
      return;
    countLocal(Variable);
    destroy(Variable.getType(), Site, Variable.getLocation());
    if (const auto *Cleanup = Variable.getAttr<CleanupAttr>())
      callImplicitly(Cleanup->getFunctionDecl(), Site, Variable.getLocation());
    if (const auto *Whole = dyn_cast<DecompositionDecl>(&Variable))
      for (const BindingDecl *Binding : Whole->flat_bindings())
        if (const VarDecl *Part = Binding->getHoldingVar())
          declare(*Part, Site);
  }

  void countLocal(const VarDecl &Variable) {
    QualType Type = Variable.getType();
    if (Type->isArrayType() || Type->isRecordType())
      Facts.LocalBytes += sizeInBytes(Variable).value_or(0);
  }

  void mention(const NamedDecl &D) {
    if (const FunctionDecl *Function = D.getAsFunction()) {
      if (isKernel(*Function))
        Facts.KernelUses.push_back({KernelUse::Kind::Address, Function});
      else
        Facts.AddressesTaken.push_back(Function);
    } else if (const auto *Variable = dyn_cast<VarDecl>(&D);
               Variable && Variable->hasGlobalStorage()) {
      Facts.Globals.push_back(Variable->getCanonicalDecl());
    }
  }

  const ASTContext &Context;
  const TargetInfo &Target;
  BodyFacts Facts;
  llvm::SmallVector<Work> Pending;
  Work Current;
};

} // namespace

BodyFacts scanBody(const FunctionDecl &Definition, const TargetInfo &Target) {
  return Scanner(Definition.getASTContext(), Target).scan(Definition);
}

BodyFacts scanInitializer(const VarDecl &Global, const TargetInfo &Target) {
  return Scanner(Global.getASTContext(), Target).scan(Global);
}

} // namespace unrecurse
