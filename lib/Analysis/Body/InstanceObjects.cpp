// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Merges what the instantiations say about each variable and operand.

#include "unrecurse/Analysis/Body/AddedCalls.h"
#include "unrecurse/Analysis/Body/Forwarding.h"
#include "unrecurse/Analysis/Body/InstanceFacts.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unrecurse {

/// Whether \p E is a default argument of \p Call whose end may be noticed.
static bool makesLastingDefault(const Expr *E, const Expr *Call) {
  const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(E);
  if (!Default)
    return false;
  // No result keeps the address of an allocator or a tag.
  const CXXRecordDecl *Class = classOf(Default->getType());
  for (E = Default->getExpr(); E; E = implicitOperand(E))
    if (E->isPRValue() &&
        (!diesUnnoticed(E->getType()) ||
         (Default->isGLValue() &&
          (Call->isGLValue() || Call->getType()->isPointerType() ||
           (Call->getType()->isRecordType() && !(Class && Class->isEmpty()))))))
      return true;
  return false;
}

/// Finds the operands of \p Parent that last as long as any temporary, though
/// no reference is bound to them.
void InstanceFacts::addUnboundTemporaries(const Expr *Parent) {
  const auto *Comma = dyn_cast<BinaryOperator>(Parent);
  const auto *Cast = dyn_cast<CastExpr>(Parent);
  // An assignment takes its right side first.
  auto WaitsForCall = [&](TokenRange Operand) {
    TokenRange All = Source.tokensOf(Parent).value_or(Operand);
    return hasCall({Operand.Last + 1, All.Last}) ||
           (isa<CXXOperatorCallExpr>(Parent) &&
            hasCall({All.First, Operand.First}));
  };
  for (const Stmt *Child : Parent->children()) {
    const auto *E = dyn_cast_or_null<Expr>(Child);
    if (std::optional<TokenRange> Call = Source.tokensOf(Parent);
        Call && !Sites.contains(Parent) && makesLastingDefault(E, Parent))
      Operands[*Call].IsDestroyedByCaller = true;
    std::optional<TokenRange> Tokens = E ? Source.tokensOf(E) : std::nullopt;
    if (Tokens && isa<CXXStdInitializerListExpr>(E->IgnoreImplicit()))
      Operands[*Tokens].IsConsumedList =
          isa<CallExpr, CXXConstructExpr>(Parent) && !Sites.contains(Parent) &&
          (Parent->getType()->isArithmeticType() ||
           Parent->getType()->isVoidType() ||
           Parent->getType().isDestructedType()) &&
          Parent->isPRValue() && !WaitsForCall(*Tokens);
    if (!Tokens || !E->isPRValue() || !E->getType().isDestructedType())
      continue;
    OperandFacts &Facts = Operands[*Tokens];
    if ((Cast && Cast->getCastKind() == CK_ToVoid) ||
        (Comma && Comma->isCommaOp() && Comma->getLHS() == E)) {
      Facts.IsTemporary = true;
      Facts.IsValue = false;
    } else if (isa<CallExpr, CXXConstructExpr>(Parent) &&
               !Sites.contains(Parent) &&
               (!diesUnnoticed(E->getType()) ||
                Input.Configs.hasOtherSpecialMembers(E->getType(), Instance))) {
      Facts.IsDestroyedByCaller = true;
    }
  }
}

void InstanceFacts::addObject(ObjectFacts &Facts, QualType Type, bool Escapes,
                              AddressTracker &Tracker) const {
  const ASTContext &Context = Instance->getASTContext();
  if (Type->isPlaceholderType() || Type->isIncompleteType() ||
      Type->isDependentType() || !Type->isConstantSizeType() ||
      !Type->isObjectType())
    return;
  Facts.Bytes = std::max<unsigned>(
      Facts.Bytes, Context.getTypeSizeInChars(Type).getQuantity());
  Facts.Alignment = std::max<unsigned>(
      Facts.Alignment, Context.getTypeAlignInChars(Type).getQuantity());
  bool IsTrivial = isPlainValue(Type);
  Facts.IsNonTrivial |= !IsTrivial;
  Facts.IsQualified |= Type.hasQualifiers();
  Facts.IsAlwaysScalar &= Type->isScalarType();
  Facts.NeedsDestructor |= Type.isDestructedType() != QualType::DK_none;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  Facts.IsMovable &=
      IsTrivial && Record && Record->hasSimpleCopyConstructor() &&
      !Record->hasUserDeclaredMoveOperation() && !Type.isVolatileQualified() &&
      !Tracker.keepsOwnAddress(Type);
  Facts.MovesUnnoticed &= mayMoveUnnoticed(Instance, Type, Input.Build);
  bool MayKeepAddress =
      !(hasLibraryOwner(Type) && !copiesOnlyBytes(classOf(Type))) &&
      !isLibraryValue(Type);
  Facts.MovesUnnoticed &=
      (IsTrivial || !Input.Configs.hasOtherSpecialMembers(Type, Instance)) &&
      !(MayKeepAddress && Tracker.keepsOwnAddress(Type));
  Facts.NeedsBraces |= needsBraces(Type);
  Facts.HasExplicitConstructor |= hasExplicitConstructor(Record);
  Escapes |= Type->isArrayType() || Type.isVolatileQualified() ||
             Tracker.keepsOwnAddress(Type);
  Facts.Escapes |= Escapes || !IsTrivial;

  // Other files may bring classes whose members keep their address.
  Savable Saving = Savable::IfTrivial;
  if (Escapes && !Type->isRecordType())
    Saving = Savable::Never;
  else if ((Escapes && IsTrivial) || Input.Map.isSharedWithOtherFiles())
    Saving = Savable::IfScalar;
  Facts.Saving = std::max(Facts.Saving, Saving);
}

