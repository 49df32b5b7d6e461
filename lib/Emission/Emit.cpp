// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts a body together: the declarations, the stacks and the loop.

#include "unrecurse/Emission/Emit.h"
#include "StepPrinter.h"
#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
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
        Printer(F, Names, Loop, Variables, Style), Out(Style.IndentUnit) {}

  EmittedBody emit() {
    Out.setOrigin(Style.LineOf(F.Loc));
    if (F.isPart())
      emitPart();
    else
      emitLoop();
    std::string Text = Out.str();
    // Most loops that need no stack draw no warning, and need no header.
    bool UsesRuntime = StringRef(Text).contains("unrecurse::") ||
                       StringRef(Text).contains("UNRECURSE_") ||
                       Style.RepeatsName || Variables.hidesParameter();
    if (UsesRuntime)
      Text = "UNRECURSE_NEEDS_RUNTIME_FORMAT(2);\nUNRECURSE_BEGIN_QUIET\n" +
             Text + "\nUNRECURSE_END_QUIET";
    Text = Style.Indent + indentFollowingLines(Text, Style.Indent) + "\n";
    std::ranges::replace(Text, RigidNewline, '\n');
    if (F.Outermost)
      Text += printOutermost(*F.Outermost);
    return {std::move(Text), UsesRuntime, Printer.failure()};
  }

