// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides which statements stay as text, and lowers those and the jumps.

#include "StmtLowerer.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace unrecurse {

void StmtLowerer::lowerReturnValue(const ReturnStmt *Return) {
  const Expr *Value = Return->getRetValue();
  if (!Value)
    return;
  Destination To = Returning.To;
  if (!To.Var)
    return lowerFull(Value, {});
  // `return {};` makes a node with no text of its own.
  TokenRange Statement = tokensOf(Return);
  if (!Source.tokensOf(Value))
    return Vars.deliver(To.Var,
                        Texts.text({Statement.First + 1, Statement.Last - 1}),
                        /*IsList=*/true);

  const auto *Name = dyn_cast<DeclRefExpr>(asWritten(Value)->IgnoreParens());
  const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  QualType Type = Local ? Local->getType() : QualType();
  OperandFacts Use = factsOf(Value);
  bool IsMoved =
      Local && Local->hasLocalStorage() && !Type->isReferenceType() &&
      !Name->refersToEnclosingVariableOrCapture() &&
      !To.Type->isReferenceType() &&
      (Returning.IsNonTrivial || (Use.IsMovedFrom && Use.runsConversion()) ||
       (Type->isRecordType() && !Vars.isAssignable(Type.getUnqualifiedType())));
  if (!IsMoved)
    return lowerFull(Value, To);
  // Compilers build such a variable in the result's place, which a loop cannot.
  ObjectFacts Object = Facts.variable(Local);
  if (Returning.IsNonTrivial && Object.IsGuardedResult)
    Refuse(Value->getExprLoc(),
           "'" + Local->getName() +
               "' would be moved before a destructor that may change it",
           "put the other local in a block that ends before the return");
  if (Returning.IsNonTrivial && Object.IsFragileResult &&
      !Object.MovesUnnoticed)
    Refuse(Value->getExprLoc(),
           "returning '" + Local->getName() +
               "' would take one more move, which its class may not survive",
           Input.Configs.hasOtherSpecialMembers(
               Facts.instanceOf(Local)->getType(), Pattern)
               ? "its class differs between configurations, so return a "
                 "temporary, or include its library with -isystem"
               : "give the class a move constructor, or return a temporary");
  Vars.deliver(To.Var, F->primitive(Primitive::Rvalue, Texts.plain(Value)));
}

/// Finds the jumps that leave \p S.
static void findExits(const Stmt *S, SmallVectorImpl<const Stmt *> &Exits,
                      bool InLoop = false, bool InSwitch = false) {
  if (!S || isa<LambdaExpr>(S))
    return;
  if (isa<ReturnStmt, GotoStmt>(S) || (isa<ContinueStmt>(S) && !InLoop) ||
      (isa<BreakStmt>(S) && !InLoop && !InSwitch))
    Exits.push_back(S);
  InLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
  InSwitch |= isa<SwitchStmt>(S);
  for (const Stmt *Child : S->children())
    findExits(Child, Exits, InLoop, InSwitch);
}

/// The parts of \p S that are not lowered as statements.
static SmallVector<const Stmt *> operandsOf(const Stmt *S) {
  using Parts = SmallVector<const Stmt *>;
  return llvm::TypeSwitch<const Stmt *, Parts>(S)
      .Case<IfStmt, WhileStmt, DoStmt, SwitchStmt>(
          [](auto *Test) { return Parts{Test->getCond()}; })
      .Case([](const ForStmt *L) { return Parts{L->getCond(), L->getInc()}; })
      .Case([](const CXXForRangeStmt *L) { return Parts{L->getRangeInit()}; })
      .Case<Expr, DeclStmt, ReturnStmt>(
          [&](auto *) { return Parts(S->children()); })
      .Default(Parts());
}

/// Only the jumps of a statement that stays whole are replaced.
static void checkOperands(const Stmt *S, Refusal &Refuse) {
  SmallVector<const Stmt *> Jumps;
  for (const Stmt *Operand : operandsOf(S))
    findExits(Operand, Jumps);
  if (!Jumps.empty())
    Refuse(Jumps.front()->getBeginLoc(), "this jump is inside an expression",
           "make it a statement of its own");
}

static bool isJump(const Stmt *S) {
  return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(S);
}

