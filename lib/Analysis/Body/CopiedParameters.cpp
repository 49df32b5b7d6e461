// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds what functions write, and from that which references can be copies.

#include "CopiedParameters.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallSet.h"

using namespace clang;

namespace unrecurse {
namespace {

/// Beyond this, copying costs more than reading through a pointer.
constexpr unsigned MaxCopiedBytes = 48;

/// Whose an object is: a parameter's, by its index, or one of these.
constexpr int This = -1, Own = -2, Unknown = -3;
using Owners = llvm::SmallSet<int, 4>;

/// Whose the object is that \p E is a part of or points into.
int ownerOf(const Expr *E) {
  E = wholeOf(E);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return ownerOf(Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()))
    return ownerOf(Unary->getSubExpr());
  if (isa<CXXThisExpr>(E))
    return This;
  if (isa<MaterializeTemporaryExpr>(E))
    return Own;
  const VarDecl *Var = variableNamedBy(E);
  if (!Var || !Var->hasLocalStorage() ||
      cast<DeclRefExpr>(E)->refersToEnclosingVariableOrCapture())
    return Unknown;
  if (!Var->getType()->isReferenceType())
    return Own;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Var);
  return Parameter ? int(Parameter->getFunctionScopeIndex()) : Unknown;
}

class WriteFinder {
public:
  WriteFinder(const FunctionDecl *Root, const Configurations &Configs)
      : Root(Root), Configs(Configs) {}

  /// Whose objects \p Function may write, apart from its own.
  Owners writtenBy(const FunctionDecl *Function) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    const FunctionDecl *Definition = nullptr;
    if (Method && Method->isTrivial())
      return Owners({Configs.mayBeReplaced(Method, Root) ? Unknown : This});
    if (!Function->hasBody(Definition) || !Definition->getBody())
      return onlyComputes(Function) ? Owners() : Owners({Unknown});
    if (isVirtual(Function) || isa<CXXDestructorDecl>(Function) ||
        (Definition != Root && Configs.varies(Definition, Root)))
      return Owners({Unknown});
    if (auto [It, IsNew] = Summaries.try_emplace(Definition, Owners({Unknown}));
        !IsNew)
      return It->second;

    Owners Written;
    for (const Stmt *Part : evaluatedParts(Definition))
      visit(Part, Definition, Written);
    // A lambda's `this` is not its closure.
    if (isLambdaCallOperator(Definition) && Written.contains(This))
      Written.insert(Unknown);
    Written.erase(Own);
    return Summaries[Definition] = Written;
  }

private:
  bool onlyComputes(const FunctionDecl *Function) const {
    bool IsMath =
        plainName(Function).starts_with(Configs.target().LibraryPrefix) &&
        llvm::all_of(Function->parameters(), [](auto *Parameter) {
          return Parameter->getType()->isArithmeticType();
        });
    return IsMath || Function->hasAttr<ConstAttr>();
  }

  void visitCall(const Invocation &Call, Owners &Written) {
    const auto &[Callee, Object, Arguments] = Call;
    for (int Owner : Callee ? writtenBy(Callee) : Owners({Unknown}))
      Written.insert(Owner == Unknown ? Unknown
                     : Owner != This  ? ownerOf(Arguments[Owner])
                     : Object         ? ownerOf(Object)
                                      : Own);
  }

  void visit(const Stmt *S, const FunctionDecl *Within, Owners &Written) {
    const auto *E = dyn_cast<Expr>(S);
    if (const Expr *Target = storedBy(S)) {
      Written.insert(ownerOf(Target));
    } else if (isa<CallExpr, CXXConstructExpr>(S)) {
      Invocation Call = invocationOf(S);
      // If a function writes only its own objects, so do its recursive calls.
      if (!Call.Callee || Call.Callee->getDefinition() != Root ||
          Within != Root)
        visitCall(Call, Written);
    }
    // A volatile read may be how the function waits for another thread's write.
    if (!(isa<LambdaExpr>(S) || isUnderstood(S, Configs, Root)) ||
        (E && (E->getType().isVolatileQualified() ||
               (E->isPRValue() && E->getType().isDestructedType()))))
      Written.insert(Unknown);
    for (const Stmt *Part : evaluatedParts(S))
      visit(Part, Within, Written);
  }

  const FunctionDecl *Root;
  const Configurations &Configs;
  llvm::DenseMap<const FunctionDecl *, Owners> Summaries;
};

