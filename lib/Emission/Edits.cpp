// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Replaces what is between a function's braces. The original stays beside the
/// loop where another configuration, or the host, needs it.

#include "unrecurse/Emission/Edits.h"
#include "CodeWriter.h"
#include "FirstCall.h"
#include "unrecurse/Emission/Emit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

static constexpr StringRef RuntimeWords[] = {
#include "RuntimeWords.inc"
};
static constexpr StringRef FollowMacro = "UNRECURSE_FOLLOW_STACK_LIMIT",
                           LendMacro = "UNRECURSE_LEND_STACK",
                           LeavesMacro = "UNRECURSE_LEAVES";

const StringRef OnHostMacro = "UNRECURSE_ON_HOST";
const StringRef ArenaSettings =
    "-DUNRECURSE_ARENA_BYTES=N or a call of unrecurse::setArena(bytes)";

bool isRuntimeName(StringRef Name) { return Name.starts_with("unrecurse::"); }
bool isRuntimeMacro(StringRef Name) { return Name.starts_with("UNRECURSE_"); }

ArrayRef<StringRef> runtimeWords() { return RuntimeWords; }

bool hasEmittedLoop(StringRef Definition) {
  return Definition.contains("unrecurse::Stack<") ||
         Definition.contains("unrecurse::Cycle<") ||
         Definition.contains("unrecurse::Machine<") ||
         Definition.contains("unrecurse::landsIn<");
}

static constexpr StringRef PushMacro = "#pragma push_macro(\"";

/// \p Lines with \p Macros undefined around them.
static std::string shield(StringRef Lines, ArrayRef<StringRef> Macros) {
  std::string Before, After;
  for (StringRef Macro : Macros) {
    Before += (PushMacro + Macro + "\")\n#undef " + Macro + "\n").str();
    After += ("#pragma pop_macro(\"" + Macro + "\")\n").str();
  }
  // NVRTC ignores the pragmas, so the macros would stay undefined.
  if (!Macros.empty())
    After += formatv("#ifdef __CUDACC_RTC__\n#error for NVRTC, rename the "
                     "macro {0}\n#endif\n",
                     Macros.front());
  return Before + Lines.str() + After;
}

StringRef findHiddenMacro(StringRef Text) {
  return Text.split(PushMacro).second.split('"').first;
}

FileEdit includeRuntime(const EditSite &Site, ArrayRef<StringRef> Macros) {
  return Site.fill(
      shield(("#include <" + RuntimeHeader + ">\n").str(), Macros));
}

static std::string maxRegisters(unsigned Count) {
  return "UNRECURSE_MAX_REGISTERS(" + utostr(Count) + ") ";
}

FileEdit boundKernel(const EditSite &Head, const KernelPlan &Plan,
                     const TargetInfo &Target) {
  // Launch bounds would stop the link if such a callee has more.
  if (Plan.CallsUnbound)
    return Head.fill(
        maxRegisters(Target.registersInBlockOf(Plan.BlockThreads)));
  return Head.fill("UNRECURSE_BLOCKS_UP_TO(" + Twine(Plan.BlockThreads) + ") ");
}

bool isEndingMacro(StringRef Word) {
  return Word == FollowMacro || Word == LendMacro || Word == LeavesMacro;
}

std::optional<FileEdit> addEnding(const EditSite &End, bool EndsLine,
                                  const FileEnding &Ending) {
  std::vector<std::string> Calls;
  if (Ending.PlannedStackLimit)
    Calls.push_back(
        formatv("{0}({1});", FollowMacro, *Ending.PlannedStackLimit));
  if (Ending.LentBytes)
    Calls.push_back(formatv("{0}({1});", LendMacro, Ending.LentBytes));
  for (const auto &[Base, Classes] : Ending.Leaves)
    if (!Classes.empty())
      Calls.push_back(
          formatv("{0}({1}, {2});", LeavesMacro, Base, join(Classes, ", ")));
  if (Calls.empty())
    return std::nullopt;
  // Another configuration may have no loop, and so no runtime.
  std::string Lines =
      formatv("\n#ifdef {0}\n{1}\n#endif",
              StringRef(Calls.front()).split('(').first, join(Calls, "\n"));
  return End.fill(EndsLine ? Lines + "\n" : "\n" + Lines);
}

