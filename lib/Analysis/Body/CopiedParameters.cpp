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

} // namespace

llvm::SmallBitVector
findCopiedParameters(const FunctionDecl *Function, const BodyInput &Input,
                     llvm::function_ref<bool(const Expr *)> IsSplit) {
  llvm::SmallBitVector Copied(Function->getNumParams());
  for (auto [Index, Parameter] : llvm::enumerate(Function->parameters())) {
    AddressTracker Tracker(Function, Input.Configs, IsSplit,
                           llvm::SmallBitVector(Copied.size()).set(Index), {});
    if (!isCopyable(Parameter, Tracker))
      continue;
    bool Changes = false, IsSafe = true;
    for (const CallEdge &Edge : Input.Map.cycle().Edges) {
      const auto *Call = cast<CallExpr>(Edge.Site);
      if (Edge.Caller != Function)
        continue;
      auto Arguments = ArrayRef(Call->getArgs(), Call->getNumArgs())
                           .take_back(Function->getNumParams());
      const Expr *Argument = Arguments[Index];
      int Owner = ownerOf(Argument);
      Changes |= Owner != int(Index);
      IsSafe &=
          (Owner == Own || Owner == int(Index)) &&
          isSureToExist(Argument, Parameter) && !takesBase(Argument) &&
          llvm::none_of(Arguments.drop_front(Index + 1), [&](const Expr *E) {
            return writesLocals(E, Tracker);
          });
    }
    Copied[Index] = Changes && IsSafe;
  }

  if (Copied.any() &&
      !WriteFinder(Function, Input.Configs).writtenBy(Function).empty())
    Copied.reset();
  for (unsigned Index : llvm::seq(Function->getNumParams()))
    Copied[Index] = Copied[Index] && canReadOnEntry(Function, Index, Input);
  return Copied;
}

} // namespace unrecurse