bool isCopyable(const ParmVarDecl *Parameter, AddressTracker &Tracker) {
  if (!Parameter->getType()->isLValueReferenceType())
    return false;
  const ASTContext &Context = Parameter->getASTContext();
  QualType Type = Parameter->getType().getNonReferenceType();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Type.isConstQualified() || Type.isVolatileQualified() ||
      Type->isIncompleteType() || Type->isArrayType() ||
      !Type.isTriviallyCopyConstructibleType(Context) ||
      !Type.isTriviallyCopyableType(Context) || !isPlainValue(Type) ||
      Tracker.keepsOwnAddress(Type) ||
      (Record &&
       (Record->hasMutableFields() || !Record->hasSimpleCopyConstructor())))
    return false;
  return Context.getTypeSizeInChars(Type).getQuantity() <= MaxCopiedBytes &&
         llvm::none_of(Tracker.references(Parameter), [&](const Expr *E) {
           AddressUse Use = Tracker.follow(E);
           return Use.Escapes || Use.Writes || Use.Strays;
         });
}

/// Whether a later argument might write what an earlier one refers to.
bool writesLocals(const Stmt *S, AddressTracker &Tracker) {
  return anyNode(S, [&](const Stmt *Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    return Name && ownerOf(Name) == Own && Tracker.follow(Name).Writes;
  });
}

/// Whether \p Argument is a temporary or a local, or a part of one, that the
/// callee of \p Call cannot write. \p Tracker is for the function around them.
bool isPrivate(const Expr *Argument, const CallExpr *Call,
               AddressTracker &Tracker) {
  const Expr *Whole = wholeOf(Argument);
  // What has a copy constructor may be built in place, by code that keeps it.
  if (!isSureToExist(Whole) || ownerOf(Whole) != Own ||
      !isPlainValue(Whole->getType()) ||
      Tracker.keepsOwnAddress(Whole->getType()))
    return false;
  const VarDecl *Var = variableNamedBy(Whole);
  return !Var || llvm::none_of(Tracker.references(Var), [&](const Expr *E) {
    AddressUse Use = E == Whole ? AddressUse() : Tracker.follow(E);
    return Use.Escapes ||
           (Use.Writes && anyNode(Call, [&](auto *S) { return S == E; }));
  });
}

/// The same for a call from elsewhere, in every configuration.
bool isPrivateOnEntry(const Expr *Argument, const CallExpr *Call,
                      const Configurations &Configs) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const FunctionDecl *Maker = invocationOf(asWritten(Argument)).Callee;
  if (Configs.hiddenIn(Call->getSourceRange()).Exists ||
      (Maker && Configs.mayBeReplaced(Maker, Callee)))
    return false;
  const VarDecl *Var = variableNamedBy(wholeOf(Argument));
  // No body is asked about a temporary.
  const auto *Caller =
      Var ? dyn_cast<FunctionDecl>(Var->getDeclContext()) : Callee;
  if (!Caller || !Caller->getBody() || Caller->isDependentContext())
    return false;
  const HiddenText &Hidden = Configs.hiddenIn(Caller);
  if (Var && (Hidden.IsArbitrary || Hidden.Words.contains(Var->getName())))
    return false;
  auto IsNeverSplit = [](const Expr *) { return false; };
  AddressTracker Tracker(Caller, Configs, IsNeverSplit, {}, {});
  return isPrivate(Argument, Call, Tracker);
}

/// Tells how one parameter of an instance may travel.
class CopyChecker {
public:
  CopyChecker(const ParmVarDecl *Parameter, const BodyInput &Input,
              bool WritesOthers)
      : Function(cast<FunctionDecl>(Parameter->getDeclContext())),
        Parameter(Parameter), Index(Parameter->getFunctionScopeIndex()),
        Input(Input), WritesOthers(WritesOthers) {
    for (const CallEdge &Edge : Input.Map.cycle().Edges)
      if (Edge.Caller == Function)
        Calls.push_back(cast<CallExpr>(Edge.Site));
  }

