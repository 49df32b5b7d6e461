// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts a body together: the declarations, the stacks and the loop.

#include "unrecurse/Emission/Emit.h"
#include "StepPrinter.h"
#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// Each function that is called from outside inlines all the others.
constexpr unsigned MaxInlinedParts = 6;

class BodyEmitter {
public:
  BodyEmitter(const Function &F, const StackPlan &Plan, const BodyStyle &Style)
      : F(F), Plan(Plan), Style(Style), Names(Style.IsTaken), Loop(F, Names),
        Variables(F, Names, Loop.Stack),
        Types(F, Plan, Variables, Style.IsMeasurable),
        Printer(F, Names, Loop, Variables, Style), Out(Style.IndentUnit) {}

  EmittedBody emit() {
    Out.setOrigin(Style.LineOf(F.Loc));
    if (F.isPart())
      emitPart();
    else if (F.Copies.Levels)
      emitBelowCopies();
    else
      emitLoop();
    std::string Text = Out.str();
    // Most loops that need no stack draw no warning, and need no header.
    bool UsesRuntime = StringRef(Text).contains("unrecurse::") ||
                       StringRef(Text).contains("UNRECURSE_") ||
                       Style.RepeatsName || Variables.hidesParameter() ||
                       F.IsInstance;
    if (UsesRuntime)
      Text = "UNRECURSE_NEEDS_RUNTIME_FORMAT(2);\nUNRECURSE_BEGIN_QUIET\n" +
             Text + "\nUNRECURSE_END_QUIET";
    Text = Style.Indent + indentFollowingLines(Text, Style.Indent) + "\n";
    std::ranges::replace(Text, RigidNewline, '\n');
    if (F.Outermost)
      Text += printOutermost(*F.Outermost);
    return {std::move(Text), UsesRuntime, Printer.failure(),
            F.IsInstance ? Variables.print(F.IsInstance) : ""};
  }

private:
  void emitLoop() {
    std::string LoopText = Printer.printLoop(isGated(), hasTwoLoops());
    for (const Instruction &I : F.Declarations) {
      Out.setOrigin(Style.LineOf(I.Loc));
      if (I.Is == Instruction::Kind::TrailingComment)
        Out.trailingComment(I.Text);
      else
        Out.line(I.Value ? Variables.print(I.Value) : I.Text);
    }
    Out.setOrigin(Style.LineOf(F.Loc));
    markUnusedParameters();
    Variables.declareVariables(Out, Printer.usesResult(), Style.LineOf);
    Variables.assertAssumptions(Out);
    declarePinnedStack();
    declareSteps();
    declareStack();
    startResult();
    readInvariants();
    Out.line(LoopText);
  }

  /// The loop goes in a lambda, for the calls below the last copy.
  void emitBelowCopies() {
    const LevelCopies &Copies = F.Copies;
    std::string Below = Names.fresh("loop"),
                Head = Variables.print(Copies.Head);
    Out.open(formatv("auto {0} = unrecurse::outOfLine<{1}{2}>([]{3}", Below,
                     Variables.print(Copies.Type),
                     Plan.MaxRegisters ? ", " + utostr(*Plan.MaxRegisters) : "",
                     Head));
    emitLoop();
    Out.close(");");
    for (unsigned Level = Copies.Levels; Level != 0; --Level) {
      std::string Copy =
          spell(Primitive::BodyCopy, {Head, Variables.print(Copies.Name), Below,
                                      Variables.print(Copies.Body)});
      Below = Names.fresh("level" + Twine(Level));
      Out.line("auto " + Below + " = " + Copy + ";");
    }
    Out.line("return " + Below + "(" + Variables.print(Copies.Arguments) +
             ");");
  }

