// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds what functions write, and from that which references can be copies.

#include "CopiedParameters.h"
#include "clang/AST/ASTContext.h"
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

/// The variable, `this` or temporary that \p E is a part of or points into.
const Expr *rootOf(const Expr *E) {
  for (;;) {
    E = E->IgnoreParens();
    const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    if (Cast && Cast->getCastKind() != CK_LValueToRValue)
      E = Cast->getSubExpr();
    else if (Member && isa<FieldDecl>(Member->getMemberDecl()) &&
             !Member->getMemberDecl()->getType()->isReferenceType())
      E = Member->getBase();
    else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (Unary &&
             llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()))
      E = Unary->getSubExpr();
    else
      return E;
  }
}

int ownerOf(const Expr *E) {
  E = rootOf(E);
  if (isa<CXXThisExpr>(E))
    return This;
  if (isa<MaterializeTemporaryExpr>(E))
    return Own;
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Var || !Var->hasLocalStorage() ||
      Name->refersToEnclosingVariableOrCapture())
    return Unknown;
  if (!Var->getType()->isReferenceType())
    return Own;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Var);
  return Parameter ? int(Parameter->getFunctionScopeIndex()) : Unknown;
}

class WriteFinder {
public:
  explicit WriteFinder(const FunctionDecl *Root) : Root(Root) {}

  /// Whose objects \p Function may write, apart from its own.
  Owners writtenBy(const FunctionDecl *Function) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    if (Method && Method->isTrivial())
      return Owners({This});
    const FunctionDecl *Definition = nullptr;
    if (!Function->hasBody(Definition) || (Method && Method->isVirtual()))
      return onlyComputes(Function) ? Owners() : Owners({Unknown});
    if (auto [It, IsNew] = Summaries.try_emplace(Definition, Owners({Unknown}));
        !IsNew)
      return It->second;

    Owners Written;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        visit(Init->getInit(), Definition, Written);
    visit(Definition->getBody(), Definition, Written);
    Written.erase(Own);
    return Summaries[Definition] = Written;
  }

private:
  static bool onlyComputes(const FunctionDecl *Function) {
    bool IsMath = Function->getIdentifier() &&
                  Function->getName().starts_with("__nv_") &&
                  llvm::all_of(Function->parameters(), [](auto *Parameter) {
                    return Parameter->getType()->isArithmeticType();
                  });
    return IsMath || Function->hasAttr<ConstAttr>();
  }

  void visitCall(const FunctionDecl *Callee, const Expr *Object,
                 ArrayRef<const Expr *> Arguments, Owners &Written) {
    for (int Owner : Callee ? writtenBy(Callee) : Owners({Unknown}))
      Written.insert(Owner == Unknown ? Unknown
                     : Owner != This  ? ownerOf(Arguments[Owner])
                     : Object         ? ownerOf(Object)
                                      : Own);
  }

  void visit(const Stmt *S, const FunctionDecl *Within, Owners &Written) {
    if (!S)
      return;
    const auto *E = dyn_cast<Expr>(S);
    if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
      if (Binary->isAssignmentOp())
        Written.insert(ownerOf(Binary->getLHS()));
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
      if (Unary->isIncrementDecrementOp())
        Written.insert(ownerOf(Unary->getSubExpr()));
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      visitCall(Construct->getConstructor(), nullptr,
                {Construct->getArgs(), Construct->getNumArgs()}, Written);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
      const Expr *Object = nullptr;
      if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
        Object = Member->getImplicitObjectArgument();
      else if (isa<CXXOperatorCallExpr>(Call) &&
               isa_and_nonnull<CXXMethodDecl>(Callee))
        Object = Arguments.consume_front();
      // If a function writes only its own objects, so do its recursive calls.
      if (!Callee || Callee->getDefinition() != Root || Within != Root)
        visitCall(Callee, Object, Arguments, Written);
    } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S)) {
      visit(Default->getExpr(), Within, Written);
    } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S)) {
      visit(Default->getExpr(), Within, Written);
    }
    // A volatile read may be how the function waits for another thread's write.
    if (isa<AsmStmt, CXXNewExpr, CXXDeleteExpr, AtomicExpr,
            CXXInheritedCtorInitExpr>(S) ||
        (E && (E->getType().isVolatileQualified() ||
               (E->isPRValue() && E->getType().isDestructedType()))))
      Written.insert(Unknown);
    for (const Stmt *Child : S->children())
      visit(Child, Within, Written);
  }

  const FunctionDecl *Root;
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
      !Type.isTriviallyCopyableType(Context) || Tracker.keepsOwnAddress(Type) ||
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
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S))
    return isa<VarDecl>(Name->getDecl()) && ownerOf(Name) == Own &&
           Tracker.follow(Name).Writes;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return writesLocals(Child, Tracker);
         });
}

} // namespace

llvm::SmallBitVector
findCopiedParameters(const FunctionDecl *Function, ArrayRef<CallEdge> Edges,
                     llvm::function_ref<bool(const Expr *)> IsSplit) {
  llvm::SmallBitVector Copied(Function->getNumParams());
  for (auto [Index, Parameter] : llvm::enumerate(Function->parameters())) {
    AddressTracker Tracker(Function, IsSplit,
                           llvm::SmallBitVector(Copied.size()).set(Index), {});
    if (!isCopyable(Parameter, Tracker))
      continue;
    bool Changes = false, IsSafe = true;
    for (const CallEdge &Edge : Edges) {
      const auto *Call = cast<CallExpr>(Edge.Site);
      if (Edge.Caller != Function)
        continue;
      auto Arguments = ArrayRef(Call->getArgs(), Call->getNumArgs())
                           .take_back(Function->getNumParams());
      const Expr *Argument = Arguments[Index];
      int Owner = ownerOf(Argument);
      Changes |= Owner != int(Index);
      // An element of an array may be out of bounds, and never read.
      IsSafe &=
          (Owner == Own || Owner == int(Index)) &&
          !isa<ArraySubscriptExpr>(Argument->IgnoreParenImpCasts()) &&
          llvm::none_of(Arguments.drop_front(Index + 1), [&](const Expr *E) {
            return writesLocals(E, Tracker);
          });
    }
    Copied[Index] = Changes && IsSafe;
  }

  if (Copied.any() && !WriteFinder(Function).writtenBy(Function).empty())
    Copied.reset();
  return Copied;
}

} // namespace unrecurse