private:
  void emitLoop() {
    std::string LoopText = Printer.printLoop(isGated());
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

  /// It keeps the user's layout.
  std::string printOutermost(const NativeBody &Body) {
    std::string Text = Body.Pieces.front();
    for (const auto &[Call, After] :
         zip(Body.Redirects, drop_begin(Body.Pieces)))
      Text += formatv(
          "{0}::redirect<{1}, {2}>({3}, {4}, \"{5}\"){6}",
          Loop.Parts.at(Call.Signature), apart(), iterator_range(Call.Targets),
          Variables.print(Call.Object),
          Variables.print(F.Callees.at(Call.Signature).Slot), Call.Name, After);
    auto [FirstLine, Rest] = StringRef(Text).split('\n');
    return Style.Indent +
           "// The outermost call, which enters the loop only if it nests.\n" +
           (FirstLine.trim().empty()
                ? Rest.str()
                : Style.Indent + StringRef(Text).ltrim().str()) +
           "\n";
  }

  bool isMeasured() const { return Style.IsMeasurable && !F.Parent.IsSplit; }

  bool isGated() const {
    return Plan.SharesInWarp || Plan.Kind == StackKind::Warp ||
           Plan.Kind == StackKind::Pool;
  }

  void startResult() {
    if (!Printer.usesResult() || F.isPart())
      return;
    if (F.accumulates())
      Out.line(reductionOf(F) + "::reset(" + Variables.lvalue(F.Result) + ");");
    else if (F.DecidingResult == false)
      Out.line(Variables.assign(F.Result, "true"));
  }

  /// What \p Spell gives for the position of each invariant.
  std::string listInvariants(function_ref<std::string(unsigned)> Spell) const {
    return join(map_range(F.Invariants, Spell), ", ");
  }

  void readInvariants() {
    if (F.isPart() && !F.Invariants.empty())
      Out.line(Loop.Stack + ".readInvariants(" +
               listInvariants([&](unsigned At) {
                 return Variables.holder(F.Parameters[At]);
               }) +
               ");");
  }

  /// The loop goes into a local class, which the cycle's machine runs.
  void emitPart() {
    declareCycle();
    for (const auto &[Index, Callee] : F.Callees)
      Out.line(formatv("using {0} = unrecurse::Part<{1}, {2}, {3}>;",
                       Loop.Parts.at(Index), Machine, Callee.Number,
                       signature(Callee)));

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
    if (F.Outermost)
      return Out.line("(void)sizeof(" + Loop.Parts.at(F.Index) + "::Entry<" +
                      Body + ">);");
    std::string Arguments = quotedName();
    if (!F.Invariants.empty())
      Arguments = "{" + Arguments + ", " + listInvariants([&](unsigned At) {
                    return Variables.incoming(F.Parameters[At]);
                  }) +
                  "}";
    for (const Variable *Parameter : F.Parameters)
      if (!Parameter->lives(Home::Invariant))
        Arguments += ", " + Variables.incoming(Parameter);
    if (F.accumulates())
      Arguments += ", " + reductionOf(F) + "::identity<" +
                   Variables.print(F.signature().Result) + ">()";
    if (F.Parent.Instances > MaxInlinedParts)
      Body += ", " + apart();
    Out.line("return " + Loop.Parts.at(F.Index) + "::template Entry<" + Body +
             ">::runMachine(" + Arguments + ");");
  }

  /// The first function names the stacks, unless they are part of the key.
  void declareCycle() {
    const Cycle &Own = F.Parent;
    const FrameShape &Shape = Plan.Shape;
    // Not the style's indent, which may differ from function to function.
    std::string Break = "\n    ", Key;
    auto Stacks = [&](const std::string &Frame, const std::string &Room) {
      std::string Text = Break + framesType(Frame);
      if (Shape.PinnedBytes || Shape.MayPin)
        Text +=
            "," + Break + storageType("Pinned<" + Room, Plan.PinnedLocalBytes);
      return Text;
    };
    // Words that stay unused cost nothing, and other instantiations may need
    // them.
    if (!isMeasured())
      Key =
          formatv(", unrecurse::Layout</*kIoWords=*/{0}, /*kIsSplit=*/{1},{2}>",
                  std::max(Shape.IoBytes / 2, 1U), Own.IsSplit,
                  Stacks(formatv("unrecurse::Words<{0}>",
                                 std::max(Shape.FrameBytes / 4, 1U)),
                         formatv("unrecurse::Bytes<{0}, {1}>",
                                 Shape.PinnedBytes, Shape.PinnedAlignment)));
    for (const auto &[Name, IsType] : Own.TemplateKey)
      Key += IsType
                 ? ", " + Name
                 : ", unrecurse::Value<decltype(" + Name + "), " + Name + ">";
    if (!F.Invariants.empty())
      Key += "," + Break + "unrecurse::Invariants<" +
             listInvariants([&](unsigned At) {
               return Variables.print(F.signature().Parameters[At]);
             }) +
             ">";
    // The linker must not mix the loops of files that planned different stacks,
    // or whose passes made other calls and frames.
    unsigned Id = djbHash(Stacks("", ""), Plan.Id ^ Own.Fingerprint);
    Machine = Names.fresh("Cycle");
    Out.line(formatv(
        "using {0} = unrecurse::Cycle<{1:x8}, /*kParts=*/{2}{3}{4}>;", Machine,
        Id, Own.Instances, Key, Own.IsPerFile ? ", unrecurse::ThisFile" : ""));
    if (isMeasured() && F.Index == 0)
      Out.line(Machine + "::runOn<" +
               Stacks(Machine + "::Frame", Machine + "::Record") + ">();");
  }

  std::string signature(const Signature &Called) {
    auto Print = [&](const Expr *Type) { return Variables.print(Type); };
    std::string Result = Print(Called.Result);
    SmallVector<std::string> Types;
    for (auto [At, Type] : enumerate(Called.Parameters))
      if (!is_contained(F.Parent.functions()[Called.Index].Invariants, At))
        Types.push_back(Print(Type));
    if (F.accumulates())
      Types.push_back(Result);
    return (Called.BuildsResult ? "unrecurse::Built<" + Result + ">" : Result) +
           "(" + join(Types, ", ") + ")";
  }

  /// The template argument that puts a machine's loop in a function of its own.
  std::string apart() const {
    return "unrecurse::Apart<" +
           (Plan.MaxRegisters ? utostr(*Plan.MaxRegisters) : "") + ">";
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
      if (isMeasured())
        Out.line(Loop.Parts.at(F.Index) + "::reserve<" + Printer.frameType() +
                 (Record.empty() ? "" : ", " + Record) + ">();");
      return;
    }
    std::string Frame = alias("Frame", Printer.frameType());
    declareStorage(framesType(Frame), "frames", Loop.Stack);
    if (Plan.Kind == StackKind::Pool)
      for (const Variable *Parameter : F.Parameters)
        if (!is_contained(
                {TypeKind::Bool, TypeKind::Integer, TypeKind::Floating},
                Parameter->Ty.Kind))
          Out.line(Loop.Stack + ".keepIfLocal(" + Variables.holder(Parameter) +
                   ");");
  }

  std::string framesType(const std::string &Frame) {
    std::string Id = formatv(", {0:x8}", Plan.Id);
    switch (Plan.Kind) {
    case StackKind::Auto:
    case StackKind::Local:
      return withSharing(storageType("Local<" + Frame, Plan.LocalBytes));
    case StackKind::Shared:
      return withSharing(
          storageType("Shared<" + Frame + ", " + area(), Plan.LocalBytes));
    case StackKind::Global:
      return storageType("Global<" + Frame);
    case StackKind::Warp:
      return storageType("Warp<" + Frame, Plan.LocalBytes);
    case StackKind::Block:
      return storageType("Block<" + Frame + Id + ", /*kSharedFrames=*/" +
                         utostr(Plan.SharedFrames));
    case StackKind::Pool:
      return storageType("Pool<" + Frame + reduction() + Id +
                             ", /*kPoolBytes=*/" + utostr(Plan.PoolBytes),
                         Plan.LocalBytes);
    }
    llvm_unreachable("unknown kind of stack");
  }

  /// The template arguments that say how threads put their results together.
  std::string reduction() const {
    if (!F.Result)
      return ", void, void";
    return ", " + reductionOf(F) + ", decltype(" + Variables.holder(F.Result) +
           ")";
  }

  std::string withSharing(const std::string &Storage) {
    if (!Plan.SharesInWarp)
      return Storage;
    return "unrecurse::WarpSharing<" + alias("Own", Storage) + reduction() +
           ">";
  }

  std::string area() {
    const auto &[Id, Bytes, Begin, End, CellWords] = Plan.Area;
    std::string Type =
        formatv("unrecurse::Area<{0:x8}, /*kBytes=*/{1}, /*kCellWords=*/{2}",
                Id, Bytes, CellWords);
    if (End - Begin != Bytes)
      Type += formatv(", /*kBegin=*/{0}, /*kEnd=*/{1}", Begin, End);
    return F.isPart() ? Type + ">" : alias("Area", Type + ">");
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
      declareStorage(storageType("Pinned<" + Record, Plan.PinnedLocalBytes),
                     "records", Variables.pins());
    Variables.declareFlexible(Out, Record);
  }

  std::string
  storageType(const std::string &Start,
              std::optional<unsigned> LocalBytes = std::nullopt) const {
    std::string Type = "unrecurse::" + Start;
    if (LocalBytes)
      Type += ", /*kLocalBytes=*/" + utostr(*LocalBytes);
    bool NamesArena = LocalBytes && Plan.NeedsLargeArena && Plan.ServesDevice;
    if (Plan.MaxDepth || NamesArena)
      Type += ", /*kMaxDepth=*/" + utostr(Plan.MaxDepth);
    if (NamesArena)
      Type += ", unrecurse::kLargeArenaBytes";
    Type += ">";
    return Plan.ServesHost ? "unrecurse::WithHeap<" + Type + ">" : Type;
  }

  void declareStorage(StringRef Type, StringRef Hint, StringRef Stack) {
    std::string Name = Names.fresh(Hint);
    Out.line(Type + " " + Name + ";");
    Out.line(formatv("unrecurse::Stack<decltype({0})> {1}({0}, {2});", Name,
                     Stack, quotedName()));
  }

  std::string quotedName() const {
    std::string Quoted = "\"";
    for (char C : F.Name)
      Quoted += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
    return Quoted + '"';
  }

  const Function &F;
  const StackPlan &Plan;
  const BodyStyle &Style;
  NameTable Names;
  LoopNames Loop;
  Storage Variables;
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