static bool endsInJump(const Stmt *S) {
  if (const auto *Marked = dyn_cast_or_null<AttributedStmt>(S))
    return endsInJump(Marked->getSubStmt());
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return endsInJump(Block->body_back());
  if (const auto *If = dyn_cast_or_null<IfStmt>(S))
    return endsInJump(If->getThen()) && endsInJump(If->getElse());
  return S && isJump(S);
}

bool StmtLowerer::mustBreak(TokenRange Tokens) const {
  auto Entry = EntryPoints.lower_bound(Tokens.First);
  return Facts.hasCall(Tokens) ||
         (Entry != EntryPoints.end() && *Entry <= Tokens.Last);
}

/// An early exit reads better as a branch than as a goto, and the passes can
/// see it. It costs no step, as nothing joins after it.
static bool isWorthBreaking(const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  if (!If)
    return endsInJump(S);
  return !If->isConstexpr() && !If->isConsteval() &&
         (endsInJump(If->getThen()) || endsInJump(If->getElse()));
}

void Lowerer::lowerBody(const Stmt *Body, const ReturnTarget &Returning) {
  StmtLowerer(*this, Returning).lowerBroken(Body);
}

void StmtLowerer::lowerStmt(const Stmt *S) {
  if (S)
    lowerStatements(S);
}

/// Even without braces, the body of a branch or a loop is a scope.
void StmtLowerer::lowerBranchBody(const Stmt *S) {
  LexicalScope Inside(B, B.ScopeEnd);
  lowerStmt(S);
}

void StmtLowerer::lowerStatements(ArrayRef<const Stmt *> Statements) {
  auto IsBroken = [&](const Stmt *S) {
    const auto *Marked = dyn_cast<AttributedStmt>(S);
    return isa<DeclStmt>(S) || mustBreak(tokensOf(S)) || isWorthBreaking(S) ||
           (Marked && isa<NullStmt>(Marked->getSubStmt()));
  };
  while (!Statements.empty()) {
    if (IsBroken(Statements.front())) {
      lowerBroken(Statements.consume_front());
      continue;
    }
    // Statements from one macro stay together, so that it need not be expanded.
    size_t Count = 1;
    for (; Count != Statements.size(); ++Count) {
      unsigned First = tokensOf(Statements[Count]).First;
      bool IsItsSemicolon = isa<NullStmt>(Statements[Count]) &&
                            Source[First - 1].getLocation().isMacroID();
      if (!(IsItsSemicolon || Source.inSameInvocation(First - 1, First)) ||
          isa<DeclStmt>(Statements[Count]) ||
          mustBreak(tokensOf(Statements[Count])))
        break;
    }
    lowerOpaque(Statements.take_front(Count));
    Statements = Statements.drop_front(Count);
  }
}

void StmtLowerer::lowerBroken(const Stmt *S) {
  TokenRange Tokens = tokensOf(S);
  if (S != Pattern->getBody()) {
    // A loop that is broken up cannot be unrolled.
    bool HasHint = checkLoosePragmas(Tokens.First);
    Texts.flushBefore(Tokens.First, /*KeepsPragmas=*/!HasHint);
    if (Source.followsBlankLine(Source.invocationOf(Tokens.First).Begin))
      B.add({ir::Instruction::Kind::Comment});
  }
  Source.alignWith(Source.invocationOf(Tokens.First).Begin);
  llvm::SaveAndRestore At(B.Here, S->getBeginLoc());
  checkOperands(S, Refuse);

  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    LexicalScope Inside(B, Tokens.Last);
    lowerStatements({Block->body_begin(), Block->body_end()});
    checkLoosePragmas(Tokens.Last);
    Texts.flushBefore(Tokens.Last);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    lowerDeclaration(Declaration);
  } else if (const auto *E = dyn_cast<Expr>(S)) {
    Texts.flushTrailingComments(Tokens.Last, /*StayTrailing=*/false);
    lowerFull(E, {});
  } else if (isJump(S)) {
    Texts.flushTrailingComments(Tokens.Last, /*StayTrailing=*/false);
    lowerJump(S);
  } else if (const auto *If = dyn_cast<IfStmt>(S); If && !If->isConsteval()) {
    lowerIf(If);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    lowerFor(For->getInit(), For->getConditionVariableDeclStmt(),
             For->getCond(), For->getInc(), For->getBody(), "For");
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    lowerFor(nullptr, While->getConditionVariableDeclStmt(), While->getCond(),
             nullptr, While->getBody(), "While");
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    auto Test = [&](ir::Block *True, ir::Block *False) {
      lowerFullCondition(Do->getCond(), True, False);
    };
    lowerLoop(
        "Do", [&] { lowerStmt(Do->getBody()); }, Test, [] {},
        /*TestsFirst=*/false);
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    lowerRangeFor(Each);
  } else if (const auto *Choice = dyn_cast<SwitchStmt>(S)) {
    lowerSwitch(Choice);
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    lowerCase(Case);
  } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    B.placeLabel(Label->getDecl());
    lowerStmt(Label->getSubStmt());
  } else if (const auto *Marked = dyn_cast<AttributedStmt>(S)) {
    if (!isa<NullStmt>(Marked->getSubStmt()))
      lowerBroken(Marked->getSubStmt());
  } else {
    Refuse(S->getBeginLoc(),
           Twine("a recursive call or a label is inside ") +
               (isa<CXXTryStmt>(S) ? "a try block" : "this kind of statement"),
           "move it out of the statement");
  }
}

