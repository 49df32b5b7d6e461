// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides what the user hears about each unit's errors and cycles, and has
/// Clang's printer show it, source lines and all.

#include "unrecurse/Driver/Diagnostics.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace clang;

namespace unrecurse {

using Level = DiagnosticsEngine::Level;
using Status = ReportEntry::Status;

/// How many places a refusal or an error points to, beside its own.
static constexpr size_t MostNotes = 4;

Session sessionFor(const Request &Command) {
  Session Settings = {
      .Rewriting = Command.Rewriting,
      .ChoicesFile = Command.ChoicesFile,
      .EditsCopies = Command.isLauncher(),
      .Undoes = Command.Undo,
      .OutputName =
          Command.Output.Where == Destination::Kind::File ? "-o" : "stdout",
      // Libraries ask too, but a parse for each is worth it only for a promise.
      .ReadsEveryArchitecture = Command.Check || Command.Strict,
      .Jobs = Command.Jobs};
  Settings.Rewriting.MainFileOnly = Command.Output.holdsOneFile();
  return Settings;
}

/// A launcher goes on with the original, unless it is strict.
static Level levelOfBadInput(const Request &Command) {
  return Command.isLauncher() && !Command.Strict ? Level::Warning
                                                 : Level::Error;
}

std::string renderFailure(StringRef Text, const Request &Command) {
  std::string Line;
  llvm::raw_string_ostream OS(Line);
  (levelOfBadInput(Command) == Level::Error
       ? llvm::WithColor::error(OS, "unrecurse")
       : llvm::WithColor::warning(OS, "unrecurse"))
      << Text << '\n';
  return Line;
}

std::string quotedNames(ArrayRef<std::string> Names) {
  constexpr size_t MostShown = 10;
  if (Names.size() > MostShown + 1)
    return llvm::formatv("'{0}' and {1} others",
                         llvm::join(Names.take_front(MostShown), "', '"),
                         Names.size() - MostShown);
  if (Names.size() == 1)
    return "'" + Names.front() + "'";
  return "'" + llvm::join(Names.drop_back(), "', '") + "' and '" +
         Names.back() + "'";
}

/// Of many calls, a few that tell something new.
static std::vector<Message> abridged(ArrayRef<Message> Calls) {
  if (Calls.size() <= MostNotes)
    return Calls;
  std::vector<Message> Shown;
  llvm::StringSet<> Seen;
  for (const Message &Call : Calls)
    if (Shown.size() < MostNotes && Seen.insert(Call.Text).second)
      Shown.push_back(Call);
  Shown.push_back(
      {{}, llvm::formatv("the cycle has {0} calls in all", Calls.size())});
  return Shown;
}

static bool isToBeTold(const CycleResult &Cycle, const Request &Command) {
  return !Cycle.IsRepeat && Cycle.Outcome != Status::Skipped &&
         (Cycle.Outcome == Status::Refused ||
          (Command.Check && !Cycle.HasStoredLoop));
}

static void renderStale(const StaleCode &Code, const Request &Command,
                        raw_ostream &OS) {
  if (Command.Undo || !(Command.Check || Code.IsDropped))
    return;
  SmallString<256> Name(Code.File);
  llvm::sys::path::replace_path_prefix(Name, realPath(".") + "/", "");
  llvm::WithColor::warning(OS,
                           llvm::formatv("{0}:{1}:1", Name, Code.Line).str())
      << Code.Text << '\n';
}

namespace {

class Renderer {
public:
  Renderer(const Findings &Found, const Request &Command) : Command(Command) {
    Options.ShowColors = llvm::errs().has_colors();
    Options.ShowPresumedLoc = true;
    OS.enable_colors(Options.ShowColors);
    for (const UnitResult &Unit : Found.Units)
      for (const CycleResult &Cycle : Unit.Cycles)
        CyclePlaces.insert(placeOf(Unit.Sources->get(), Cycle.Loc));
  }

  void addUnit(const UnitResult &Unit);

  std::string Text;

private:
  void add(Level Severity, const Message &Main, ArrayRef<Message> Notes = {});
  void addErrors(const UnitResult &Unit);
  void addCycle(const CycleResult &Cycle);