static std::string defined(StringRef Macro) {
  return "defined(" + Macro.str() + ")";
}

/// g++ orders arguments differently, so host code keeps its own body unless
/// asked.
static std::string guardFor(const BodySite &Site, const StackPlan &Plan) {
  std::vector<std::string> Conditions = Site.Conditions;
  std::string OnDevice = defined(Site.Target->DeviceMacro);
  if (Site.RunsOnHost && !Plan.ServesHost &&
      !is_contained(Conditions, OnDevice)) {
    OnDevice += " || " + defined(OnHostMacro);
    Conditions.insert(Conditions.begin(),
                      Conditions.empty() ? OnDevice : "(" + OnDevice + ")");
  }
  return join(Conditions, " && ");
}

static std::string choose(StringRef Guard, const std::string &Loop,
                          const std::string &Original) {
  if (Guard.empty())
    return Loop;
  return "#if " + Guard.str() + "\n" + Loop +
         (Original.empty() ? "" : "#else\n") + Original + "#endif\n";
}

/// Constant evaluation takes the original. The loop goes in a lambda, as a
/// constexpr function may not have its variables and labels.
static std::string besideConstantBody(const BodySite &Site, std::string Guard,
                                      StringRef Loop,
                                      const std::string &Original,
                                      const std::string &Indent) {
  // nvcc hands even a device function's body to the host, without its lambdas'.
  if (!Site.RunsOnHost) {
    std::string Compiled = defined(Site.Target->DeviceMacro) + " || !" +
                           defined(Site.Target->DialectMacro);
    Guard = Guard.empty() ? Compiled : "(" + Compiled + ") && " + Guard;
  }
  auto [Type, SurroundsName, IsDeduced, IsOneReturn] = *Site.Constant;
  if (SurroundsName)
    Type = spell(ir::Primitive::TypeId, Type);
  std::string Lambda = "[&]()" + (IsDeduced ? "" : " -> " + Type) + " {\n" +
                       Loop.str() + Indent + "}();\n";
  if (!IsOneReturn) {
    std::string AtRunTime = Indent +
                            "if (!__builtin_is_constant_evaluated()) return " +
                            Lambda + Indent + "else\n";
    return (Guard.empty() ? AtRunTime
                          : "#if " + Guard + "\n" + AtRunTime + "#endif\n") +
           Indent + "{\n" + Original + Indent + "}\n";
  }
  // In C++11 the body is one return statement.
  auto [Before, Returned] = StringRef(Original).rsplit("return");
  return choose(
      Guard,
      (Before + "return __builtin_is_constant_evaluated() ? static_cast<" +
       Type + ">(" + Returned.rsplit(';').first.trim() + ") : " + Lambda)
          .str(),
      Original);
}

/// Whether \p Word stands in \p Loop where a name of the runtime's would.
static bool namesRuntimePart(StringRef Loop, StringRef Word) {
  auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  for (size_t At = Loop.find(Word); At != StringRef::npos;
       At = Loop.find(Word, At + 1)) {
    StringRef Before = Loop.take_front(At),
              After = Loop.substr(At + Word.size());
    if (IsInName(Before.back()) || IsInName(After.front()))
      continue;
    if (After.starts_with("::") || Before.ends_with("::") ||
        Before.ends_with("::template ") || After.starts_with("(ur_Cycle") ||
        (Before.consume_back(".") &&
         (After.starts_with("(") ||
          Before.drop_front(Before.find_last_of(" (*>") + 1)
              .starts_with(GeneratedPrefix))))
      return true;
  }
  return false;
}