void StmtLowerer::lowerOpaque(ArrayRef<const Stmt *> Run) {
  TokenRange Tokens = {tokensOf(Run.front()).First, tokensOf(Run.back()).Last};
  unsigned Offset = Source.invocationOf(Tokens.First).Begin;
  checkKeptPragmas(Tokens);
  const ir::Expr *LeadIn = Texts.takeLeadIn(Tokens.First);
  Texts.flushBefore(Tokens.First);
  if (Source.followsBlankLine(Offset))
    B.add({ir::Instruction::Kind::Comment});
  if (!LeadIn && Tokens.First == Tokens.Last && Source.isWhole(Tokens) &&
      Source[Tokens.First].getLocation().isFileID())
    return;
  Source.alignWith(Offset);
  llvm::SaveAndRestore At(B.Here, Run.front()->getBeginLoc());

  SmallVector<const Stmt *> Jumps;
  for (const Stmt *S : Run)
    findExits(S, Jumps);
  ir::Terminator Escape = {ir::Terminator::Kind::Escape, nullptr, {nullptr}};
  SmallVector<Hole> Holes;
  for (const Stmt *Jump : Jumps) {
    checkOperands(Jump, Refuse);
    Holes.push_back(
        {tokensOf(Jump), F->add({.Is = ir::Expr::Kind::Exit,
                                 .Index = unsigned(Escape.Targets.size())})});
    llvm::SaveAndRestore Inside(B.Current, B.newBlock("Leave"));
    B.Current->IsInsideStatement = true;
    Escape.Targets.push_back(B.Current);
    lowerJump(Jump);
  }

  if (const auto *E = dyn_cast<Expr>(Run.front());
      E && Run.size() == 1 && Jumps.empty() && !LeadIn &&
      Source.isWhole(tokensOf(E)) && tokensOf(E).Last + 1 == Tokens.Last) {
    B.evaluate(Texts.plain(E));
    return Texts.flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
  }
  ir::Expr Statements =
      Texts.withAccesses(Source.render(Tokens, Holes, true), true);
  if (Run.size() == 1)
    Statements.Summary = Texts.Scanner.of(Run.front());
  const ir::Expr *Text = F->add(std::move(Statements));
  if (LeadIn)
    Text = F->text({"", "", ""}, {LeadIn, Text});
  if (Jumps.empty()) {
    B.verbatim(Text);
  } else if (B.Current) {
    ir::Block *Next = Escape.Targets.front() = B.newBlock("Next");
    Escape.Value = Text;
    B.finish(std::move(Escape));
    B.Current = Next;
  }
  Texts.flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
}

void StmtLowerer::lowerJump(const Stmt *S) {
  llvm::SaveAndRestore At(B.Here, S->getBeginLoc());
  if (isa<BreakStmt>(S))
    return B.jumpTo(Break);
  if (isa<ContinueStmt>(S))
    return B.jumpTo(Continue);
  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    lowerReturnValue(Return);
    return B.jumpTo(Returning.Next);
  }
  B.jumpToLabel(cast<GotoStmt>(S)->getLabel());
}

} // namespace unrecurse