/// The library's get() has no effects, and gives a reference.
static bool hasOddParts(const DecompositionDecl *Whole) {
  const CXXRecordDecl *Class =
      Whole->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Whole->getType()->isArrayType() ||
         llvm::any_of(Whole->bindings(), [&](const BindingDecl *Binding) {
           if (!Binding->getHoldingVar())
             return !Binding->getBinding() ||
                    Binding->getBinding()->refersToBitField();
           return !isInSystemHeader(*Class) ||
                  !llvm::is_contained({"pair", "tuple", "array"},
                                      Class->getName());
         });
}

/// Whether a local is made from \p Result, and its destructor may so reach that
/// after a return.
static bool hasGuard(const VarDecl *Result, const Stmt *Body) {
  auto IsGuard = [&](const Decl *D) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (!Var || Var == Result || diesUnnoticed(Var->getType()) ||
        ASTContext::hasSameUnqualifiedType(Var->getType(), Result->getType()))
      return false;
    return anyNode(Var->getInit(),
                   [&](const Stmt *S) { return variableNamedBy(S) == Result; });
  };
  auto DeclaresGuard = [&](const Stmt *S) {
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
    return Declaration && llvm::any_of(Declaration->decls(), IsGuard);
  };
  return anyNode(Body, [&](const Stmt *Scope) {
    return llvm::any_of(Scope->children(), DeclaresGuard) &&
           anyNode(Scope, llvm::IsaPred<ReturnStmt>);
  });
}

void InstanceFacts::addVariable(const VarDecl *Var, ObjectFacts &Facts,
                                AddressTracker &Tracker) {
  const ASTContext &Context = Var->getASTContext();
  QualType Type = Var->getType();
  const Expr *Init = isa<ParmVarDecl>(Var) ? nullptr : Var->getInit();
  SmallVector<const MaterializeTemporaryExpr *> Extended;
  anyNode(Init, [&](const Stmt *Node) {
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node);
        Temporary && Temporary->getExtendingDecl() == Var)
      Extended.push_back(Temporary);
    return false;
  });
  const Expr *Bound = Init;
  while (Bound && !isa<MaterializeTemporaryExpr>(Bound))
    Bound = implicitOperand(Bound);
  bool Owns = Type->isReferenceType() && Extended.size() == 1 &&
              Bound == Extended.front() &&
              Context.hasSameUnqualifiedType(Bound->getType(),
                                             Type.getNonReferenceType());
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Var)) {
    unsigned Index = Parameter->getFunctionScopeIndex();
    Owns = Parameter->getDeclContext() == Instance && Index < Copied.size() &&
           Copied[Index];
    Facts.RefersAtFirst = Owns && !CopiedOnEntry[Index];
  }
  if (!Owns)
    for (const MaterializeTemporaryExpr *Temporary : Extended) {
      Facts.ExtendsOtherTemporary = Facts.Escapes = true;
      Facts.NeedsDestructor |=
          Temporary->getType().isDestructedType() != QualType::DK_none;
    }

  Declarations[Var->getLocation()] = Var;
  if (const auto *Whole = dyn_cast<DecompositionDecl>(Var))
    Facts.HasOddParts |= hasOddParts(Whole);
  Facts.IsConstant &= Var->isUsableInConstantExpressions(Context);
  if (Var->isNRVOVariable()) {
    Facts.IsGuardedResult |= hasGuard(Var, Instance->getBody());
    Facts.IsFragileResult |=
        !survivesMove(Type) || !mayMove(Instance, Type, Input.Build) ||
        Input.Configs.hasOtherSpecialMembers(Type, Instance);
  }
  Facts.IsReference |= Type->isReferenceType();
  Facts.OwnsTemporary |= Owns;
  if (Type->isReferenceType() && !Owns) {
    Facts.RefersElsewhere = true;
    Facts.Alignment = std::max<unsigned>(Facts.Alignment, sizeof(void *));
    Facts.Bytes = std::max<unsigned>(Facts.Bytes, sizeof(void *));
    return;
  }

  bool Escapes = false;
  for (const Expr *Reference : Tracker.references(Var)) {
    AddressUse Use = Tracker.follow(Reference);
    Escapes |= Use.Escapes;
    Uses[Reference->getExprLoc()] |= Use;
    Facts.IsEverUsed |= !Tracker.isDiscarded(Reference);
    Facts.IsOnlyLoaded &= Tracker.isLoaded(Reference);
  }
  // A pinned object is destroyed in its place, whatever its type turns out to
  // be.
  if (!isa<ParmVarDecl>(Var) && Input.Configs.mayGetDestructor(Type))
    Escapes = Facts.NeedsDestructor = true;
  addObject(Facts, Type.getNonReferenceType(), Escapes, Tracker);
}

