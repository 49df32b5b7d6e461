// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Splits expressions at their recursive calls. Each method adds the
/// statements that must run first, and gives back what is left to evaluate
/// straight away.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

Lowerer::FullExpression::FullExpression(Lowerer &L, const Expr *E) : L(L) {
  TokenRange Tokens = L.tokensOf(E);
  if (!L.Facts.hasCall(Tokens))
    return;
  for (TokenRange Temporary :
       L.Facts.findOperands(Tokens, std::mem_fn(&OperandFacts::isLongLived)))
    L.Pending[Temporary] = {};
  // As in `max({f(a), f(b)})`, where the list is gone before any other call.
  for (TokenRange List :
       L.Facts.findOperands(Tokens, std::mem_fn(&OperandFacts::IsConsumedList)))
    if (!L.Facts.operand(List).Object.NeedsDestructor)
      L.Pending.erase(List);

  const auto &Calls = L.Facts.calls();
  for (auto It = Calls.lower_bound({Tokens.First, 0});
       It != Calls.end() && It->first.First <= Tokens.Last; ++It)
    for (auto [Index, Argument] : llvm::enumerate(It->second.Arguments))
      if (Argument && !It->second.IsLambda &&
          !L.Facts.isInLambda(It->first, Tokens))
        L.planArgument(It->second, Index, *Argument);

  L.checkEarlyObjects(Tokens);
  // An inner lambda may be called in it, and write what it captured.
  SmallVector<TokenRange> Run(L.Facts.lambdaBodies());
  Run.push_back(Tokens);
  for (auto [First, Last] : Run)
    for (unsigned Token = First; Token <= Last; ++Token)
      if (auto It = L.Names.ByToken.find(Token);
          It != L.Names.ByToken.end() && It->second.MayWrite)
        L.WrittenHere.insert(L.Variables.lookup(It->second.Decl));
}

/// The right side of \p E, if that is a built-in comma.
static const Expr *afterComma(const Expr *E) {
  const auto *Comma = dyn_cast_or_null<BinaryOperator>(
      E ? asWritten(asWritten(E)->IgnoreParens())->IgnoreParens() : nullptr);
  return Comma && Comma->isCommaOp() ? Comma->getRHS() : nullptr;
}

/// Notes that an argument is built as, or for, its parameter.
void Lowerer::planArgument(const CallSite &Site, unsigned Index,
                           TokenRange Tokens) {
  bool IsObject = isBuiltByCaller(Site, Index);
  // The temporary is then only what the argument is made from.
  bool IsSource =
      Pending.contains(Tokens) && !Facts.operand(Tokens).ConvertedType.isNull();
  if (IsObject && IsSource)
    Refuse(Source[Tokens.First].getLocation(),
           "this argument is converted from a temporary that must outlast it",
           "write the conversion out");
  if (const Expr *Last =
          IsObject && Names.Expressions.contains(Tokens)
              ? afterComma(afterComma(Names.Expressions.at(Tokens)))
              : nullptr;
      Last && !Last->isTypeDependent() && Last->getType().isDestructedType())
    Refuse(Source[Tokens.First].getLocation(),
           "nvcc makes one more copy of an object that follows nested commas, "
           "and keeps it until the call returns",
           "put what comes before the object in statements of its own");
  if (!IsSource && (IsObject || Pending.contains(Tokens)))
    Pending[Tokens] = {&Site, Index};
}

/// An object that stays in the text is destroyed at the end of its statement,
/// which is too soon if more of the full expression comes after that.
bool Lowerer::isEarly(TokenRange Object, TokenRange Full) const {
  auto Follows = [&](const auto &Entry) {
    return Full.contains(Entry.first) && !Object.contains(Entry.first) &&
           Entry.first.Last >= Object.Last;
  };
  return llvm::any_of(
             llvm::make_range(Facts.calls().lower_bound({Full.First, 0}),
                              Facts.calls().upper_bound({Full.Last, UINT_MAX})),
             Follows) ||
         llvm::any_of(Pending, Follows);
}

