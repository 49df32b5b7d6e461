// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers full expressions, and the operators that choose.

#include "ExprLowerer.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"

using namespace clang;

namespace unrecurse {

void Lowerer::lowerFull(const Expr *E, Destination To) {
  llvm::SaveAndRestore At(B.Here, E->getBeginLoc());
  ExprLowerer(*this, E).lowerInto(E, To);
}

void Lowerer::lowerFullCondition(const Expr *E, ir::Block *True,
                                 ir::Block *False) {
  llvm::SaveAndRestore At(B.Here, E->getBeginLoc());
  ExprLowerer(*this, E).lowerTest(E, True, False);
}

const ir::Expr *Lowerer::lowerFullValue(const Expr *E) {
  return ExprLowerer(*this, E).lowerLastingValue(E);
}

void ExprLowerer::lowerTest(const Expr *E, ir::Block *True, ir::Block *False) {
  // Splitting it may make variables of dependent type.
  bool MayNeedEnds = E->isInstantiationDependent() &&
                     Facts.hasCall(tokensOf(E)) && F->Result &&
                     F->Result->Ty.Kind == ir::TypeKind::Dependent;
  // So may a default, an inner lambda's parameter, or a dispatcher's functor.
  for (const auto &[Call, Site] : startingIn(Facts.calls(), tokensOf(E))) {
    MayNeedEnds |= Site.isRelayed();
    for (auto [Index, Argument] : llvm::enumerate(Site.Arguments))
      MayNeedEnds |=
          Site.IsLambda ||
          (!Argument &&
           (isBuiltByCaller(Site, Index) ||
            Site.Callee->getParamDecl(Index)->getType()->isReferenceType()));
  }
  if (Pending.empty() && !MayNeedEnds)
    return lowerCondition(E, True, False);
  // Its temporaries end before either branch is taken.
  ir::Variable *Holds = Vars.addIntermediate("holds", Context.BoolTy,
                                             F->text("bool"), {.Bytes = 1});
  B.define(Holds, F->text({"static_cast<bool>(", ")"}, lowerValue(E)));
  endTemporaries();
  B.branch(F->use(Holds), True, False);
}

const ir::Expr *ExprLowerer::lowerLastingValue(const Expr *E) {
  const ir::Expr *Value = lowerValue(E);
  if (Temporaries.empty())
    return Value;
  // An object is converted to a number before it is destroyed.
  OperandFacts Operand = factsOf(E);
  if (QualType Number = Operand.ConvertedType; !Number.isNull())
    Operand = {.IsConverted = true,
               .Type = Number,
               .Object = Vars.describeType(Number)};
  ir::Variable *Var = addHolder("value", E, Operand);
  B.define(Var, Texts.asArgument(Value));
  return F->use(Var);
}

bool ExprLowerer::needsSplit(const Expr *E) const {
  std::optional<TokenRange> Tokens = Source.tokensOf(E);
  if (!Tokens)
    return false;
  for (const auto &[Temporary, Purpose] : startingIn(Pending, *Tokens))
    if (Tokens->contains(Temporary))
      return true;
  return Facts.hasCall(*Tokens);
}

/// Whether the call \p E initialises an object of \p Type with no conversion.
bool ExprLowerer::isResultType(QualType Type, const Expr *E) const {
  if (Type.isNull())
    return false;
  const CallSite *Site = asCall(E);
  QualType Returned = Site ? Site->Callee->getReturnType() : resultType();
  if (Returned->isReferenceType() ||
      (Site && Site->IsLambda && Returned->isUndeducedType() &&
       !Site->Result.IsNonTrivial))
    return false;
  return Context.hasSameUnqualifiedType(Type, Returned) ||
         (Type->isUndeducedAutoType() && !factsOf(E).IsConverted);
}

/// Whether \p E has the form `T(x)`.
static bool isFunctionalCast(const Expr *E) {
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E))
    return !Cast->isListInitialization();
  if (const auto *Made = dyn_cast<CXXTemporaryObjectExpr>(E))
    return !Made->isListInitialization();
  const auto *Unresolved = dyn_cast<CXXUnresolvedConstructExpr>(E);
  return Unresolved && !Unresolved->isListInitialization();
}

/// Whether \p S, on a line of its own, might be read as a declaration.
static bool startsWithCast(const Stmt *S) {
  return (isa<Expr>(S) && isFunctionalCast(cast<Expr>(S))) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) {
           return Child && Child->getBeginLoc() == S->getBeginLoc() &&
                  startsWithCast(Child);
         });
}

