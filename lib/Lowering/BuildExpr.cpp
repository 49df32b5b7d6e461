// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Builds expression trees. Built-in scalar operations become typed nodes, and
/// everything else text with holes.

#include "TextLowerer.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Graph/FixedValue.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

using Kind = ir::Expr::Kind;

bool isAssignment(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
  return (Binary && Binary->isAssignmentOp()) ||
         (Call && Call->isAssignmentOp());
}

std::optional<SmallVector<const Expr *>> operandsInOrder(const Expr *E) {
  SmallVector<const Expr *> Operands;
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E)) {
    llvm::append_range(Operands, Operator->arguments());
    if (llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                           Operator->getOperator()))
      Operands.truncate(1);
  } else if (const auto *Comparison = dyn_cast<CXXRewrittenBinaryOperator>(E);
             Comparison && !Comparison->isReversed()) {
    Operands = {Comparison->getLHS(), Comparison->getRHS()};
  } else if (const auto *Designated = dyn_cast<DesignatedInitExpr>(E)) {
    Operands.push_back(Designated->getInit());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    // Memory is allocated before the initialiser runs, but no program can rely
    // on where its objects are.
    llvm::append_range(Operands, New->placement_arguments());
    if (New->isArray() && New->getArraySize())
      Operands.push_back(*New->getArraySize());
    if (New->hasInitializer())
      Operands.push_back(New->getInitializer());
  } else if (isa<CallExpr, CXXConstructExpr, CXXUnresolvedConstructExpr,
                 ParenExpr, ParenListExpr, InitListExpr, UnaryOperator,
                 BinaryOperator, ExplicitCastExpr, ArraySubscriptExpr,
                 MemberExpr, CXXDependentScopeMemberExpr, UnresolvedMemberExpr,
                 CXXDeleteExpr, CXXThrowExpr, ConditionalOperator>(E)) {
    for (const Stmt *Child : E->children())
      Operands.push_back(cast_or_null<Expr>(Child));
  } else {
    return std::nullopt;
  }
  llvm::erase_if(Operands, [](const Expr *Operand) {
    return !Operand || Operand->IgnoreImpCasts()->isImplicitCXXThis() ||
           isa<CXXDefaultArgExpr>(asWritten(Operand));
  });
  if (isAssignment(E))
    std::swap(Operands[0], Operands[1]);
  return Operands;
}

/// Whether the address of \p E follows from local values alone.
bool TextLowerer::isLocalAddress(const Expr *E) const {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return !Member->getMemberDecl()->getType()->isReferenceType() &&
           (Member->isArrow() ? isLocalAndPure(Member->getBase())
                              : isLocalAddress(Member->getBase()));
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return !E->isTypeDependent() && isLocalAndPure(Subscript->getLHS()) &&
           isLocalAndPure(Subscript->getRHS());
  return isa<DeclRefExpr, StringLiteral>(E);
}

/// Whether \p S has no effect, and reads only constants and variables that no
/// other code can reach.
bool TextLowerer::isLocalAndPure(const Stmt *S) const {
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr, StringLiteral, CXXThisExpr,
          UnaryExprOrTypeTraitExpr, SizeOfPackExpr, ImplicitValueInitExpr,
          CXXScalarValueInitExpr, UnresolvedLookupExpr>(S))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const ValueDecl *D = Name->getDecl();
    if (const ir::Variable *Var = B.Variables.lookup(D))
      return !Var->Escapes && !Var->isIndirect();
    const auto *Global = dyn_cast<VarDecl>(D);
    if (!Global)
      return isa<EnumConstantDecl, FunctionDecl, NonTypeTemplateParmDecl>(D) &&
             !D->getType()->isReferenceType();
    QualType Type = Global->getType();
    return Type.isConstQualified() && !Type.isVolatileQualified() &&
           (Type->isScalarType() || isBuiltinVariable(*Global)) &&
           !Input.Configs.mayBeReplaced(Global, Pattern);
  }

  // Such as `threadIdx.x` under clang++.
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(S))
    return isa<MSPropertyRefExpr>(Property->getSyntacticForm()) &&
           Context.getLangOpts().CUDA;

  const auto *E = dyn_cast<Expr>(S);
  if (!E ||
      (E->isTypeDependent() && !isa<ParenExpr>(E) &&
       (Layout.isSharedWithOtherFiles() || factsOf(E).IsOverloadedOperator)))
    return false;
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (Cast->getCastKind() == CK_ArrayToPointerDecay)
      return isLocalAddress(Cast->getSubExpr());
    if (llvm::is_contained({CK_Dynamic, CK_LValueBitCast, CK_Dependent},
                           Cast->getCastKind()))
      return false;
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_AddrOf)
      return isLocalAddress(Unary->getSubExpr());
    if (!Unary->isArithmeticOp())
      return false;
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isAssignmentOp() || Binary->isPtrMemOp())
      return false;
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    if (Member->isArrow() || !isa<FieldDecl>(Member->getMemberDecl()) ||
        Member->getMemberDecl()->getType()->isReferenceType())
      return false;
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    if (!Construct->getConstructor()->isTrivial())
      return false;
  } else if (!isa<ParenExpr, ConditionalOperator, InitListExpr, ConstantExpr,
                  ExprWithCleanups, MaterializeTemporaryExpr>(E)) {
    return false;
  }
  // A template's text does not show what converts an operand.
  return llvm::all_of(evaluatedParts(E), [&](const Stmt *Part) {
    return isLocalAndPure(Part) &&
           !(E->isInstantiationDependent() &&
             factsOf(cast<Expr>(Part)).runsConversion());
  });
}

