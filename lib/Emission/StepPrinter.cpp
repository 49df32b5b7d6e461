// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Prints the loop: one `if` for each step, tried in order.

#include "StepPrinter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

LoopNames::LoopNames(const Function &F, NameTable &Names)
    : Step(Names.fresh("step")), Stack(Names.fresh("stack")) {
  // A lone resume point is part of the step that returns.
  bool HasOneResume = !F.IsTagged;
  unsigned Calls = 0;
  for (const Block *B : F.Steps)
    if (!B->Resumes)
      Steps[B] = Names.fresh(B->Hint);
    else if (!HasOneResume)
      Steps[B] = Names.fresh("Resume" + Twine(++Calls));
  for (const auto &[Index, Callee] : F.Callees)
    Parts[Index] = Names.fresh(Callee.Hint);
}

StepPrinter::StepPrinter(const Function &F, NameTable &Table,
                         const LoopNames &Loop, Storage &Variables,
                         const BodyStyle &Style)
    : F(F), Table(Table), Loop(Loop), Variables(Variables), Style(Style),
      Out(Style.IndentUnit), Resumes(F.resumePoints()) {}

std::string StepPrinter::printLoop(bool IsGated, bool HasTwoLoops) {
  Out.setOrigin(Style.LineOf(F.Loc));
  if (F.Start)
    printStart();
  // Outside the loop, these leave none of the machine's words in registers
  // while the other steps run.
  auto IsWayIn = [&](const Block *Step) { return isWayIn(Step); };
  for (const Block *Step : make_filter_range(F.Steps, IsWayIn))
    printStep(Step, IsGated);
  bool Loops = !F.isPart() || goesBack();
  if (HasTwoLoops)
    Out.open("while (" + Loop.Step + " < " + Loop.Steps.at(F.Exit) + ")");
  else if (Loops)
    Out.open("for (;;)");
  for (const Block *Step : F.Steps) {
    if (HasTwoLoops && Step == F.Exit) {
      Out.close();
      Out.open("for (;;)");
    }
    if (Loop.Steps.contains(Step) && !isWayIn(Step))
      printStep(Step, IsGated);
  }
  if (Loops)
    Out.close();
  // A way out that leaves the machine's words as they were takes registers.
  else if (!all_of(F.Steps, IsWayIn))
    Out.line("__builtin_unreachable();");
  if (!F.Exit->IsStep)
    for (const Instruction &I : F.Exit->Instructions)
      Out.line(I.Text);
  return Out.str();
}

/// Whether only a machine leads to \p Step, and no jump does.
bool StepPrinter::isWayIn(const Block *Step) const {
  return F.isPart() && (Step == F.Entry || Step->Resumes);
}

/// Whether a jump leads to a step that has been tried by then.
bool StepPrinter::goesBack() const {
  DenseMap<const Block *, size_t> Turn;
  for (auto [Index, Step] : enumerate(F.Steps))
    Turn[Step] = isWayIn(Step) ? 0 : Index + 1;
  for (const Block *B : F.Blocks)
    for (const Block *Target : B->Last.Targets)
      if (!Target->IsStep)
        Turn[Target] = Turn.lookup(B);
      else if (!isWayIn(Target) && Turn.lookup(Target) <= Turn.lookup(B))
        return true;
  return false;
}

/// The running total goes to a part as its last argument, and comes back as its
/// result.
std::string StepPrinter::total() {
  UsesResult |= F.accumulates();
  return F.accumulates() ? ", " + Variables.holder(F.Result) : "";
}

void StepPrinter::printEntry() {
  std::string Arguments = Loop.Stack;
  for (const Variable *Parameter : F.Parameters)
    if (!Parameter->lives(Home::Invariant))
      Arguments += ", " + Variables.holder(Parameter);
  Out.line(Loop.Parts.at(F.Index) + "::readArguments(" + Arguments + total() +
           ");");
  if (Variables.hasPins())
    Out.line(Variables.pins() + ".startRecord();");
}