/// Takes the line marks out of \p Edit, and gives it Origins. A line without a
/// mark follows the one before it, and a mark that disagrees with its line
/// starts a new one.
static void traceLines(TextEdit &Edit, unsigned FirstLine) {
  std::string Plain;
  Edit.Origins = {FirstLine};
  for (StringRef Rest = Edit.Text; !Rest.empty();) {
    StringRef After = Rest.drop_front();
    unsigned Line;
    if (Rest.front() != ir::LineMark || After.consumeInteger(10, Line) ||
        !After.consume_front({&ir::LineMark, 1})) {
      Plain += Rest.front();
      if (Rest.front() == '\n')
        Edit.Origins.push_back(Edit.Origins.back() + 1);
      Rest = Rest.drop_front();
      continue;
    }
    StringRef Start = StringRef(Plain).substr(Plain.rfind('\n') + 1).ltrim();
    if (Line == Edit.Origins.back() || Start.empty() || Start.front() == '#') {
      Edit.Origins.back() = Line;
    } else {
      Plain += '\n';
      Edit.Origins.push_back(Line);
    }
    Rest = After;
  }
  Edit.Text = std::move(Plain);
}

/// Whole lines.
static std::string originalBody(const BodySite &Site,
                                const std::string &Indent) {
  StringRef Inside = Site.Inside,
            FirstLine = Inside.take_front(Inside.find('\n') + 1);
  bool StartsBelow = !FirstLine.empty() && FirstLine.trim().empty();
  return (Site.BraceLine ? ir::lineMark(Site.BraceLine + StartsBelow) : "") +
         (StartsBelow ? Inside.drop_front(FirstLine.size()).rtrim().str()
                      : Indent + Inside.trim().str()) +
         '\n';
}

/// One loop, or else one for each instantiation, and the original for others.
static EmittedBody emitLoops(const ir::Cycle &C, const StackPlan &Plan,
                             const BodySite &Site, const std::string &Indent) {
  bool IsNested =
      Site.Constant || C.functions()[Site.Functions.front()].IsInstance;
  auto IsTaken = [&](StringRef Name) { return Site.Words.contains(Name); };
  auto LineOf = [&](ir::SourceLoc Loc) { return Site.Lines.lookup(Loc); };
  EmittedBody All;
  for (unsigned Index : Site.Functions) {
    EmittedBody Body =
        emitBody(C.functions()[Index], Plan,
                 {IsNested ? Indent + Site.IndentUnit : Indent, Site.IndentUnit,
                  IsTaken, Site.RepeatsName, Site.IsMeasurable, LineOf});
    if (Body.Failure || Body.IsInstance.empty())
      return Body;
    All.Text += (All.Text.empty() ? Indent : " ") + "if constexpr (" +
                Body.IsInstance + ") {\n" + Body.Text + Indent + "} else";
  }
  All.Text += " {\n" + originalBody(Site, Indent) + Indent + "}\n";
  All.UsesRuntime = true;
  return All;
}

static void addShell(const ShellSite &Shell, StringRef Guard,
                     const std::string &Outer, std::vector<FileEdit> &Edits) {
  for (const auto &Declared : Shell.Declarations) {
    std::string Text = formatv("\n{0}{1}(unrecurse::Shell<{2}>", Outer,
                               Declared.Head, Shell.Number);
    for (const auto &[Type, Name] : Declared.Parameters)
      Text += ", " + spell(ir::Primitive::Referent, Type) + " &" + Name;
    if (&Declared != &Shell.Declarations.back())
      Text += ");";
    else
      Text += Shell.Initializers.empty() ? ") {}"
                                         : ") :" + Shell.Initializers + "{}";
    Edits.push_back(Declared.Edit.fill(Text));
  }
  if (Shell.List)
    Edits.push_back(Shell.List->fill(
        Guard.empty() ? Shell.Initializers
                      : "\n" +
                            choose(Guard, Shell.Initializers + "\n",
                                   Shell.Original + "\n") +
                            Outer));
}