  const Request &Command;
  llvm::raw_string_ostream OS{Text};
  LangOptions Language;
  DiagnosticOptions Options;
  llvm::StringSet<> Printed, CyclePlaces;
  // Of the unit at hand.
  const SourceManager *SM = nullptr;
  std::optional<TextDiagnostic> Printer;
};

} // namespace

void Renderer::add(Level Severity, const Message &Main,
                   ArrayRef<Message> Notes) {
  std::string Place = placeOf(*SM, Main.Loc);
  if (Severity != Level::Note && !Place.empty() &&
      !Printed.insert(Place + ' ' + Main.Text).second)
    return;
  if (Main.Loc.isValid()) {
    Printer->emitDiagnostic(FullSourceLoc(Main.Loc, *SM), Severity, Main.Text,
                            {}, {});
  } else {
    TextDiagnostic::printDiagnosticLevel(OS, Severity, Options.ShowColors);
    TextDiagnostic::printDiagnosticMessage(OS, Severity == Level::Note,
                                           Main.Text, 0, 0, Options.ShowColors);
  }
  for (const Message &Note : Notes)
    add(Level::Note, Note);
}

void Renderer::addErrors(const UnitResult &Unit) {
  // Units may share a choices file, and so its error.
  if (!Unit.Failure.empty() && Printed.insert(Unit.Failure).second)
    OS << renderFailure(Unit.Failure, Command);
  const size_t Limit = Command.isLauncher() ? 3 : 20;
  std::string Doubt = "Clang does not understand this code, so recursion "
                      "through it may be missed";
  if (!Command.isLauncher() && Command.BuildDir.empty())
    Doubt += "; pass the compiler's flags after '--'";

  Level Severity = Unit.IsUnfit ? levelOfBadInput(Command) : Level::Warning;
  for (const auto &[Index, Problem] : llvm::enumerate(Unit.ParseProblems)) {
    if (Index >= Limit && !Problem.StoppedParse)
      continue;
    auto Notes = llvm::to_vector(ArrayRef(Problem.Notes).take_front(MostNotes));
    if (Index == 0 && !Unit.IsUnfit)
      Notes.push_back({{}, Doubt});
    add(Severity, Problem.Error, Notes);
  }
  if (Unit.ParseProblems.size() > Limit)
    add(Severity, {{}, "further errors from Clang are not shown"});
  for (const Message &Problem : Unit.Errors)
    add(Severity, Problem);
}

void Renderer::addCycle(const CycleResult &Cycle) {
  bool IsRefused = Cycle.Outcome == Status::Refused;
  std::string Subject = quotedNames(Cycle.Functions) +
                        (Cycle.Functions.size() == 1 ? " is" : " are");
  Message Main{Cycle.Loc, Subject + " recursive"};
  std::vector<Message> Notes;
  if (IsRefused) {
    Main = {Cycle.ReasonLoc, Subject + " left recursive: " + Cycle.Reason};
    if (!Cycle.Remedy.empty())
      Notes.push_back({{}, Cycle.Remedy});
  }
  llvm::append_range(Notes, IsRefused ? abridged(Cycle.Edges) : Cycle.Edges);
  add(Command.Strict ? Level::Error : Level::Warning, Main, Notes);
}

void Renderer::addUnit(const UnitResult &Unit) {
  SM = &Unit.Sources->get();
  Printer.emplace(OS, Language, Options);
  OS << Unit.IR;
  if (Unit.IsUnfit)
    return addErrors(Unit);
  for (const CycleResult &Cycle : Unit.Cycles)
    if (isToBeTold(Cycle, Command))
      addCycle(Cycle);
  addErrors(Unit);
  for (const Message &Warning : Unit.Warnings)
    add(Level::Warning, Warning);
  // A build would repeat the remarks for every file, every time.
  if (Command.isLauncher() && !Command.Report)
    return;
  // One unit may instantiate the template that another remarks on.
  for (const Message &Remark : Unit.Remarks)
    if (!CyclePlaces.contains(placeOf(*SM, Remark.Loc)))
      add(Level::Remark, Remark);
}

std::string renderFindings(const Findings &Found, const Request &Command) {
  Renderer Messages(Found, Command);
  for (const UnitResult &Unit : Found.Units)
    Messages.addUnit(Unit);
  llvm::raw_string_ostream OS(Messages.Text);
  for (const std::string &Note : Found.UnusedChoices)
    llvm::WithColor::warning(OS, "unrecurse") << Note << '\n';
  size_t Before = Messages.Text.size();
  for (const StaleCode &Code : Found.Stale)
    renderStale(Code, Command, OS);
  if (Messages.Text.size() != Before)
    llvm::WithColor::note(OS)
        << (Command.Check ? "run 'unrecurse -i' again; " : "")
        << "the code depends on the files, flags and options that are given, "
           "so give the same ones each time\n";
  return Messages.Text;
}

ExitStatus statusOf(const Findings &Found, const Request &Command) {
  ExitStatus Worst =
      Command.Check && !Found.Stale.empty() ? ExitRecursion : ExitDone;
  for (const UnitResult &Unit : Found.Units) {
    if (Unit.IsUnfit)
      return ExitBadInput;
    for (const CycleResult &Cycle : Unit.Cycles)
      if ((Command.Check || Command.Strict) && isToBeTold(Cycle, Command))
        Worst = ExitRecursion;
  }
  return Worst;
}

} // namespace unrecurse