  /// One that is only passed on costs nothing as it is.
  bool suitsInnerCalls(AddressTracker &Tracker) const {
    auto Suits = [&](const CallExpr *Call) {
      const Expr *Argument = argumentsOf(Call).front();
      return isSureToExist(Argument, Parameter) && !takesBase(Argument) &&
             (passesOn(Call) ||
              (WritesOthers ? isPrivate(Argument, Call, Tracker)
                            : ownerOf(Argument) == Own)) &&
             llvm::none_of(argumentsOf(Call).drop_front(), [&](const Expr *E) {
               return writesLocals(E, Tracker);
             });
    };
    return llvm::all_of(Calls, Suits) &&
           !llvm::all_of(Calls, [&](auto *Call) { return passesOn(Call); });
  }

  bool suitsOutermostCall() const {
    if (!WritesOthers && isAlwaysRead(Function, Index, Input))
      return true;
    return allEntries(Function, Input, [&](const CallExpr *Call) {
      const Expr *Argument = argumentsOf(Call).front();
      return WritesOthers ? isPrivateOnEntry(Argument, Call, Input.Configs)
                          : isSureToExist(Argument);
    });
  }

  /// The outermost call's reference must not go to another call or thread. The
  /// passes take a scalar for a value that only its function changes, and so
  /// does lowering an operand that is a scalar in only some instantiations.
  bool canReferAtFirst() const {
    return Parameter->isUsed() && Input.member().Instances.size() == 1 &&
           Parameter->getType().getNonReferenceType()->isRecordType() &&
           !llvm::is_contained({StackKind::Block, StackKind::Pool},
                               Input.Map.cycle().Options.Stack) &&
           llvm::none_of(Calls, [&](auto *Call) { return passesOn(Call); });
  }

private:
  /// From the parameter's on.
  ArrayRef<const Expr *> argumentsOf(const CallExpr *Call) const {
    return ArrayRef(Call->getArgs(), Call->getNumArgs())
        .take_back(Function->getNumParams() - Index);
  }
  bool passesOn(const CallExpr *Call) const {
    return ownerOf(argumentsOf(Call).front()) == int(Index);
  }

  const FunctionDecl *Function;
  const ParmVarDecl *Parameter;
  const unsigned Index;
  const BodyInput &Input;
  /// The function may write what is not its own.
  const bool WritesOthers;
  SmallVector<const CallExpr *> Calls;
};

} // namespace

AllowedCopies
findCopiedParameters(const FunctionDecl *Function, const BodyInput &Input,
                     llvm::function_ref<bool(const Expr *)> IsSplit) {
  const llvm::SmallBitVector None(Function->getNumParams());
  llvm::SmallBitVector OnlyRead = None;
  for (auto [Index, Parameter] : llvm::enumerate(Function->parameters())) {
    AddressTracker Tracker(Function, Input.Configs, IsSplit,
                           llvm::SmallBitVector(None).set(Index), {});
    OnlyRead[Index] = isCopyable(Parameter, Tracker);
  }
  AllowedCopies Allowed = {None, None};
  if (OnlyRead.none() || Function->isVariadic())
    return Allowed;

  AddressTracker Tracker(Function, Input.Configs, IsSplit, OnlyRead, {});
  bool WritesOthers =
      !WriteFinder(Function, Input.Configs).writtenBy(Function).empty();
  for (unsigned Index : OnlyRead.set_bits())
    if (CopyChecker Checker(Function->getParamDecl(Index), Input, WritesOthers);
        Checker.suitsInnerCalls(Tracker)) {
      Allowed.InAllCalls[Index] = Checker.suitsOutermostCall();
      Allowed.InInnerCalls[Index] = Checker.canReferAtFirst();
    }
  return Allowed;
}

} // namespace unrecurse