  /// It keeps the user's layout.
  std::string printOutermost(const NativeBody &Body) {
    std::string Text = Body.Pieces.front();
    for (const auto &[Call, After] :
         zip(Body.Redirects, drop_begin(Body.Pieces)))
      Text += formatv(
          "{0}::redirect<{1}, {2}>({3}, {4}, \"{5}\"){6}",
          Loop.Parts.at(Call.Signature), Types.apart(),
          iterator_range(Call.Targets), Variables.print(Call.Object),
          Variables.print(F.Callees.at(Call.Signature).Slot), Call.Name, After);
    auto [FirstLine, Rest] = StringRef(Text).split('\n');
    return Style.Indent +
           "// The outermost call, which enters the loop only if it nests.\n" +
           (FirstLine.trim().empty()
                ? Rest.str()
                : Style.Indent + StringRef(Text).ltrim().str()) +
           "\n";
  }

  bool isGated() const {
    return Plan.SharesInWarp || Plan.Kind == StackKind::Warp ||
           Plan.Kind == StackKind::Pool;
  }

  /// Lanes that take each other's frames must stay in one loop.
  bool hasTwoLoops() const { return F.isLinear() && !F.SharesCalls; }

  void startResult() {
    if (!Printer.usesResult() || F.isPart())
      return;
    if (F.accumulates())
      Out.line(reductionOf(F) + "::reset(" + Variables.lvalue(F.Result) + ");");
    else if (F.DecidingResult == false)
      Out.line(Variables.assign(F.Result, "true"));
  }

  void readInvariants() {
    if (F.isPart() && !F.Invariants.empty())
      Out.line(Loop.Stack + ".readInvariants(" +
               Types.listInvariants([&](unsigned At) {
                 return Variables.holder(F.Parameters[At]);
               }) +
               ");");
  }

  /// The loop goes into a local class, which the cycle's machine runs.
  void emitPart() {
    // With a dependent type, classes need not be complete until it is used.
    Machine =
        alias("Cycle", F.IsInstance ? "unrecurse::Choose<(" +
                                          Variables.print(F.IsInstance) +
                                          "), " + Types.machine() + ", void>"
                                    : Types.machine());
    if (Types.isMeasured() && F.Index == 0)
      Out.line(Machine + "::runOn<" +
               Types.stacks(Machine + "::Frame", Machine + "::Record") +
               ">();");
    for (const auto &[Index, Callee] : F.Callees)
      Out.line("using " + Loop.Parts.at(Index) + " = " +
               Types.part(Machine, Callee) + ";");

    std::string Body = Names.fresh("Body");
    StringRef Static = !Plan.ServesDevice ? "static "
                       : F.RunsOnHost     ? "static UNRECURSE_INLINE "
                                          : "static UNRECURSE_DEVICE_INLINE ";
    Out.open("struct " + Body);
    if (F.Overrides) {
      Out.open(Static + "const void *virtualTarget()");
      Out.line("return " + Variables.print(F.Overrides->Target) + ";");
      Out.close();
    }
    Out.open(Static + "void runSteps(" + Machine + " &" + Loop.Stack + ")");
    emitLoop();
    Out.close();
    Out.close(";");

    if (!Plan.ServesDevice)
      Out.line("unrecurse::needsHost();");
    if (F.Outermost || F.HasNoEntry)
      return Out.line("(void)sizeof(" + Loop.Parts.at(F.Index) + "::Entry<" +
                      Body + ">);");
    std::string Arguments = Types.firstArguments(
        [&](unsigned At) { return Variables.incoming(F.Parameters[At]); });
    if (std::optional<std::string> Where = whereToRun())
      Body += ", " + *Where;
    std::string Call = Loop.Parts.at(F.Index) + "::template Entry<" + Body +
                       ">::runMachine(" + Arguments + ")";
    if (F.CovariantResult)
      Call = "static_cast<" + Variables.print(F.CovariantResult) + ">(" + Call +
             ")";
    Out.line((F.IsSpecialMember ? "" : "return ") + Call + ";");
  }

  /// Unless that is in this function, with all of the machine.
  std::optional<std::string> whereToRun() const {
    std::optional<std::string> Where;
    if (F.Parent.Instances > MaxInlinedParts || Plan.LentBytes)
      Where = Types.apart();
    // Another file or configuration need not instantiate what is not reached.
    if (any_of(F.Parent.functions(), std::mem_fn(&Function::IsInstance)))
      if (BitVector LeftOut = F.Parent.reachableFrom(F).flip(); LeftOut.any())
        Where = formatv("unrecurse::Without</*kLeftOut=*/{0:x}{1}>",
                        LeftOut.getData().front(), Where ? ", " + *Where : "");
    return Where;
  }