void StepPrinter::printStart() {
  Running = F.Entry;
  bool NeedsScope = false;
  for (const Block *B : F.reachableFrom(F.Start))
    if (B == F.Start || !Loop.Steps.contains(B))
      B->forEachExpr(
          [&](const Expr *E) { NeedsScope |= needsBindings(E, {}); });
  if (NeedsScope)
    Out.open("");
  printBlock(F.Start, {});
  if (NeedsScope)
    Out.close();
}

/// The condition of the step that returns, where lanes wait for each other.
std::string StepPrinter::gate() const {
  std::string Arguments = Loop.Step + " == " + Loop.Steps.at(F.Exit);
  if (F.SharesCalls && F.Result)
    Arguments += ", " + Variables.holder(F.Result);
  for (const Variable *Parameter : F.Parameters)
    if (Parameter->Placed.IsHandedOver)
      Arguments += ", " + Variables.holder(Parameter);
  return Loop.Stack + ".mayReturn(" + Arguments + ")";
}

void StepPrinter::printStep(const Block *Step, bool IsGated) {
  Running = Step;
  Out.setOrigin(Style.LineOf(Step->Instructions.empty()
                                 ? Step->Last.Loc
                                 : Step->Instructions.front().Loc));
  bool HasOthers = Loop.Steps.size() > 1;
  if (IsGated && Step == F.Exit)
    Out.open("if (" + gate() + ")");
  else if (HasOthers)
    Out.open("if (" + Loop.Step + " == " + Loop.Steps.at(Step) + ")");
  else if (F.isPart())
    Out.open("");
  if (Step == F.Exit) {
    printReturnStep();
    Step = F.IsTagged ? nullptr : Resumes.front();
  }
  if (Step) {
    if (Step->CompiledIf)
      Out.open("if constexpr (" + Variables.print(Step->CompiledIf) + ")");
    if (Step->Resumes)
      printRestore(Step);
    else if (F.isPart() && Step == F.Entry)
      printEntry();
    printBlock(Step, {});
    if (Step->CompiledIf)
      Out.close();
  }
  if (HasOthers || F.isPart())
    Out.close();
  if (!StepEnd.empty())
    Out.line(std::exchange(StepEnd, "") + ":;");
}

void StepPrinter::printReturnStep() {
  for (const Instruction &I : F.Exit->Instructions)
    Out.line(I.Text);
  std::string Decided;
  if (F.DecidingResult)
    Decided =
        (*F.DecidingResult ? "" : "!") + Variables.lvalue(F.Result) + " || ";
  Out.open("if (" + Decided + "!" + Loop.Stack + ".popFrame())");
  printReturn();
  Out.close();
  if (F.IsTagged)
    Out.line(Loop.Stack + ".readFrame(" + Loop.Step + ");");
}

std::string StepPrinter::saved(const Block *Resume) {
  ArrayRef<Place> Saved = Resume->Resumes->Saved;
  auto Print = [&](const Place &P) { return Variables.saved(P); };
  std::string Fields = join(map_range(Saved, Print), ", ");
  if (Saved.size() < 2)
    return Fields;
  std::string &Name = Frames[Fields];
  if (Name.empty())
    Name = Table.fresh("frame" + Twine(Frames.size()));
  return Name;
}

std::string StepPrinter::frameContents(const Block *Resume, StringRef Tag) {
  std::string Saved = saved(Resume);
  return F.IsTagged ? Tag.str() + (Saved.empty() ? "" : ", ") + Saved : Saved;
}

void StepPrinter::declareFrames(CodeWriter &Before) const {
  for (const auto &[Fields, Name] : Frames)
    Before.line("auto " + Name + " = unrecurse::frameOf(" + Fields + ");");
}

std::string StepPrinter::frameType() {
  bool HasTag = F.IsTagged && !Resumes.empty();
  std::string Call = HasTag ? "largestFrame(" + Loop.Step : "frame(";
  StringSet<> Listed = {""};
  for (const Block *Resume : Resumes)
    if (std::string Saved = saved(Resume); Listed.insert(Saved).second)
      Call += (HasTag ? ", " : "") + Saved;
  return "decltype(unrecurse::" + Call + "))";
}

