// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares the variables and members that operands use.

#include "unrecurse/Analysis/Body/EvaluationOrder.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {
namespace {

/// Variables and members, each standing also for what it points to. The
/// translation unit stands for the state of libraries, such as their output.
using Names = llvm::SmallPtrSet<const Decl *, 4>;

struct Footprint {
  Names Reads, Writes;

  bool conflictsWith(const Footprint &Other) const {
    return llvm::any_of(Writes, [&](const Decl *Name) {
      return Other.Reads.contains(Name) || Other.Writes.contains(Name);
    });
  }
};

class OrderChecker {
public:
  explicit OrderChecker(const Cycle &C) {
    for (const CallEdge &Edge : C.Edges)
      Targets[Edge.Site].push_back(Edge.Callee);
  }

  /// Says whether \p S has a call of the cycle.
  bool check(const Stmt *S);
  /// A recursive call finds the summary that the last round left.
  bool summarizeAgain(const FunctionDecl *Definition);

  std::vector<SourceLocation> Found;

private:
  void add(const Stmt *S, Footprint &To);
  void addCall(const Invocation &Call, Footprint &To);
  const Footprint &summaryOf(const FunctionDecl *Definition);
  bool hasConflict(const Stmt *S);

  llvm::DenseMap<const Stmt *, SmallVector<const FunctionDecl *, 1>> Targets;
  std::map<const FunctionDecl *, Footprint> Summaries;
  bool InCallee = false;
};

} // namespace

/// The name that the object \p E goes by; null for a temporary.
static const Decl *nameOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const VarDecl *Var = variableNamedBy(E))
    return Var->getCanonicalDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() || isa<VarDecl>(Member->getMemberDecl())
               ? Member->getMemberDecl()->getCanonicalDecl()
               : nameOf(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return nameOf(Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return nameOf(Unary->getSubExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return E->isGLValue() || E->getType()->isPointerType()
               ? nameOf(Binary->getLHS())
               : nullptr;
  Invocation Call = invocationOf(E);
  if (!E->isGLValue() && !E->getType()->isPointerType())
    return nullptr;
  return Call.Object              ? nameOf(Call.Object)
         : Call.Arguments.empty() ? nullptr
                                  : nameOf(Call.Arguments.front());
}

/// Whether writing \p Target changes a by-value parameter itself, rather than
/// what it points to.
static bool isValueParameter(const Expr *Target) {
  const VarDecl *Var = variableNamedBy(Target->IgnoreParenImpCasts());
  return isa_and_nonnull<ParmVarDecl>(Var) &&
         !Var->getType()->isReferenceType();
}

/// Such as `operator[]`, which a const overload shows to be a reader.
static bool onlyReadsObject(const CXXMethodDecl *Method) {
  return llvm::any_of(Method->getParent()->lookup(Method->getDeclName()),
                      [](const NamedDecl *Overload) {
                        const auto *Other = dyn_cast_or_null<CXXMethodDecl>(
                            Overload->getAsFunction());
                        return Other && Other->isConst();
                      });
}

/// Goes by the signature.
static void addLibraryCall(const Invocation &Call, Footprint &To) {
  const FunctionDecl *Callee = Call.Callee;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && Call.Object && !onlyReadsObject(Method))
    To.Writes.insert(nameOf(Call.Object));
  const FunctionDecl *Written = Callee->getTemplateInstantiationPattern();
  bool Forwards =
      Written && llvm::any_of(Written->parameters(), [](const ParmVarDecl *P) {
        return P->getType().getNonPackExpansionType()->isRValueReferenceType();
      });
  for (auto [Argument, Parameter] :
       llvm::zip(Call.Arguments, Callee->parameters()))
    if (QualType Type = Parameter->getType();
        !Forwards && Type->isPointerOrReferenceType() &&
        !Type->getPointeeType().isConstQualified())
      To.Writes.insert(nameOf(Argument));

  // Mathematics sets errno, but programs do not order their calls for that.
  const Builtin::Context &Builtins = Callee->getASTContext().BuiltinInfo;
  unsigned Builtin = Callee->getBuiltinID();
  if (!Callee->isDefined() && !Written && !isa<CXXMethodDecl>(Callee) &&
      !Callee->isOverloadedOperator() && !Callee->isNoReturn() &&
      !Callee->hasAttr<ConstAttr>() && !Callee->hasAttr<PureAttr>() &&
      !Callee->hasAttr<RestrictAttr>() &&
      !(Builtin && Builtins.isConstWithoutErrnoAndExceptions(Builtin)))
    To.Writes.insert(Callee->getTranslationUnitDecl());
}

void OrderChecker::addCall(const Invocation &Call, Footprint &To) {
  const FunctionDecl *Definition = Call.Callee->getDefinition();
  if (!Definition || !Definition->getBody() || isInSystemHeader(*Definition))
    return addLibraryCall(Call, To);

  // A constructor's members, and those of a named object, go by that object.
  bool HasOwnObject = isa<CXXConstructorDecl>(Definition) ||
                      (Call.Object && !Call.Object->getType()->isPointerType());
  auto InCaller = [&](const Decl *Name) -> const Decl * {
    if (HasOwnObject && isa<FieldDecl>(Name) &&
        Name->getDeclContext() == Definition->getDeclContext())
      return Call.Object ? nameOf(Call.Object) : nullptr;
    const auto *Var = dyn_cast<VarDecl>(Name);
    if (!Var || !Var->hasLocalStorage() || Var->getDeclContext() != Definition)
      return Name;
    for (auto [Argument, Parameter] :
         llvm::zip(Call.Arguments, Definition->parameters()))
      if (Parameter == Var && Var->getType()->isPointerOrReferenceType())
        return nameOf(Argument);
    return nullptr;
  };
  const Footprint &Summary = summaryOf(Definition);
  for (const Decl *Name : Summary.Reads)
    To.Reads.insert(InCaller(Name));
  for (const Decl *Name : Summary.Writes)
    To.Writes.insert(InCaller(Name));
}

void OrderChecker::add(const Stmt *S, Footprint &To) {
  if (const Expr *Target = storedBy(S);
      Target && !(InCallee && isValueParameter(Target)))
    To.Writes.insert(nameOf(Target));
  if (const Expr *Loaded = loadedBy(S))
    To.Reads.insert(nameOf(Loaded));
  Invocation Call = invocationOf(S);
  if (Call.Callee)
    addCall(Call, To);
  for (const FunctionDecl *Target : Targets.lookup(S))
    addCall({Target, Call.Object, Call.Arguments}, To);
  for (const Stmt *Part : evaluatedParts(S))
    add(Part, To);
  To.Reads.erase(nullptr);
  To.Writes.erase(nullptr);
}

bool OrderChecker::summarizeAgain(const FunctionDecl *Definition) {
  llvm::SaveAndRestore Inside(InCallee, true);
  Footprint &Known = Summaries[Definition];
  Footprint New;
  for (const Stmt *Part : evaluatedParts(Definition))
    add(Part, New);
  bool ReadsMore = llvm::set_union(Known.Reads, New.Reads);
  return llvm::set_union(Known.Writes, New.Writes) || ReadsMore;
}

const Footprint &OrderChecker::summaryOf(const FunctionDecl *Definition) {
  if (!Summaries.contains(Definition))
    summarizeAgain(Definition);
  return Summaries[Definition];
}

static bool hasCall(const Stmt *S) {
  return isa<CallExpr>(S) || llvm::any_of(evaluatedParts(S), hasCall);
}

/// The operands of \p S that g++ may take in another order than Clang.
static SmallVector<const Expr *> unorderedOperands(const Stmt *S) {
  // Both make calls from left to right, but g++ reads a variable last.
  if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    if (Binary->isAssignmentOp() || Binary->isLogicalOp() ||
        Binary->isCommaOp() || Binary->isShiftOp() ||
        (hasCall(Binary->getLHS()) && hasCall(Binary->getRHS())))
      return {};
    return {Binary->getLHS(), Binary->getRHS()};
  }
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
      Operator && Operator->getOperator() != OO_Call) {
    if (Operator->isAssignmentOp() ||
        llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_AmpAmp,
                            OO_PipePipe, OO_Comma, OO_Subscript},
                           Operator->getOperator()))
      return {};
    return SmallVector<const Expr *>(Operator->arguments());
  }
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S);
      Construct && Construct->isListInitialization())
    return {};
  return SmallVector<const Expr *>(invocationOf(S).Arguments);
}