void ExprLowerer::lowerInto(const Expr *E, Destination To) {
  if (needsSplit(E) && !isPendingTemporary(E) && lowerChoiceInto(E, To))
    return;
  bool IsSplit = needsSplit(E);
  if (const CallSite *Site = callAt(E);
      Site && !isPendingTemporary(E) && buildsResultInPlace(*Site)) {
    if (!To.Var)
      return void(lowerCallToTemporary(E, /*IsUsed=*/false));
    if (isResultType(To.Type, E))
      return lowerCallInto(E, To);
  }
  const ir::Expr *Value = lowerValue(E);
  if (To.Var && ir::asVariable(Value) != To.Var) {
    Vars.deliver(To.Var, Vars.asInitializer(Value, E, To.Var), isList(E));
  } else if (!To.Var && Value != NoValue &&
             !(IsSplit && ir::asVariable(Value))) {
    // Dropping the value of what was an operand or a call draws no warning.
    bool LooksUnused = (IsSplit || InChoice) && !Value->HasSideEffects;
    B.evaluate(LooksUnused || startsWithCast(E)
                   ? F->text({"(void)(", ")"}, Value)
                   : Value);
  }
}

void ExprLowerer::discard(const Expr *E) {
  llvm::SaveAndRestore Discarding(InChoice, true);
  lowerInto(E, {});
}

/// Lowers \p E, if it chooses between operands, so that each goes straight to
/// \p To. This is what leaves calls in tail position.
bool ExprLowerer::lowerChoiceInto(const Expr *E, Destination To) {
  const Expr *Written = asWritten(E);
  OperandFacts Use = factsOf(E);
  const auto *Cast = dyn_cast<ExplicitCastExpr>(Written);
  WrittenOperator Sequence = asSequence(Written, Use);
  const auto *Conditional = dyn_cast<ConditionalOperator>(Written);
  if (const auto *Parentheses = dyn_cast<ParenExpr>(Written)) {
    lowerInto(Parentheses->getSubExpr(), To);
    return true;
  }
  if (Cast && Cast->getType()->isVoidType()) {
    discard(Cast->getSubExpr());
    return true;
  }
  // `T(value)` builds nothing if the value is a T already.
  if (Cast && To.Var && !To.Type.isNull() && Cast->getCastKind() == CK_NoOp &&
      Cast->getSubExpr()->isPRValue() && Cast->getType()->isRecordType() &&
      !isList(Cast->getSubExpr()) &&
      Context.hasSameUnqualifiedType(Cast->getType(), To.Type)) {
    lowerInto(Cast->getSubExpr(), To);
    return true;
  }
  if (Sequence.Kind == OO_Comma) {
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Sequence.Left, {});
    lowerInto(Sequence.Right, To);
    return true;
  }
  if (!Sequence && !Conditional)
    return false;

  // Converting an arm straight to another type might round differently.
  QualType Type = Sequence ? Context.BoolTy : Written->getType();
  bool IsSameType =
      !To.Var || To.Type.isNull() ? !To.Var
      : Type->isDependentType() && (To.Var == F->Result || To.Var == Sig.Out)
          ? Use.HasResultType && !Layout.isSharedWithOtherFiles()
          : Context.hasSameUnqualifiedType(Type, To.Type.getNonReferenceType());
  // An arm is converted even if the result is not used.
  auto IsConverted = [&](const Expr *Arm) { return factsOf(Arm).IsConverted; };
  if (!IsSameType || (!To.Var && Conditional &&
                      (IsConverted(Conditional->getTrueExpr()) ||
                       IsConverted(Conditional->getFalseExpr()))))
    return false;

  llvm::SaveAndRestore Discarding(InChoice, true);
  ir::Block *True = B.newBlock("Then"), *False = B.newBlock("Else"),
            *Join = B.newBlock("Chosen");
  lowerCondition(Sequence ? Sequence.Left : Conditional->getCond(), True,
                 False);
  for (ir::Block *Arm : {True, False}) {
    B.Current = Arm;
    if (Conditional) {
      const Expr *Value = Arm == True ? Conditional->getTrueExpr()
                                      : Conditional->getFalseExpr();
      lowerInto(Value, isa<CXXThrowExpr>(asWritten(Value)->IgnoreParens())
                           ? Destination()
                           : To);
    } else if ((Arm == True) == (Sequence.Kind == OO_AmpAmp)) {
      lowerTruth(Sequence.Right, To);
    } else if (To.Var) {
      B.define(To.Var, F->text(Arm == True ? "true" : "false"));
    }
    B.jump(Join);
  }
  B.Current = Join;
  return true;
}

