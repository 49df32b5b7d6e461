// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs a constructor, knowing of each value only whether it is zero. Whatever
/// it does not know counts as an effect.

#include "unrecurse/Analysis/Body/BlankObjects.h"
#include "unrecurse/Analysis/Body/AddedCalls.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace unrecurse {
namespace {

enum class Value {
  Zero,
  /// Known not to be zero, and nothing more.
  Set,
  /// One of the objects, a local, a part of those, or a pointer to one.
  Own,
  Unknown,
};

class Interpreter {
public:
  Interpreter(const BuildFacts &Build, const Configurations &Configs,
              const FunctionDecl *User)
      : Build(Build), Actions(*Build.Actions), Configs(Configs), User(User) {}

  bool IsQuiet = true;

  Value call(const FunctionDecl *Callee, ArrayRef<const Expr *> Arguments) {
    for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
      Value Passed = evaluate(Argument);
      if (Index >= Callee->getNumParams())
        return fail();
      bind(Callee, Index, Passed);
    }
    if (Callee->isTrivial())
      return Value::Own;
    if (llvm::is_contained({Builtin::BImove, Builtin::BIforward},
                           Builtin::ID(Callee->getBuiltinID())))
      return Value::Own;
    const FunctionDecl *Definition = define(Callee);
    if (!Definition || !IsQuiet || isVirtual(Callee) ||
        !mayCall(User, Definition, Build) || Configs.varies(Definition, User) ||
        !Running.insert(Definition).second)
      return fail();
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        store(Init->getAnyMember(), evaluate(Init->getInit()));
    std::optional<Value> Returned = run(Definition->getBody());
    Running.erase(Definition);
    return Returned.value_or(Value::Own);
  }

private:
  Value fail() {
    IsQuiet = false;
    return Value::Unknown;
  }

  const FunctionDecl *define(const FunctionDecl *Function) {
    if (!Function->hasBody()) {
      Actions.MarkFunctionReferenced(User->getLocation(),
                                     const_cast<FunctionDecl *>(Function));
      Actions.PerformPendingInstantiations();
    }
    const FunctionDecl *Definition = nullptr;
    return Function->hasBody(Definition) && !Definition->isInvalidDecl()
               ? Definition
               : nullptr;
  }

  void bind(const FunctionDecl *Callee, unsigned Index, Value Passed) {
    if (!Callee->getParamDecl(Index)->getType()->isReferenceType())
      for (const FunctionDecl *Declared : Callee->redecls())
        store(Declared->getParamDecl(Index), Passed);
    else if (Passed != Value::Own)
      fail();
  }

  /// A member stands for that of every object, so what is not zero is unknown.
  void store(const ValueDecl *Where, Value Stored) {
    if (Stored == Value::Zero ||
        (Where && classOf(Where->getType()) && Stored == Value::Own))
      return;
    if (Where)
      Changed.insert(Where);
  }

  /// The scalar that \p E names, unless it does so through a reference.
  static const ValueDecl *named(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return named(Element->getBase());
    const auto *Member = dyn_cast<MemberExpr>(E);
    const ValueDecl *D = Member ? Member->getMemberDecl() : variableNamedBy(E);
    return D && !D->getType()->isReferenceType() ? D : nullptr;
  }

  Value load(const Expr *E) {
    if (evaluate(E) != Value::Own || E->getType().isVolatileQualified())
      return fail();
    const ValueDecl *D = named(E);
    const auto *Field = dyn_cast_or_null<FieldDecl>(D);
    bool IsAliased = !D || (Field && Field->getParent()->isUnion());
    return (IsAliased ? !Changed.empty() : Changed.contains(D)) ? Value::Unknown
                                                                : Value::Zero;
  }

  bool holds(const Expr *Condition) {
    Value Tested = evaluate(Condition);
    IsQuiet &= Tested != Value::Unknown;
    return Tested != Value::Zero;
  }

  static Value truth(bool Holds) { return Holds ? Value::Set : Value::Zero; }