void StepPrinter::printRestore(const Block *Resume) {
  if (!Resume->Resumes->Saved.empty())
    Out.line(Loop.Stack + ".readFrame(" + frameContents(Resume, Loop.Step) +
             ");");
  if (Resume->Resumes->KeepsPins)
    Out.line(Variables.pins() + ".popRecord();");
  else if (F.isPart() && Variables.hasPins())
    Out.line(Variables.pins() + ".startRecord();");
  if (const Variable *Result = Resume->Resumes->Result; Result && F.isPart()) {
    UsesResult |= Result == F.Result;
    Out.line(Loop.Stack + ".readResult(" + Variables.holder(Result) + ");");
  }
}

void StepPrinter::printReturn() {
  if (F.isPart()) {
    UsesResult = true;
    return Out.line("return " + Loop.Parts.at(F.Index) + "::finishCall(" +
                    Loop.Stack +
                    (F.Result ? ", " + Variables.holder(F.Result) : "") + ");");
  }
  if (!F.Result)
    return Out.line(F.ReturnsDirectly ? "__builtin_unreachable();" : "return;");
  UsesResult = true;
  std::string Value = Variables.lvalue(F.Result);
  Out.line("return " + Variables.forwarded(F.Result, Value) + ";");
}

bool StepPrinter::needsBindings(const Expr *E, const Bound &Names) const {
  return anyAccess(E, [&](const Access &A) {
    return Variables.needsBinding(A.Where.Var) && !Names.contains(A.Where.Var);
  });
}

void StepPrinter::bind(ArrayRef<const Expr *> Exprs, Bound &Names) {
  MapVector<const Variable *, bool> IsUsed;
  for (const Expr *E : Exprs)
    forEachAccess(
        E, [&](const Access &A) { IsUsed[A.Where.Var] |= !A.IsUnparsed; });
  for (auto [Var, Used] : IsUsed) {
    Mentioned.insert(Var);
    if (!Variables.needsBinding(Var) || !Names.insert(Var).second)
      continue;
    if (Var->CannotBind)
      Failure = Var->CannotBind;
    Out.line(Twine(Used ? "" : "UNRECURSE_MAYBE_UNUSED ") + "auto &" +
             Var->Name + " = " + Variables.lvalue(Var) + ";");
  }
}

void StepPrinter::printInstruction(const Instruction &I, Bound &Names) {
  if (!I.isComment())
    Out.setOrigin(Style.LineOf(I.Loc));
  bind(I.Value, Names);
  switch (I.Is) {
  case Instruction::Kind::Comment:
    return I.Text.empty() ? Out.blankLine() : Out.line(I.Text);
  case Instruction::Kind::TrailingComment:
    return Out.trailingComment(I.Text);
  case Instruction::Kind::Evaluate:
    return Out.line(Variables.print(I.Value) + ";");
  case Instruction::Kind::Verbatim:
    return Out.line(Variables.print(I.Value));
  case Instruction::Kind::End:
    return Out.line(Variables.destroy(I.Var));
  case Instruction::Kind::Accumulate:
    UsesResult = true;
    return Out.line(reductionOf(F) + "::foldIn(" + Variables.lvalue(F.Result) +
                    ", " + Variables.print(I.Value) + ");");
  case Instruction::Kind::Define:
    UsesResult |= I.Var == F.Result;
    if (Variables.form(I.Var) == Storage::Form::InStep)
      bind(I.Var->Declarator, Names);
    if (std::string Text = Variables.define(I); !Text.empty())
      Out.line(Text);
    return;
  }
}

void StepPrinter::printBlock(const Block *B, Bound Names) {
  ArrayRef<Instruction> Instructions = B->Instructions;
  // With no stack to look at, a return needs no variable.
  bool ReturnsAtOnce =
      !F.Exit->IsStep && !F.isPart() && B->Last.Is == Terminator::Kind::Jump &&
      B->Last.Targets.front() == F.Exit && F.Result && !Instructions.empty() &&
      Instructions.back().Var == F.Result;
  for (const Instruction &I : Instructions.drop_back(ReturnsAtOnce))
    printInstruction(I, Names);
  if (!ReturnsAtOnce)
    return printTerminator(B, Names);
  Out.setOrigin(Style.LineOf(Instructions.back().Loc));
  bind(Instructions.back().Value, Names);
  Out.line("return " + Variables.print(Instructions.back().Value) + ";");
}