void Lowerer::checkEarlyObjects(TokenRange Tokens) {
  for (TokenRange Object : Facts.findOperands(
           Tokens, std::mem_fn(&OperandFacts::IsDestroyedByCaller)))
    if (isEarly(Object, Tokens))
      Refuse(Source[Object.First].getLocation(),
             "this argument is passed by value, and destroyed after a "
             "recursive call",
             "make the two calls in separate statements");

  if (!Layout.isSharedWithOtherFiles())
    return;
  for (auto It = Names.Expressions.lower_bound({Tokens.First, 0});
       It != Names.Expressions.end() && It->first.First <= Tokens.Last; ++It)
    if (const auto *Made =
            dyn_cast<CXXUnresolvedConstructExpr>(asWritten(It->second));
        Made && !Pending.contains(It->first) && isEarly(It->first, Tokens))
      F->Assumptions.push_back(F->primitive(Primitive::HasNoDestructor,
                                            print(Made->getTypeAsWritten())));
}

Lowerer::FullExpression::~FullExpression() {
  for (ir::Variable *Temporary : llvm::reverse(L.Temporaries))
    L.endVariable(Temporary);
  if (!L.Pending.empty())
    L.Refuse(L.Source[L.Pending.begin()->first.First].getLocation(),
             "this temporary cannot be kept across a recursive call",
             "give it a variable of its own");
  L.Temporaries.clear();
  L.Pending.clear();
  L.WrittenHere.clear();
  L.LongOperand = {};
}

void Lowerer::lowerFull(const Expr *E, Destination To) {
  FullExpression Full(*this, E);
  lowerInto(E, To);
}

void Lowerer::lowerFullCondition(const Expr *E, ir::Block *True,
                                 ir::Block *False) {
  llvm::SaveAndRestore At(Here, E->getBeginLoc());
  const ir::Expr *Value;
  {
    FullExpression Full(*this, E);
    if (Pending.empty() && !mayNeedEnds(E))
      return lowerCondition(E, True, False);
    // Its temporaries end before either branch is taken.
    ir::Variable *Holds =
        addIntermediate("holds", Context.BoolTy, F->text("bool"), {.Bytes = 1});
    add(ir::Instruction::define(
        Holds, F->text({"static_cast<bool>(", ")"}, lowerValue(E))));
    Value = F->use(Holds);
  }
  finish({ir::Terminator::Kind::Branch, Value, {True, False}});
}

const ir::Expr *Lowerer::lowerFullValue(const Expr *E) {
  FullExpression Full(*this, E);
  const ir::Expr *Value = lowerValue(E);
  if (Temporaries.empty())
    return Value;
  ir::Variable *Var =
      addIntermediate("value", asWritten(E)->getType().getUnqualifiedType(),
                      valueTypeOf(E), Facts.operand(tokensOf(E)).Object);
  add(ir::Instruction::define(Var, asArgument(Value)));
  return F->use(Var);
}

/// Whether splitting \p E may make variables of dependent type.
bool Lowerer::mayNeedEnds(const Expr *E) const {
  return E->isInstantiationDependent() && Facts.hasCall(tokensOf(E)) &&
         F->Result && F->Result->Ty.Kind == ir::TypeKind::Dependent;
}

bool Lowerer::isPendingTemporary(const Expr *E) const {
  return Pending.contains(tokensOf(E));
}

bool Lowerer::needsSplit(const Expr *E) const {
  std::optional<TokenRange> Tokens = Source.tokensOf(E);
  if (!Tokens)
    return false;
  for (auto It = Pending.lower_bound({Tokens->First, 0});
       It != Pending.end() && It->first.First <= Tokens->Last; ++It)
    if (Tokens->contains(It->first))
      return true;
  return Facts.hasCall(*Tokens);
}

/// \p E as a built-in `&&`, `||` or comma, if it is one.
static const BinaryOperator *asSequence(const Expr *E,
                                        const OperandFacts &Use) {
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary && (Binary->isLogicalOp() || Binary->isCommaOp()) &&
                 !Use.IsOverloadedOperator
             ? Binary
             : nullptr;
}