bool OrderChecker::hasConflict(const Stmt *S) {
  SmallVector<Footprint, 2> Earlier;
  for (const Expr *Operand : unorderedOperands(S)) {
    Footprint Own;
    add(Operand, Own);
    if (llvm::any_of(Earlier, [&](const Footprint &Other) {
          return Own.conflictsWith(Other) || Other.conflictsWith(Own);
        }))
      return true;
    Earlier.push_back(std::move(Own));
  }
  return false;
}

bool OrderChecker::check(const Stmt *S) {
  bool IsSplit = Targets.contains(S);
  for (const Stmt *Child : S->children())
    IsSplit |= Child && check(Child);
  // The arguments of a `new` are those of its construction.
  if (IsSplit && isa<Expr>(S) && !isa<CXXNewExpr>(S) && hasConflict(S) &&
      !llvm::is_contained(Found, cast<Expr>(S)->getExprLoc()))
    Found.push_back(cast<Expr>(S)->getExprLoc());
  return IsSplit;
}

std::vector<SourceLocation> findOpenOrders(const Cycle &C) {
  OrderChecker Checker(C);
  for (bool Grows = true; std::exchange(Grows, false);)
    for (const CycleMember &Member : C.Members)
      for (const FunctionDecl *Instance : Member.Instances)
        Grows |= Checker.summarizeAgain(Instance);
  for (const CycleMember &Member : C.Members)
    for (const FunctionDecl *Instance : Member.Instances)
      Checker.check(Instance->getBody());
  return std::move(Checker.Found);
}

} // namespace unrecurse