void StepPrinter::printTerminator(const Block *B, Bound &Names) {
  const Terminator &T = B->Last;
  Out.setOrigin(Style.LineOf(T.Loc));
  bind(T.Value, Names);
  if (!F.isPart())
    bind(T.Arguments, Names);
  switch (T.Is) {
  case Terminator::Kind::Jump:
    return printEdge(T.Targets.front(), Names);
  case Terminator::Kind::Branch:
    printBranch(T, Names);
    return B->Join ? printBlock(B->Join, Names) : void();
  case Terminator::Kind::Switch:
    return printSwitch(T, Names);
  case Terminator::Kind::Escape:
    for (const Block *Inside : drop_begin(T.Targets))
      Inside->forEachExpr([&](const Expr *E) { bind(E, Names); });
    Out.line(Variables.print(T.Value, [&](unsigned Index) {
      return printExit(T.Targets[Index], Names);
    }));
    return printEdge(T.Targets.front(), Names);
  case Terminator::Kind::Call:
    return F.isPart() ? printPartCall(T, Names) : printCall(T);
  case Terminator::Kind::Defer:
    assert(!T.Targets.front()->Resumes->KeepsPins && "no record is pushed");
    printPush(T);
    return printEdge(T.Targets.back(), Names);
  case Terminator::Kind::Return:
    return printReturn();
  }
}

/// Whether control can reach the end of the text printed for \p B.
bool StepPrinter::canFinish(const Block *B) const {
  if (B->Last.isCall())
    return !F.isPart();
  auto Finishes = [&](const Block *Target) {
    return Target->IsStep || Target->IsJoin || canFinish(Target);
  };
  if (B->Join)
    return canFinish(B->Join);
  if (B->Last.Is == Terminator::Kind::Escape)
    return Finishes(B->Last.Targets.front());
  return any_of(B->Last.Targets, Finishes);
}

bool StepPrinter::printsNothing(const Block *Target) const {
  return Target == Running || Target->IsJoin;
}

void StepPrinter::printEdge(const Block *Target, const Bound &Names) {
  assert(!isWayIn(Target) && "the loop does not have this step");
  if (printsNothing(Target))
    return;
  if (Target->IsStep)
    Out.line(Loop.Step + " = " + Loop.Steps.at(Target) + ";");
  else if (Target == F.Exit)
    printReturn();
  else
    printBlock(Target, Names);
}

void StepPrinter::printBranch(const Terminator &T, const Bound &Names) {
  for (const Terminator *Link = &T;;) {
    const Block *Then = Link->Targets.front(), *Else = Link->Targets.back();
    std::string Condition = Variables.print(Link->Value);
    if (printsNothing(Then) && !printsNothing(Else)) {
      std::swap(Then, Else);
      Condition =
          asVariable(Link->Value) ? "!" + Condition : "!(" + Condition + ")";
    }
    std::string Head =
        (Link->IsConstant ? "if constexpr (" : "if (") + Condition + ")";
    Link == &T ? Out.open(Head) : Out.reopen("else " + Head);
    printEdge(Then, Names);
    if (printsNothing(Else))
      break;
    if (Else->IsStep || Else->Join || !Else->Instructions.empty() ||
        Else->Last.Is != Terminator::Kind::Branch ||
        needsBindings(Else->Last.Value, Names)) {
      Out.reopen("else");
      printEdge(Else, Names);
      break;
    }
    Link = &Else->Last;
    Out.setOrigin(Style.LineOf(Link->Loc));
    Bound Same = Names;
    bind(Link->Value, Same);
  }
  Out.close();
}