  Value evaluateCast(const CastExpr *Cast) {
    if (Cast->getCastKind() == CK_LValueToRValue)
      return load(Cast->getSubExpr());
    Value Operand = evaluate(Cast->getSubExpr());
    switch (Cast->getCastKind()) {
    case CK_NoOp:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_ArrayToPointerDecay:
    case CK_UserDefinedConversion:
    case CK_ConstructorConversion:
      return llvm::any_of(Cast->path(),
                          std::mem_fn(&CXXBaseSpecifier::isVirtual))
                 ? fail()
                 : Operand;
    case CK_NullToPointer:
    case CK_BitCast:
    case CK_PointerToBoolean:
    case CK_IntegralToBoolean:
    case CK_IntegralCast:
    case CK_IntegralToFloating:
    case CK_FloatingCast:
    case CK_ToVoid:
      return Operand == Value::Zero ? Operand : Value::Unknown;
    default:
      return fail();
    }
  }

  Value evaluateBinary(const BinaryOperator *E) {
    switch (E->getOpcode()) {
    case BO_LAnd:
      return truth(holds(E->getLHS()) && holds(E->getRHS()));
    case BO_LOr:
      return truth(holds(E->getLHS()) || holds(E->getRHS()));
    case BO_EQ:
    case BO_NE:
      if (Value Left = evaluate(E->getLHS()), Right = evaluate(E->getRHS());
          Left == Value::Zero && Right == Value::Zero)
        return truth(E->getOpcode() == BO_EQ);
      return Value::Unknown;
    case BO_Assign:
      if (Value Stored = evaluate(E->getRHS());
          evaluate(E->getLHS()) == Value::Own &&
          (named(E->getLHS()) || Stored == Value::Zero)) {
        store(named(E->getLHS()), Stored);
        return Value::Own;
      }
      return fail();
    default:
      return fail();
    }
  }

  Value evaluate(const Expr *E) {
    E = E->IgnoreParens();
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return evaluateCast(Cast);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return evaluateBinary(Binary);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return evaluate(holds(Choice->getCond()) ? Choice->getTrueExpr()
                                               : Choice->getFalseExpr());
    if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      if (Unary->getOpcode() == UO_LNot)
        return truth(!holds(Unary->getSubExpr()));
      Value Operand = evaluate(Unary->getSubExpr());
      if (Unary->getOpcode() == UO_Minus)
        return Value::Unknown;
      return Unary->getOpcode() == UO_Deref && Operand == Value::Own ? Operand
                                                                     : fail();
    }
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return selectsPart(Member) && evaluate(Member->getBase()) == Value::Own
                 ? Value::Own
                 : fail();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return selectsPart(Element) && isa<IntegerLiteral, ArrayInitIndexExpr>(
                                         Element->getIdx()->IgnoreImpCasts())
                 ? evaluate(Element->getBase())
                 : fail();
    if (const VarDecl *Var = variableNamedBy(E))
      return Var->hasLocalStorage() ? Value::Own : fail();
    if (const auto *Shared = dyn_cast<OpaqueValueExpr>(E))
      return evaluate(Shared->getSourceExpr());
    if (isa<CXXThisExpr>(E))
      return Value::Own;
    if (isa<CallExpr, CXXConstructExpr>(E)) {
      auto [Callee, Object, Arguments] = invocationOf(E);
      if (!Callee || (Object && evaluate(Object) != Value::Own))
        return fail();
      return call(Callee, Arguments);
    }
    if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
            CXXScalarValueInitExpr>(E))
      return Value::Zero;
    if (isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, DeclRefExpr>(
            E)) {
      bool Holds;
      return E->EvaluateAsBooleanCondition(Holds, User->getASTContext())
                 ? truth(Holds)
                 : fail();
    }
    return evaluateWrapper(E);
  }

  /// For the nodes that only stand around others.
  Value evaluateWrapper(const Expr *E) {
    if (!isa<FullExpr, CXXDefaultArgExpr, CXXDefaultInitExpr, InitListExpr,
             ArrayInitLoopExpr, MaterializeTemporaryExpr>(E) ||
        !isUnderstood(E, Configs, User))
      return fail();
    Value Last = Value::Zero;
    for (const Stmt *Part : evaluatedParts(E)) {
      Last = evaluate(cast<Expr>(Part));
      // No member or variable would record such a value.
      if (isa<InitListExpr, MaterializeTemporaryExpr>(E) &&
          cast<Expr>(Part)->getType()->isScalarType() && Last != Value::Zero)
        return fail();
    }
    if (isa<InitListExpr, ArrayInitLoopExpr>(E))
      return classOf(E->getType()) ? Value::Own : Last;
    return isa<MaterializeTemporaryExpr>(E) ? Value::Own : Last;
  }

  /// Gives what \p S returns, if it does.
  std::optional<Value> run(const Stmt *S) {
    if (!S || isa<NullStmt>(S))
      return std::nullopt;
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      return Return->getRetValue() ? evaluate(Return->getRetValue())
                                   : Value::Unknown;
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && !If->getInit() && !If->getConditionVariable() && If->getCond())
      return run(holds(If->getCond()) ? If->getThen() : If->getElse());
    if (const auto *E = dyn_cast<Expr>(S)) {
      evaluate(E);
    } else if (isa<CompoundStmt>(S)) {
      for (const Stmt *Inner : S->children())
        if (std::optional<Value> Returned = run(Inner))
          return Returned;
    } else {
      fail();
    }
    return std::nullopt;
  }

  const BuildFacts &Build;
  Sema &Actions;
  const Configurations &Configs;
  const FunctionDecl *User;
  llvm::DenseSet<const ValueDecl *> Changed;
  llvm::DenseSet<const FunctionDecl *> Running;
};

} // namespace

