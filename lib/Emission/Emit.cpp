// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts a body together: the declarations, the stacks and the loop.

#include "unrecurse/Emission/Emit.h"
#include "StepPrinter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

class BodyEmitter {
public:
  BodyEmitter(const Function &F, const StackPlan &Plan, const BodyStyle &Style)
      : F(F), Plan(Plan), Style(Style), Names(Style.IsTaken), Loop(F, Names),
        Variables(F, Names),
        Printer(F, Names, Loop, Variables, Style.IndentUnit),
        Out(Style.IndentUnit) {}

  EmittedBody emit() {
    std::string LoopText = Printer.printLoop();
    for (const Instruction &I : F.Declarations)
      if (I.Is == Instruction::Kind::TrailingComment)
        Out.trailingComment(I.Text);
      else
        Out.line(I.Value ? Variables.print(I.Value) : I.Text);
    markUnusedParameters();
    Variables.declareVariables(Out, Printer.usesResult());
    Variables.assertAssumptions(Out);
    declarePinnedStack();
    declareSteps();
    declareStack();
    Out.line(LoopText);

    std::string Text =
        Style.Indent + indentFollowingLines(Out.str(), Style.Indent) + "\n";
    std::ranges::replace(Text, RigidNewline, '\n');
    bool UsesRuntime = StringRef(Text).contains("unrecurse::") ||
                       StringRef(Text).contains("UNRECURSE_");
    return {std::move(Text), UsesRuntime, Printer.failure()};
  }

private:
  /// A parameter that was only ever passed on.
  void markUnusedParameters() {
    for (const Variable *Parameter : F.Parameters)
      if (Parameter->Lives == Home::Invariant && !Printer.mentions(Parameter))
        Out.line("(void)" + Parameter->Incoming + ";");
  }

  void declareSteps() {
    if (Loop.Steps.size() == 1)
      return;
    std::vector<std::string> Steps;
    for (const Block *Step : F.Steps)
      if (Loop.Steps.contains(Step))
        Steps.push_back(Loop.Steps.at(Step));
    std::string Variable = " " + Loop.Step + " = " + Steps.front() + ";";
    if (Steps.size() <= 4)
      return Out.line("enum { " + join(Steps, ", ") + " }" + Variable);
    Out.open("enum");
    for (const std::string &Step : Steps)
      Out.line(Step + ",");
    Out.close(Variable);
  }

  std::string frameType(const Block *Resume) const {
    return "decltype(unrecurse::frame(" +
           Printer.frameContents(Resume, Loop.Step) + "))";
  }

  void declareStack() {
    std::vector<Block *> Resumes = F.resumePoints();
    if (Resumes.empty())
      return;
    std::string Frame = Names.fresh("Frame");
    if (Resumes.size() == 1) {
      Out.line("using " + Frame + " = " + frameType(Resumes.front()) + ";");
    } else {
      Out.open("union " + Frame);
      for (auto [Index, Resume] : enumerate(Resumes))
        Out.line(frameType(Resume) + " " +
                 Names.fresh("call" + Twine(Index + 1)) + ";");
      Out.close(";");
    }

    if (Plan.Kind == StackKind::Local)
      return declareStorage("Local<" + Frame, Plan.LocalBytes, "frames",
                            Loop.Stack);
    const auto &[Id, Bytes, Begin, End] = Plan.Area;
    std::string Area = Names.fresh("Area"), Part;
    if (End - Begin != Bytes)
      Part = formatv(", /*kBegin=*/{0}, /*kEnd=*/{1}", Begin, End);
    Out.line(formatv("using {0} = unrecurse::Area<{1:x8}, /*kBytes=*/{2}{3}>;",
                     Area, Id, Bytes, Part));
    declareStorage("Shared<" + Frame + ", " + Area, Plan.LocalBytes, "frames",
                   Loop.Stack);
  }

  void declarePinnedStack() {
    if (!Variables.hasPins())
      return;
    std::string Record = Names.fresh("Pins");
    Out.open("struct " + Record);
    Variables.declarePinnedSlots(Out);
    Out.close(";");
    declareStorage("Pinned<" + Record, Plan.PinnedLocalBytes, "records",
                   Variables.pins());
    Variables.declareFlexible(Out, Record);
  }

  void declareStorage(const Twine &TypeStart, unsigned LocalBytes,
                      StringRef Hint, StringRef Stack) {
    std::string Name = Names.fresh(Hint), Limit, Function;
    if (Plan.MaxDepth)
      Limit = ", /*kMaxDepth=*/" + utostr(Plan.MaxDepth);
    for (char C : F.Name)
      Function += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
    Out.line("unrecurse::" + TypeStart + ", /*kLocalBytes=*/" +
             Twine(LocalBytes) + Limit + "> " + Name + ";");
    Out.line(formatv("unrecurse::Stack<decltype({0})> {1}({0}, \"{2}\");", Name,
                     Stack, Function));
  }

  const Function &F;
  const StackPlan &Plan;
  const BodyStyle &Style;
  NameTable Names;
  LoopNames Loop;
  Storage Variables;
  StepPrinter Printer;
  CodeWriter Out;
};

} // namespace

EmittedBody emitBody(const Function &F, const StackPlan &Plan,
                     const BodyStyle &Style) {
  return BodyEmitter(F, Plan, Style).emit();
}

} // namespace unrecurse