/// Whether the call \p E initialises an object of \p Type with no conversion.
bool Lowerer::isResultType(QualType Type, const Expr *E) const {
  if (Type.isNull())
    return false;
  const CallSite *Site = asCall(E);
  QualType Returned = (Site ? Site->Callee : Pattern)->getReturnType();
  if (Returned->isReferenceType() ||
      (Site && Site->IsLambda && Returned->isUndeducedType() &&
       !Site->Result.IsNonTrivial))
    return false;
  return Context.hasSameUnqualifiedType(Type, Returned) ||
         (Type->isUndeducedAutoType() &&
          !Facts.operand(tokensOf(E)).IsConverted);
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

void Lowerer::lowerInto(const Expr *E, Destination To) {
  if (needsSplit(E) && !isPendingTemporary(E) && lowerChoiceInto(E, To))
    return;
  bool IsSplit = needsSplit(E);
  if (auto Call = Facts.calls().find(tokensOf(E));
      Call != Facts.calls().end() && !isPendingTemporary(E) &&
      buildsResultInPlace(Call->second)) {
    if (!To.Var)
      return void(lowerCallToTemporary(E, /*IsUsed=*/false));
    if (isResultType(To.Type, E))
      return lowerCallInto(E, To);
  }
  const ir::Expr *Value = lowerValue(E);
  if (To.Var && ir::asVariable(Value) != To.Var) {
    deliver(To.Var, asInitializer(Value, E, To.Var),
            Source[tokensOf(E).First].is(tok::l_brace));
  } else if (!To.Var && Value != NoValue &&
             !(IsSplit && ir::asVariable(Value))) {
    // Dropping the value of what was an operand or a call draws no warning.
    bool LooksUnused = (IsSplit || InChoice) && !Value->HasSideEffects;
    add({ir::Instruction::Kind::Evaluate, LooksUnused || startsWithCast(E)
                                              ? F->text({"(void)(", ")"}, Value)
                                              : Value});
  }
}

/// Lowers \p E, if it chooses between operands, so that each goes straight to
/// \p To. This is what leaves calls in tail position.
bool Lowerer::lowerChoiceInto(const Expr *E, Destination To) {
  const Expr *Written = asWritten(E);
  OperandFacts Use = Facts.operand(tokensOf(E));
  const auto *Cast = dyn_cast<ExplicitCastExpr>(Written);
  const BinaryOperator *Sequence = asSequence(Written, Use);
  const auto *Conditional = dyn_cast<ConditionalOperator>(Written);
  if (const auto *Parentheses = dyn_cast<ParenExpr>(Written)) {
    lowerInto(Parentheses->getSubExpr(), To);
    return true;
  }
  if (Cast && Cast->getType()->isVoidType()) {
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Cast->getSubExpr(), {});
    return true;
  }
  // `T(value)` builds nothing if the value is a T already.
  if (Cast && To.Var && !To.Type.isNull() && Cast->getCastKind() == CK_NoOp &&
      Cast->getSubExpr()->isPRValue() && Cast->getType()->isRecordType() &&
      !Source[tokensOf(Cast->getSubExpr()).First].is(tok::l_brace) &&
      Context.hasSameUnqualifiedType(Cast->getType(), To.Type)) {
    lowerInto(Cast->getSubExpr(), To);
    return true;
  }
  if (Sequence && Sequence->isCommaOp()) {
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Sequence->getLHS(), {});
    lowerInto(Sequence->getRHS(), To);
    return true;
  }
  if (!Sequence && !Conditional)
    return false;

  // Converting an arm straight to another type might round differently.
  QualType Type = Sequence ? Context.BoolTy : Written->getType();
  bool IsSameType =
      !To.Var || To.Type.isNull() ? !To.Var
      : Type->isDependentType() && (To.Var == F->Result || To.Var == Out)
          ? Use.HasResultType && !Input.Layout.isSharedWithOtherFiles()
          : Context.hasSameUnqualifiedType(Type, To.Type.getNonReferenceType());
  if (!IsSameType)
    return false;

  llvm::SaveAndRestore Discarding(InChoice, true);
  ir::Block *True = newBlock("Then"), *False = newBlock("Else"),
            *Join = newBlock("Chosen");
  lowerCondition(Sequence ? Sequence->getLHS() : Conditional->getCond(), True,
                 False);
  for (ir::Block *Arm : {True, False}) {
    Current = Arm;
    if (Conditional)
      lowerArm(Arm == True ? Conditional->getTrueExpr()
                           : Conditional->getFalseExpr(),
               To);
    else if ((Arm == True) == (Sequence->getOpcode() == BO_LAnd))
      lowerTruth(Sequence->getRHS(), To);
    else if (To.Var)
      add(ir::Instruction::define(To.Var,
                                  F->text(Arm == True ? "true" : "false")));
    finish(ir::Terminator::jump(Join));
  }
  Current = Join;
  return true;
}