namespace {

/// Has Sema act as if it were in the body of \p User, whose execution space
/// picks among overloads.
struct InFunction {
  InFunction(Sema &Actions, const FunctionDecl *User)
      : Context(Actions, const_cast<FunctionDecl *>(User)),
        Evaluated(Actions,
                  Sema::ExpressionEvaluationContext::PotentiallyEvaluated),
        Errors(Actions.getDiagnostics()) {}

  Sema::ContextRAII Context;
  EnterExpressionEvaluationContext Evaluated;
  DiagnosticErrorTrap Errors;
};

} // namespace

/// A parameter that has none of the \p Arguments is zero, or refers to zeros.
static bool isBlank(const CXXConstructorDecl *Constructor,
                    ArrayRef<const Expr *> Arguments, const FunctionDecl *User,
                    const BuildFacts &Build, const Configurations &Configs) {
  if (Constructor->isDeleted() || Constructor->getAccess() != AS_public)
    return false;
  InFunction Inside(*Build.Actions, User);
  Interpreter Run(Build, Configs, User);
  Run.call(Constructor, Arguments);
  return Run.IsQuiet && !Inside.Errors.hasErrorOccurred();
}

bool makesBlank(const CXXRecordDecl *Class, Making How,
                const FunctionDecl *User, const BuildFacts &Build,
                const Configurations &Configs) {
  if (!Build.Actions || !Class->hasDefinition() || Class->isDependentContext())
    return false;
  Sema &Actions = *Build.Actions;
  InFunction Inside(Actions, User);
  CXXRecordDecl *Definition = Class->getDefinition();
  CXXConstructorDecl *Constructor =
      How == Making::Default ? Actions.LookupDefaultConstructor(Definition)
      : How == Making::Move
          ? Actions.LookupMovingConstructor(Definition, 0)
          : Actions.LookupCopyingConstructor(Definition, Qualifiers::Const);
  if (!Constructor)
    return false;
  if (How != Making::Default)
    return Constructor->getNumParams() == 1 && Class->getNumVBases() == 0 &&
           isBlank(Constructor, {}, User, Build, Configs);

  SmallVector<const Expr *> Defaults;
  for (ParmVarDecl *Parameter : Constructor->parameters())
    Defaults.push_back(
        Actions
            .BuildCXXDefaultArgExpr(User->getLocation(), Constructor, Parameter)
            .get());
  return !llvm::is_contained(Defaults, nullptr) &&
         isBlank(Constructor, Defaults, User, Build, Configs);
}

const CXXConstructorDecl *findBlankConstructor(const CXXRecordDecl *Class,
                                               const FunctionDecl *User,
                                               const BuildFacts &Build,
                                               const Configurations &Configs) {
  auto IsScalar = [](const ParmVarDecl *Parameter) {
    QualType Type = Parameter->getType();
    return Type->isPointerType() || Type->isArithmeticType();
  };
  // Defining one constructor may declare others.
  for (const CXXConstructorDecl *Constructor : llvm::to_vector(Class->ctors()))
    if (Build.Actions && !Constructor->isInheritingConstructor() &&
        llvm::all_of(Constructor->parameters(), IsScalar) &&
        isBlank(Constructor, {}, User, Build, Configs))
      return Constructor;
  return nullptr;
}

} // namespace unrecurse