bool TextLowerer::isConstant(const Expr *E) const {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return !B.Variables.contains(Name->getDecl()) && isLocalAndPure(E) &&
           E->getType()->isArithmeticType();
  if (const auto *Parentheses = dyn_cast<ParenExpr>(E);
      Parentheses && E->getBeginLoc().isMacroID())
    return isConstant(Parentheses->getSubExpr()->IgnoreImpCasts());
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
             CXXBoolLiteralExpr>(E);
}

ir::TypeKind kindOf(QualType Type) {
  using ir::TypeKind;
  if (Type->isVoidType())
    return TypeKind::Void;
  if (Type->isReferenceType())
    return TypeKind::Reference;
  if (Type->isPointerType())
    return TypeKind::Pointer;
  if (Type->isArrayType())
    return TypeKind::Array;
  if (Type->isEnumeralType())
    return TypeKind::OtherScalar;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if ((Type->isDependentType() || Type->isUndeducedType()) &&
      !(Record && Record->isLambda()))
    return TypeKind::Dependent;
  if (Record)
    return TypeKind::Class;
  if (Type->isBooleanType())
    return TypeKind::Bool;
  if (Type->isIntegerType())
    return TypeKind::Integer;
  return Type->isRealFloatingType() ? TypeKind::Floating
                                    : TypeKind::OtherScalar;
}

unsigned numberOf(QualType Type) {
  const auto *Builtin = Type->getAs<BuiltinType>();
  return Builtin && !Type->isDependentType() ? Builtin->getKind() + 1 : 0;
}

/// The name of the library's `min` or `max`, if \p E calls it for its own type.
static StringRef extremumOf(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || isa<CXXMethodDecl>(Callee) ||
      Call->getNumArgs() != 2 || !E->getType()->isIntegerType() ||
      !llvm::is_contained({"min", "max"}, Callee->getName()) ||
      !isInSystemHeader(*Callee))
    return "";
  return llvm::all_of(Call->arguments(),
                      [&](const Expr *Argument) {
                        return numberOf(asWritten(Argument)->getType()) ==
                               numberOf(E->getType());
                      })
             ? Callee->getName()
             : "";
}

/// The kind and operator of a built-in operation on scalars.
static std::pair<Kind, StringRef> operationOf(const Expr *E) {
  if (isa<ParenExpr>(E))
    return {Kind::Parenthesized, ""};
  if (isa<ParenListExpr>(E) || E->isTypeDependent() ||
      !E->getType()->isScalarType())
    return {Kind::Opaque, ""};
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && (Unary->isArithmeticOp() || Unary->isIncrementDecrementOp()))
    return {Kind::Unary, UnaryOperator::getOpcodeStr(Unary->getOpcode())};
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && !Binary->isPtrMemOp())
    return {Kind::Binary, Binary->getOpcodeStr()};
  if (isa<ConditionalOperator>(E))
    return {Kind::Conditional, ""};
  if (StringRef Name = extremumOf(E); !Name.empty())
    return {Kind::Extremum, Name};
  return {Kind::Opaque, ""};
}