void Lowerer::lowerArm(const Expr *E, Destination To) {
  lowerInto(E, isa<CXXThrowExpr>(asWritten(E)->IgnoreParens()) ? Destination()
                                                               : To);
}

void Lowerer::lowerTruth(const Expr *E, Destination To) {
  QualType Type = typeAsWritten(E);
  if (Type->isBooleanType() || (!To.Var && Type->isScalarType()))
    return lowerInto(E, To);
  const ir::Expr *Value = F->text({"static_cast<bool>(", ")"}, lowerValue(E));
  if (To.Var)
    add(ir::Instruction::define(To.Var, Value));
  else
    add({ir::Instruction::Kind::Evaluate, F->text({"(void)", ""}, Value)});
}

static bool isAssignment(const Expr *E) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return Call->isAssignmentOp();
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary && Binary->isAssignmentOp();
}

void Lowerer::lowerCondition(const Expr *E, ir::Block *True, ir::Block *False) {
  if (needsSplit(E) && !isPendingTemporary(E)) {
    const Expr *Written = asWritten(E);
    OperandFacts Use = Facts.operand(tokensOf(E));
    // Compilers warn of an assignment that is a condition without them.
    if (const auto *Parentheses = dyn_cast<ParenExpr>(Written);
        Parentheses && !isAssignment(asWritten(Parentheses->getSubExpr())))
      return lowerCondition(Parentheses->getSubExpr(), True, False);
    if (const auto *Not = dyn_cast<UnaryOperator>(Written);
        Not && Not->getOpcode() == UO_LNot && !Use.IsOverloadedOperator)
      return lowerCondition(Not->getSubExpr(), False, True);
    if (const BinaryOperator *Sequence = asSequence(Written, Use);
        Sequence && Sequence->isLogicalOp()) {
      ir::Block *Right = newBlock("Test");
      bool IsAnd = Sequence->getOpcode() == BO_LAnd;
      lowerCondition(Sequence->getLHS(), IsAnd ? Right : True,
                     IsAnd ? False : Right);
      Current = Right;
      return lowerCondition(Sequence->getRHS(), True, False);
    }
  }

  const ir::Expr *Value = lowerValue(E);
  StringRef Literal = Value->Is == ir::Expr::Kind::Constant
                          ? StringRef(Value->Parts.front())
                          : "";
  if (Literal == "true" || Literal == "1")
    return finish(ir::Terminator::jump(True));
  // Only `do {} while (0)`: variables that dead code uses would become unused.
  if ((Literal == "false" || Literal == "0") && True->Hint == "Do")
    return finish(ir::Terminator::jump(False));
  finish({ir::Terminator::Kind::Branch, Value, {True, False}});
}

