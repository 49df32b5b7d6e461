// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides which statements stay as text, and lowers those and the jumps.

#include "Lowerer.h"
#include "Pragmas.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {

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

bool Lowerer::mustBreak(TokenRange Tokens) const {
  auto Entry = EntryPoints.lower_bound(Tokens.First);
  return Facts.hasCall(Tokens) ||
         (Entry != EntryPoints.end() && *Entry <= Tokens.Last);
}

/// An early exit reads better as a branch than as a goto, and the passes can
/// see it. It costs no step, as nothing joins after it.
bool Lowerer::isWorthBreaking(const Stmt *S) const {
  const auto *If = dyn_cast<IfStmt>(S);
  if (!If)
    return endsInJump(S);
  return !If->isConstexpr() && !If->isConsteval() &&
         (endsInJump(If->getThen()) || endsInJump(If->getElse()));
}

void Lowerer::lowerStmt(const Stmt *S) {
  if (S)
    lowerStatements(S);
}

/// Even without braces, the body of a branch or a loop is a scope.
void Lowerer::lowerBranchBody(const Stmt *S) {
  const Scope *Outer = Innermost;
  lowerStmt(S);
  leaveScope(Outer);
}

void Lowerer::lowerStatements(ArrayRef<const Stmt *> Statements) {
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

void Lowerer::lowerBroken(const Stmt *S) {
  TokenRange Tokens = tokensOf(S);
  if (S != Pattern->getBody()) {
    // A loop that is broken up cannot be unrolled.
    bool HasHint = checkLoosePragmas(Input.Log, Source, Tokens.First, Refuse);
    flushBefore(Tokens.First, /*KeepsPragmas=*/!HasHint);
    if (Source.followsBlankLine(Source.invocationOf(Tokens.First).Begin))
      add({ir::Instruction::Kind::Comment});
  }
  Source.alignWith(Source.invocationOf(Tokens.First).Begin);
  llvm::SaveAndRestore At(Here, S->getBeginLoc());
  checkOperands(S, Refuse);

  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    llvm::SaveAndRestore End(ScopeEnd, Tokens.Last);
    const Scope *Outer = Innermost;
    lowerStatements({Block->body_begin(), Block->body_end()});
    checkLoosePragmas(Input.Log, Source, Tokens.Last, Refuse);
    flushBefore(Tokens.Last);
    leaveScope(Outer);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    lowerDeclaration(Declaration);
  } else if (const auto *E = dyn_cast<Expr>(S)) {
    flushTrailingComments(Tokens.Last, /*StayTrailing=*/false);
    lowerFull(E, {});
  } else if (isJump(S)) {
    flushTrailingComments(Tokens.Last, /*StayTrailing=*/false);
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
    continueIn(labelBlock(Label->getDecl()));
    Current->CompiledIf = CompiledIf;
    Labels[Label->getDecl()].InScope = Innermost;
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

void Lowerer::lowerOpaque(ArrayRef<const Stmt *> Run) {
  TokenRange Tokens = {tokensOf(Run.front()).First, tokensOf(Run.back()).Last};
  unsigned Offset = Source.invocationOf(Tokens.First).Begin;
  checkKeptPragmas(Input.Log, Tokens, Refuse);
  const ir::Expr *LeadIn = takeLeadIn(Tokens.First);
  flushBefore(Tokens.First);
  if (Source.followsBlankLine(Offset))
    add({ir::Instruction::Kind::Comment});
  if (!LeadIn && Tokens.First == Tokens.Last && Source.isWhole(Tokens) &&
      Source[Tokens.First].getLocation().isFileID())
    return;
  Source.alignWith(Offset);
  llvm::SaveAndRestore At(Here, Run.front()->getBeginLoc());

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
    llvm::SaveAndRestore Inside(Current, newBlock("Leave"));
    Current->IsInsideStatement = true;
    Escape.Targets.push_back(Current);
    lowerJump(Jump);
  }

  if (const auto *E = dyn_cast<Expr>(Run.front());
      E && Run.size() == 1 && Jumps.empty() && !LeadIn &&
      Source.isWhole(tokensOf(E)) && tokensOf(E).Last + 1 == Tokens.Last) {
    add({ir::Instruction::Kind::Evaluate, plain(E)});
    return flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
  }
  ir::Expr Statements = withAccesses(Source.render(Tokens, Holes, true), true);
  if (Run.size() == 1)
    Statements.Summary = Scanner.of(Run.front());
  const ir::Expr *Text = F->add(std::move(Statements));
  if (LeadIn)
    Text = F->text({"", "", ""}, {LeadIn, Text});
  if (Jumps.empty()) {
    add({ir::Instruction::Kind::Verbatim, Text});
  } else if (Current) {
    ir::Block *Next = Escape.Targets.front() = newBlock("Next");
    Escape.Value = Text;
    finish(std::move(Escape));
    Current = Next;
  }
  flushTrailingComments(Tokens.Last, /*StayTrailing=*/true);
}

void Lowerer::lowerJump(const Stmt *S) {
  llvm::SaveAndRestore At(Here, S->getBeginLoc());
  if (isa<BreakStmt>(S))
    return jumpTo(Break);
  if (isa<ContinueStmt>(S))
    return jumpTo(Continue);
  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    lowerReturnValue(Return);
    return jumpTo(Returning.Next);
  }
  // Which variables end depends on where the label turns out to be.
  continueIn(newBlock("Leave"));
  Gotos.push_back({{Current, Innermost}, cast<GotoStmt>(S)->getLabel()});
  Current = nullptr;
}

ir::Block *Lowerer::labelBlock(const LabelDecl *Label) {
  ir::Block *&Block = Labels[Label].Block;
  if (!Block)
    Block = newBlock(Label->getName());
  return Block;
}

void Lowerer::resolveGotos() {
  for (const auto &[From, Label] : Gotos) {
    JumpTarget To = Labels.lookup(Label);
    if (!To.Block)
      continue;
    llvm::SmallPtrSet<const Scope *, 8> AtLabel = {nullptr};
    for (const Scope *S = To.InScope; S; S = S->Outer)
      AtLabel.insert(S);
    Current = From.Block;
    Innermost = To.InScope = From.InScope;
    while (!AtLabel.contains(To.InScope))
      To.InScope = To.InScope->Outer;
    jumpTo(To);
  }
}

} // namespace unrecurse