void ExprLowerer::lowerTruth(const Expr *E, Destination To) {
  QualType Type = typeAsWritten(E);
  if (Type->isBooleanType() || (!To.Var && Type->isScalarType()))
    return lowerInto(E, To);
  const ir::Expr *Value = F->text({"static_cast<bool>(", ")"}, lowerValue(E));
  if (To.Var)
    B.define(To.Var, Value);
  else
    B.evaluate(F->text({"(void)", ""}, Value));
}

void ExprLowerer::lowerCondition(const Expr *E, ir::Block *True,
                                 ir::Block *False) {
  if (needsSplit(E) && !isPendingTemporary(E)) {
    const Expr *Written = asWritten(E);
    OperandFacts Use = factsOf(E);
    // Compilers warn of an assignment that is a condition without them.
    if (const auto *Parentheses = dyn_cast<ParenExpr>(Written);
        Parentheses && !isAssignment(asWritten(Parentheses->getSubExpr())))
      return lowerCondition(Parentheses->getSubExpr(), True, False);
    if (WrittenOperator Not = operatorOf(Written);
        Not.isPrefix(OO_Exclaim) && !Use.IsOverloadedOperator)
      return lowerCondition(Not.Right, False, True);
    if (WrittenOperator Sequence = asSequence(Written, Use);
        Sequence.isLogical()) {
      ir::Block *Right = B.newBlock("Test");
      bool IsAnd = Sequence.Kind == OO_AmpAmp;
      lowerCondition(Sequence.Left, IsAnd ? Right : True,
                     IsAnd ? False : Right);
      B.Current = Right;
      return lowerCondition(Sequence.Right, True, False);
    }
  }

  const ir::Expr *Value = lowerValue(E);
  StringRef Literal = Value->Is == ir::Expr::Kind::Constant
                          ? StringRef(Value->Parts.front())
                          : "";
  if (Literal == "true" || Literal == "1")
    return B.jump(True);
  // Only `do {} while (0)`: variables that dead code uses would become unused.
  if ((Literal == "false" || Literal == "0") && True->Hint == "Do")
    return B.jump(False);
  B.branch(Value, True, False);
}

const ir::Expr *ExprLowerer::lowerValue(const Expr *E) {
  if (!needsSplit(E))
    return Texts.plain(E);
  const ir::Expr *Value = lowerSplitValue(E);
  // The user's code that converts it shows in no text, and may be overloaded.
  return factsOf(E).runsConversion() ? F->withEffects(asRvalue(Value)) : Value;
}

const ir::Expr *ExprLowerer::lowerSplitValue(const Expr *E) {
  if (isPendingTemporary(E))
    return materialize(E);
  const Expr *Written = asWritten(E);
  if (const CallSite *Site = callAt(E))
    return buildsResultInPlace(*Site) ? lowerCallToTemporary(E, /*IsUsed=*/true)
                                      : lowerCall(E);

  WrittenOperator Sequence = asSequence(Written, factsOf(E));
  if (Sequence.Kind == OO_Comma) {
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Sequence.Left, {});
    // Where a reference binds to it, a bare variable is made an rvalue.
    const ir::Expr *Right = lowerValue(Sequence.Right);
    return Right->Is == ir::Expr::Kind::Variable &&
                   Facts.operand(withParentheses(tokensOf(E))).IsTemporary
               ? Right
               : F->text({"(", ")"}, Right);
  }
  // A call in the first operand alone leaves the choice to the text.
  const auto *Conditional = dyn_cast<ConditionalOperator>(Written);
  if (Sequence ? needsSplit(Sequence.Right)
               : Conditional && (needsSplit(Conditional->getTrueExpr()) ||
                                 needsSplit(Conditional->getFalseExpr())))
    return lowerChoice(E);
  return lowerOperands(Written);
}

TokenRange ExprLowerer::withParentheses(TokenRange Tokens) const {
  auto It = Names.Expressions.find({Tokens.First - 1, Tokens.Last + 1});
  return It != Names.Expressions.end() && isa<ParenExpr>(asWritten(It->second))
             ? withParentheses(It->first)
             : Tokens;
}