const ir::Expr *Lowerer::lowerValue(const Expr *E) {
  if (!needsSplit(E))
    return plain(E);
  if (isPendingTemporary(E))
    return materialize(E);
  const Expr *Written = asWritten(E);
  if (auto Call = Facts.calls().find(tokensOf(E)); Call != Facts.calls().end())
    return buildsResultInPlace(Call->second)
               ? lowerCallToTemporary(E, /*IsUsed=*/true)
               : lowerCall(Written, Call->second);

  const BinaryOperator *Sequence =
      asSequence(Written, Facts.operand(tokensOf(E)));
  if (Sequence && Sequence->isCommaOp()) {
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Sequence->getLHS(), {});
    return F->text({"(", ")"}, lowerValue(Sequence->getRHS()));
  }
  // A call in the first operand alone leaves the choice to the text.
  const auto *Conditional = dyn_cast<ConditionalOperator>(Written);
  if (Sequence ? needsSplit(Sequence->getRHS())
               : Conditional && (needsSplit(Conditional->getTrueExpr()) ||
                                 needsSplit(Conditional->getFalseExpr())))
    return lowerChoice(E);
  return lowerOperands(Written);
}

TokenRange Lowerer::withParentheses(TokenRange Tokens) const {
  auto It = Names.Expressions.find({Tokens.First - 1, Tokens.Last + 1});
  return It != Names.Expressions.end() && isa<ParenExpr>(asWritten(It->second))
             ? withParentheses(It->first)
             : Tokens;
}

const ir::Expr *Lowerer::lowerChoice(const Expr *E) {
  const Expr *Written = asWritten(E);
  OperandFacts Use = Facts.operand(tokensOf(E));
  QualType Type =
      isa<BinaryOperator>(Written) ? Context.BoolTy : Written->getType();
  if (Type->isVoidType()) {
    lowerChoiceInto(E, {});
    return NoValue;
  }

  bool IsPlace =
      Written->isTypeDependent()
          ? Use.IsPlace && !Use.IsValue && !Use.IsTemporary
          : Written->isGLValue() &&
                (Use.IsPlace || Type->isRecordType() || Type->isArrayType());
  if (isa<BinaryOperator>(Written))
    IsPlace = false;
  // No reference binds to a bit-field, so its value must be enough.
  if (IsPlace && Use.IsBitField) {
    IsPlace = false;
    Use = Facts.operand(withParentheses(tokensOf(E)));
    if (Use.IsPlace)
      Refuse(E->getExprLoc(), "a recursive call chooses this bit-field",
             "write it as an if statement");
  }
  if (Use.IsConverted && Type->isScalarType())
    Use.Object = describeType(Type);
  if (!IsPlace && Use.Object.IsNonTrivial &&
      (!Use.Object.MovesUnnoticed || Use.IsConverted))
    Refuse(E->getExprLoc(),
           "this conditional has a recursive call in it, and its result would "
           "take one more move, with effects",
           "write it as an if statement");
  if (!Use.Object.IsNonTrivial)
    Use.Object.Escapes = false;
  ir::Variable *Var =
      IsPlace ? addReference("chosen", E)
              : addIntermediate("chosen", Type.getUnqualifiedType(),
                                Type == Context.BoolTy ? F->text("bool")
                                                       : valueTypeOf(E),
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

const ir::Expr *Lowerer::asOperandOf(const Expr *Parent,
                                     const ir::Expr *Operand) {
  if (Operand->Is != ir::Expr::Kind::Variable || !Operand->Var->Name.empty() ||
      Operand->Var == Self || Operand->AsRvalue || !seesValueCategory(Parent))
    return Operand;
  return F->use(Operand->Var, /*AsRvalue=*/true);
}

const ir::Expr *Lowerer::lowerOperands(const Expr *E) {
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
  const ir::Expr *Value = build(E, Children);
  if (!isFunctionalCast(E))
    return Value;
  // With a name in place of the call, `T(x)` could declare that name.
  ir::Expr Enclosed = *Value;
  Enclosed.Parts.front().insert(0, "(");
  Enclosed.Parts.back() += ')';
  return F->add(std::move(Enclosed));
}

} // namespace unrecurse