void StepPrinter::printSwitch(const Terminator &T, const Bound &Names) {
  Out.open("switch (" + Variables.print(T.Value) + ")");
  for (auto [Label, Target] : zip(T.Cases, T.Targets)) {
    Out.open(Label);
    printEdge(Target, Names);
    if (Target->IsStep || Target->IsJoin || canFinish(Target))
      Out.line("break;");
    Out.close();
  }
  Out.close();
}

std::string StepPrinter::printExit(const Block *Inside, const Bound &Names) {
  CodeWriter Enclosing = std::exchange(Out, CodeWriter(Style.IndentUnit));
  Out.open("");
  printBlock(Inside, Names);
  if (Inside->Last.Targets.front()->IsStep) {
    if (StepEnd.empty())
      StepEnd = Table.fresh("after_" + Running->Hint);
    Out.line("goto " + StepEnd + ";");
  }
  Out.close();
  return std::exchange(Out, std::move(Enclosing)).str();
}

void StepPrinter::printPush(const Terminator &T) {
  if (!T.pushes())
    return;
  const Block *Resume = T.Targets.front();
  Out.line(Loop.Stack + ".pushFrame(" +
           frameContents(Resume, Loop.Steps.lookup(Resume)) + ");");
}

void StepPrinter::printPartCall(const Terminator &T, Bound &Names) {
  std::string Arguments = Loop.Stack;
  for (const Expr *Argument : T.Arguments) {
    if (!Argument)
      continue;
    // A variable that is only passed on needs no name.
    bool IsPassedOn = Argument->Is == Expr::Kind::Variable &&
                      !Argument->AsRvalue && needsBindings(Argument, Names);
    if (!IsPassedOn)
      bind(Argument, Names);
    Arguments += ", " + (IsPassedOn ? Variables.lvalue(Argument->Var)
                                    : Variables.print(Argument));
  }
  Out.line(
      Loop.Parts.at(T.Callee.Signature) +
      (T.Callee.Is == Call::Kind::Direct ? "::callPart(" : "::callTarget(") +
      Arguments + total() + ");");
  printPush(T);
  if (T.suspends() && T.Targets.front()->Resumes->KeepsPins)
    Out.line(Variables.pins() + ".pushRecord();");
  Out.line("return;");
}

void StepPrinter::printCall(const Terminator &T) {
  // The frame must hold what the arguments' side effects leave behind.
  bool WritesVariables = false;
  for (const Expr *Argument : T.Arguments)
    forEachAccess(Argument, [&](const Access &A) {
      WritesVariables |= A.MayWrite && !A.Where.Var->lives(Home::Pinned) &&
                         hasSideEffects(Argument);
    });

  if (!WritesVariables)
    printPush(T);
  std::vector<std::string> Delayed;
  for (auto [Index, Argument, Parameter] :
       enumerate(T.Arguments, F.Parameters)) {
    if (!Argument)
      continue;
    std::string Value = Variables.print(Argument);
    // The name of a reference stays bound to the old object.
    bool IsNeededLater =
        Parameter->Ty.Kind != TypeKind::Reference &&
        any_of(drop_begin(T.Arguments, Index + 1), [&](const Expr *Later) {
          return ir::mentions(Later, Parameter);
        });
    if (!WritesVariables && !IsNeededLater) {
      Out.line(Variables.assign(Parameter, Value));
    } else if (Parameter->IsBuiltByCaller) {
      Delayed.push_back(Variables.assign(Parameter, Value));
    } else {
      std::string &Next = NextNames[Parameter];
      if (Next.empty())
        Next = Table.fresh("next_" + Parameter->displayName());
      Out.line(Variables.declarator(Parameter, Next) + " = " + Value + ";");
      Delayed.push_back(
          Variables.assign(Parameter, Variables.forwarded(Parameter, Next)));
    }
  }
  if (WritesVariables)
    printPush(T);
  for (const std::string &Assignment : Delayed)
    Out.line(Assignment);
  if (T.suspends() && T.Targets.front()->Resumes->KeepsPins)
    Out.line(Variables.pins() + ".pushRecord();");
  printEdge(F.Entry, {});
}

} // namespace unrecurse