void InstanceFacts::addOperand(const Expr *E, TokenRange Tokens,
                               AddressTracker &Tracker) {
  const ASTContext &Context = Instance->getASTContext();
  const Expr *Written = E;
  const MaterializeTemporaryExpr *Temporary = nullptr;
  bool IsConverted = false, IsArrow = false, IsCopied = false,
       IsConvertedLater = false, HasInnerObject = false, IsMovedFrom = false;
  for (const Expr *Inner; (Inner = implicitOperand(Written)); Written = Inner) {
    const auto *Construct = dyn_cast<CXXConstructExpr>(Written);
    const auto *Made = dyn_cast<MaterializeTemporaryExpr>(Written);
    // An elided copy's source is no object of its own.
    if (Made && !Temporary && !IsCopied) {
      Temporary = Made;
      IsConvertedLater = IsConverted;
    } else if (Made && !IsCopied &&
               (Made->getType().isDestructedType() ||
                Tracker.follow(Made).Escapes)) {
      HasInnerObject = true;
    }
    IsCopied |= Construct && Construct->isElidable();
    IsMovedFrom |= isa<ImplicitCastExpr>(Written) && Written->isXValue() &&
                   Inner->isLValue();
    IsArrow |= isa<CXXOperatorCallExpr>(Written);
    IsConverted |=
        isa<CXXMemberCallExpr, CXXStdInitializerListExpr>(Written) ||
        (Construct && !Construct->getConstructor()->isCopyOrMoveConstructor());
  }

  if (Calls.contains(Tokens) &&
      isa<CallExpr, BinaryOperator, UnaryOperator, CXXNewExpr, CXXDeleteExpr>(
          Written) &&
      !Sites.contains(Written) &&
      !(isa<CallExpr>(Written) &&
        differOnlyIn(Forwarded, Instance,
                     cast<CallExpr>(Written)->getDirectCallee())))
    Refuse(Written->getExprLoc(),
           "this call is recursive in only some instantiations",
           "let it call one instantiation, or give the other function a "
           "different name");

  if (auto It = Calls.find(Tokens);
      It != Calls.end() && Sites.contains(Written)) {
    It->second.IsVoid &= Written->getType()->isVoidType();
    if (Written->isPRValue())
      addObject(It->second.Result, Written->getType(), false, Tracker);
  }

  OperandFacts &Facts = Operands[Tokens];
  Facts.Instances.insert(E);
  // Only the built-in operator skips its right side.
  const auto *Builtin = dyn_cast<BinaryOperator>(Written);
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(Written);
  if (!Facts.Type.isNull() && hasCall(Tokens) &&
      (Facts.IsOverloadedOperator
           ? Builtin && Builtin->isLogicalOp()
           : Overloaded && llvm::is_contained({OO_AmpAmp, OO_PipePipe},
                                              Overloaded->getOperator())))
    Refuse(Written->getExprLoc(),
           "this operator is overloaded in only some instantiations",
           "write it as an if statement");
  Facts.IsOverloadedArrow |= IsArrow;
  Facts.IsMovedFrom |= IsMovedFrom;
  Facts.IsArray |= Written->getType()->isArrayType() && Written->isGLValue();
  Facts.IsOverloadedOperator |= isa<CXXOperatorCallExpr>(Written);
  Facts.IsBitField |= valueSource(Written)->refersToBitField();
  Facts.HasResultType &= Context.hasSameUnqualifiedType(
      Written->getType(), Instance->getReturnType());
  Facts.IsDestroyedByCaller |= HasInnerObject;
  if (IsConvertedLater)
    Facts.ConvertedType = E->isGLValue()
                              ? Context.getLValueReferenceType(E->getType())
                              : E->getType();
  Facts.Type = E->getType();
  if (Temporary && Temporary->getStorageDuration() == SD_FullExpression) {
    Facts.IsTemporary = true;
    Facts.Type = Temporary->getType();
    Facts.IsConverted |=
        !Context.hasSameUnqualifiedType(Facts.Type, Written->getType());
    addObject(Facts.Object, Facts.Type, Tracker.follow(Temporary).Escapes,
              Tracker);
    return;
  }
  Facts.IsConverted |= IsConverted;
  if (E->isGLValue() && !Temporary) {
    Facts.IsPlace = true;
    Facts.IsExpiring |= Written->isXValue() || isa<InitListExpr>(Written);
    return;
  }
  Facts.IsValue = true;
  addObject(Facts.Object, Facts.Type, false, Tracker);
}

} // namespace unrecurse