  /// A parameter that was only ever passed on.
  void markUnusedParameters() {
    for (const Variable *Parameter : F.Parameters)
      if (Parameter->lives(Home::Invariant) && Parameter->Incoming &&
          !F.isPart() && !Printer.mentions(Parameter))
        Out.line("(void)" + Variables.print(Parameter->Incoming) + ";");
  }

  void declareSteps() {
    if (Loop.Steps.size() == 1)
      return;
    std::vector<std::string> Steps;
    for (const Block *Step : F.Steps)
      if (Loop.Steps.contains(Step))
        Steps.push_back(Loop.Steps.at(Step));
    std::string Variable = " " + Loop.Step + " = " + Steps.front() + ";";
    if (F.isPart()) {
      Variable = " " + Loop.Step + " = decltype(" + Loop.Step + ")(" +
                 Loop.Stack + ".nextStep);";
      Steps.front() +=
          " = unrecurse::firstStepOf(" + F.Callees.at(F.Index).Number + ")";
    }
    std::string Enum = F.HasNarrowTag ? "enum : unsigned char" : "enum";
    if (Steps.size() <= 4 && !F.isPart())
      return Out.line(Enum + " { " + join(Steps, ", ") + " }" + Variable);
    Out.open(Enum);
    for (const std::string &Step : Steps)
      Out.line(Step + ",");
    Out.close(Variable);
  }

  void declareStack() {
    if (F.resumePoints().empty() && !F.isPart())
      return;
    Printer.declareFrames(Out);
    if (F.isPart()) {
      if (Types.isMeasured())
        Out.line(Loop.Parts.at(F.Index) + "::reserve<" + Printer.frameType() +
                 (Record.empty() ? "" : ", " + Record) + ">();");
      return;
    }
    std::string Frame = alias("Frame", Printer.frameType());
    declareStorage(
        Types.frames(Frame, std::bind_front(&BodyEmitter::alias, this)),
        "frames", Loop.Stack);
    if (Plan.Kind == StackKind::Pool)
      for (const Variable *Parameter : F.Parameters)
        if (!is_contained(
                {TypeKind::Bool, TypeKind::Integer, TypeKind::Floating},
                Parameter->Ty.Kind))
          Out.line(Loop.Stack + ".keepIfLocal(" + Variables.holder(Parameter) +
                   ");");
  }

  std::string alias(StringRef Hint, const std::string &Type) {
    std::string Name = Names.fresh(Hint);
    Out.line("using " + Name + " = " + Type + ";");
    return Name;
  }

  void declarePinnedStack() {
    if (!Variables.hasPins())
      return;
    Record = Names.fresh("Pins");
    Out.line("UNRECURSE_BEGIN_UNPACKED");
    Out.open("struct " + Record);
    Variables.declarePinnedSlots(Out);
    Out.close(";");
    Out.line("UNRECURSE_END_UNPACKED");
    if (F.isPart())
      Out.line(formatv("unrecurse::Pins<{0}, {1}> {2}({3});", Record, Machine,
                       Variables.pins(), Loop.Stack));
    else
      declareStorage(Types.records(Record), "records", Variables.pins());
    Variables.declareFlexible(Out, Record);
  }

  void declareStorage(StringRef Type, StringRef Hint, StringRef Stack) {
    std::string Name = Names.fresh(Hint);
    Out.line(Type + " " + Name + ";");
    Out.line(formatv("unrecurse::Stack<decltype({0})> {1}({0}, {2});", Name,
                     Stack, Types.name()));
  }

  const Function &F;
  const StackPlan &Plan;
  const BodyStyle &Style;
  NameTable Names;
  LoopNames Loop;
  Storage Variables;
  RuntimeTypes Types;
  StepPrinter Printer;
  CodeWriter Out;
  std::string Machine, Record;
};

} // namespace

EmittedBody emitBody(const Function &F, const StackPlan &Plan,
                     const BodyStyle &Style) {
  return BodyEmitter(F, Plan, Style).emit();
}

} // namespace unrecurse