const ir::Expr *TextLowerer::build(const Expr *E, const Replaced &Children) {
  const Expr *Written = asWritten(E);
  TokenRange Tokens = tokensOf(Written);
  // The brackets of `T x(...)` in a template have no type.
  QualType Type =
      isa<ParenListExpr>(Written) ? Context.DependentTy : Written->getType();
  auto [Is, Op] = operationOf(Written);
  SmallVector<const Expr *> Operands =
      operandsInOrder(Written).value_or(SmallVector<const Expr *>());

  // Taking apart what a macro made would expand it for no reason.
  if (Children.empty() && llvm::any_of(Operands, [&](const Expr *Operand) {
        return Is == Kind::Opaque || !Source.isWhole(tokensOf(Operand));
      }))
    Is = Kind::Opaque;
  SmallVector<Hole> Holes;
  for (const Expr *Operand : Operands)
    if (const ir::Expr *Filling = Children.lookup(Operand))
      Holes.push_back({tokensOf(Operand), Filling});
    else if (Is != Kind::Opaque)
      Holes.push_back({tokensOf(Operand), plain(Operand)});
  std::ranges::sort(Holes, {}, &Hole::Tokens);
  if (Is == Kind::Parenthesized && !Children.empty() &&
      Holes.front().Filling->Is == Kind::Variable)
    return Holes.front().Filling;

  SourceText::Rendered Text = Source.render(Tokens, Holes);
  bool Varies = llvm::any_of(Text.Tokens, [&](unsigned Token) {
    return Input.Configs.isInVaryingMacro(Source[Token].getLocation());
  });
  ir::Expr Node = withAccesses(std::move(Text));
  Node.Is = Is;
  // A braced scalar has a type only where it initialises something.
  bool IsBraced = Type->isScalarType() && Source[Tokens.First].is(tok::l_brace);
  Node.Ty = IsBraced ? ir::TypeKind::Void : kindOf(Type);
  Node.Number = numberOf(Type);
  bool HidesEffects = false;
  if (Children.empty()) {
    // No text shows what converts or completes a value, and in a template no
    // node does.
    bool IsConverted = factsOf(E).runsConversion(),
         IsList = isa<InitListExpr>(Written);
    Node.Summary = Pattern->isDependentContext() &&
                           (IsConverted || (IsList && Type->isVoidType()))
                       ? Effects{Effect::Unknown, 1}
                       : Scanner.of(E, factsOf(E).Instances.getArrayRef());
    // A pass may put the text in a lambda, which has another name.
    if (Names.OwnName.isValid())
      Node.Summary = {Effect::Unknown, 1};
    HidesEffects = (IsConverted || IsList) &&
                   (!Node.Summary || Node.Summary->has(Effect::Observable));
    Node.Value = fixedValue(Written, Context, Input.Build);
  }
  if (Node.Ty == ir::TypeKind::Integer)
    Node.Bytes = Context.getTypeSizeInChars(Type).getQuantity();
  if (Varies) {
    Node.Is = Kind::Opaque;
    Node.ReadsMemory = Node.HasSideEffects = true;
    return F->add(std::move(Node));
  }
  if (Is != Kind::Opaque) {
    Node.Op = ir::parseOperator(Op, Is == Kind::Unary);
    // An operand of class type gets here through a conversion function.
    Node.ReadsMemory = Node.HasSideEffects =
        HidesEffects || isAssignment(Written) || Node.isAssignment() ||
        (Is != Kind::Parenthesized && llvm::any_of(Operands, [](const Expr *O) {
           return asWritten(O)->getType()->isRecordType();
         }));
    return F->add(std::move(Node));
  }

  const auto *Name = dyn_cast<DeclRefExpr>(Written);
  ir::Variable *Var = Name ? B.Variables.lookup(Name->getDecl()) : nullptr;
  if (Var && Node.Parts.front() == Var->Name) {
    Node.Is = Kind::Variable;
    Node.Var = Var;
  } else if (isConstant(Written)) {
    Node.Is = Kind::Constant;
  }
  Node.ReadsMemory = !Children.empty() || !isLocalAndPure(Written);
  Node.HasSideEffects =
      Node.ReadsMemory && !Name &&
      (Written->isInstantiationDependent() ||
       (isa<InitListExpr>(Written) ? E : Written)->HasSideEffects(Context));
  if (HidesEffects)
    Node.ReadsMemory = Node.HasSideEffects = true;
  return F->add(std::move(Node));
}

/// \p E, fit to stand where a comma would end it.
const ir::Expr *TextLowerer::asArgument(const ir::Expr *E) {
  int Depth = 0;
  bool HasComma = false;
  for (StringRef Part : E->Parts)
    for (char C : Part) {
      Depth +=
          int(StringRef("([{").contains(C)) - int(StringRef(")]}").contains(C));
      HasComma |= C == ',' && Depth <= 0;
    }
  return HasComma ? F->text({"(", ")"}, E) : E;
}

} // namespace unrecurse