std::variant<BodyEdits, ir::Obstacle>
replaceBody(const ir::Cycle &C, const StackPlan &Plan, const BodySite &Site) {
  std::string Indent = Site.Outer + Site.IndentUnit;
  EmittedBody Body = emitLoops(C, Plan, Site, Indent);
  if (Body.Failure)
    return *Body.Failure;

  std::vector<StringRef> Macros = Site.Macros;
  erase_if(Macros, [&](StringRef Macro) {
    return !namesRuntimePart(Body.Text, Macro);
  });
  for (StringRef Macro : Macros)
    if (Site.Words.contains(Macro))
      return ir::Obstacle{Site.Brace,
                          "its body uses the macro '" + Macro.str() +
                              "', which has the name of a part of the runtime",
                          "rename the macro"};

  std::string Loop = shield(Body.Text, Macros), Guard = guardFor(Site, Plan),
              Original = Site.IsAdded ? "" : originalBody(Site, Indent);
  Loop = Site.Constant ? besideConstantBody(Site, Guard, Loop, Original, Indent)
                       : choose(Guard, Loop, Original);
  std::string Before = Site.Before, After = Site.After;
  // No program calls it. It only links its steps to the machine.
  if (Site.IsAdded) {
    After = "}\n" + Site.Outer + "UNRECURSE_END_QUIET" + After;
    Before += formatv("UNRECURSE_BEGIN_QUIET "
                      "UNRECURSE_QUIET_UNUSED\n{2}UNRECURSE_MAYBE_UNUSED {0} "
                      "void {1}destroy() {{",
                      !Plan.ServesDevice ? "inline"
                      : Site.RunsOnHost  ? "UNRECURSE_INLINE"
                                         : "UNRECURSE_DEVICE_INLINE",
                      GeneratedPrefix, Site.Outer);
  }
  BodyEdits Result = {
      {Site.Edit.fill(Before + "\n" + Loop + Site.Outer + After)},
      Body.UsesRuntime};
  if (Site.BraceLine)
    traceLines(Result.Edits.front().Edit, Site.BraceLine);

  if (Site.Shell)
    addShell(*Site.Shell, Guard, Site.Outer, Result.Edits);
  append_range(Result.Edits, Site.ForwardDeclarations);

  std::string Attributes;
  if (Plan.StaysOutOfLine && !Site.HasInliningAttribute)
    Attributes += "UNRECURSE_OUT_OF_LINE ";
  if (Plan.MaxRegisters)
    Attributes += maxRegisters(*Plan.MaxRegisters);
  if (!Attributes.empty() && Body.UsesRuntime && Site.Head)
    Result.Edits.push_back(Site.Head->fill(Attributes));
  return Result;
}

FileEdit mergeFirstCalls(const ir::Cycle &C, const StackPlan &Plan,
                         ArrayRef<BodySite> Bodies, const EntrySite &Site) {
  auto [Declarations, Statement, Call] =
      emitFirstCall(C, Plan, Site, Bodies.front().IsMeasurable);
  std::string Mark = Site.FirstLine ? ir::lineMark(Site.FirstLine) : "";
  std::string Indent = Site.Indent + Site.IndentUnit,
              Merged = Site.Indent + "{\n";
  std::vector<StringRef> Macros = Site.Macros;
  erase_if(Macros, [&](StringRef Macro) {
    return !namesRuntimePart(" " + Declarations, Macro);
  });
  Merged += shield(Indent + "UNRECURSE_NEEDS_RUNTIME_FORMAT(2);" +
                       indentFollowingLines("\n" + Declarations, Indent) + "\n",
                   Macros);
  // It keeps its indentation, as a line may be part of a literal.
  Merged += formatv("{0}{{\n{1}{2}{3}\n{0}}\n{1}{0}{4}\n{2}}\n", Indent, Mark,
                    Site.Indent, Statement, Call);
  // The machine exists only where all of its functions have their loops.
  const BodySite *Guarded = find_if(Bodies, std::mem_fn(&BodySite::RunsOnHost));
  std::string Text =
      choose(Guarded == Bodies.end() ? "" : guardFor(*Guarded, Plan), Merged,
             Mark + Site.Indent + Site.Text + "\n");
  FileEdit Edit = Site.Edit.fill(
      Text.front() == '#' ? "\n" + Text : StringRef(Text).trim().str());
  if (Site.FirstLine)
    traceLines(Edit.Edit, Site.FirstLine);
  return Edit;
}

} // namespace unrecurse