const ir::Expr *ExprLowerer::lowerChoice(const Expr *E) {
  const Expr *Written = asWritten(E);
  OperandFacts Use = factsOf(E);
  QualType Type =
      !isa<ConditionalOperator>(Written) ? Context.BoolTy : Written->getType();
  if (Type->isVoidType()) {
    lowerChoiceInto(E, {});
    return NoValue;
  }

  bool IsPlace =
      Written->isTypeDependent()
          ? Use.IsPlace && !Use.IsValue && !Use.IsTemporary
          : Written->isGLValue() &&
                (Use.IsPlace || Type->isRecordType() || Type->isArrayType());
  if (!isa<ConditionalOperator>(Written))
    IsPlace = false;
  // AddressTracker counts on a scalar that is only read being copied.
  if (OperandFacts Whole = Facts.operand(withParentheses(tokensOf(E)));
      IsPlace && !Whole.IsPlace &&
      (Type->isScalarType() || Whole.Object.IsAlwaysScalar)) {
    IsPlace = false;
    Use = Whole;
  }
  if (IsPlace && Use.IsBitField)
    Refuse(E->getExprLoc(), "a recursive call chooses this bit-field",
           "write it as an if statement");
  if (Use.IsConverted && Type->isScalarType())
    Use.Object = Vars.describeType(Type);
  if (!IsPlace && Use.Object.IsNonTrivial &&
      (!Use.Object.MovesUnnoticed || Use.IsConverted))
    Refuse(E->getExprLoc(),
           "this conditional has a recursive call in it, and its result would "
           "take one more move, with effects",
           "write it as an if statement");
  if (!Use.Object.IsNonTrivial)
    Use.Object.Escapes = false;
  ir::Variable *Var =
      IsPlace
          ? Vars.addReference("chosen", E)
          : Vars.addIntermediate("chosen", Type.getUnqualifiedType(),
                                 Type == Context.BoolTy ? F->text("bool")
                                                        : Types.valueTypeOf(E),
                                 Use.Object);
  Temporaries.push_back(Var);
  lowerChoiceInto(E, {Var, Type});
  return F->use(Var,
                IsPlace || Type->isRecordType() || Type->isDependentType());
}

/// Whether \p Parent might treat an lvalue operand differently from a prvalue.
static bool seesValueCategory(const Expr *Parent) {
  if (Parent->isTypeDependent())
    return true;
  const auto *Call = dyn_cast<CallExpr>(Parent);
  if (!Call)
    return isa<CXXConstructExpr, CXXUnresolvedConstructExpr, ParenListExpr,
               InitListExpr, ParenExpr, ConditionalOperator>(Parent);
  const auto *Name = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
  const FunctionDecl *Callee = Call->getDirectCallee();
  return !Name || !Callee || Name->hadMultipleCandidates() ||
         llvm::any_of(Callee->parameters(), [](const ParmVarDecl *Parameter) {
           return Parameter->getType()->isReferenceType();
         });
}

/// Makes a variable that stands for a prvalue read as one.
const ir::Expr *ExprLowerer::asRvalue(const ir::Expr *Value) {
  if (Value->Is != ir::Expr::Kind::Variable || !Value->Var->Name.empty() ||
      Value->Var == Sig.Self || Value->AsRvalue)
    return Value;
  ir::Expr Rvalue = *Value;
  Rvalue.AsRvalue = true;
  return F->add(std::move(Rvalue));
}

const ir::Expr *ExprLowerer::asOperandOf(const Expr *Parent,
                                         const ir::Expr *Operand) {
  return seesValueCategory(Parent) ? asRvalue(Operand) : Operand;
}

const ir::Expr *ExprLowerer::lowerOperands(const Expr *E) {
  std::optional<SmallVector<const Expr *>> Operands = operandsInOrder(E);
  while (Operands && !Operands->empty() && !needsSplit(Operands->back()))
    Operands->pop_back();
  if (!Operands || Operands->empty()) {
    // Otherwise a temporary is, which the full expression reports.
    if (Facts.hasCall(tokensOf(E)))
      Refuse(E->getExprLoc(),
             "a recursive call is inside this kind of expression",
             "give the call's result a variable of its own first");
    return NoValue;
  }

  Replaced Children;
  for (const Expr *Operand : *Operands) {
    const ir::Expr *Lowered =
        Operand == Operands->back() ? lowerValue(Operand) : keep(Operand, E);
    Children[Operand] = isa<ParenExpr>(E) ? Lowered : asOperandOf(E, Lowered);
  }
  const ir::Expr *Value = Texts.build(E, Children);
  if (!isFunctionalCast(E))
    return Value;
  // With a name in place of the call, `T(x)` could declare that name.
  ir::Expr Enclosed = *Value;
  Enclosed.Parts.front().insert(0, "(");
  Enclosed.Parts.back() += ')';
  return F->add(std::move(Enclosed));
}

} // namespace unrecurse
