// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides what the user hears about a unit's errors and cycles.

#include "unrecurse/Driver/Unit.h"
#include "CycleFindings.h"
#include "Diagnostics.h"
#include "unrecurse/Driver/Recovery.h"
#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Rewriting/UnitRewriter.h"
#include "unrecurse/Target/Gpu.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace clang;
using Outcome = unrecurse::CycleResult::Status;

namespace unrecurse {

std::string realPath(const Twine &Path) {
  SmallString<256> Real;
  return llvm::sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

static void refuseIfInHeader(CycleResult &Cycle, const SourceManager &SM,
                             const Destination &Output) {
  std::string MainFile = realPath(nameOf(SM, SM.getMainFileID()));
  auto Edit = llvm::find_if(Cycle.Edits, [&](const tooling::Replacement &R) {
    return R.getFilePath() != MainFile;
  });
  if (Edit == Cycle.Edits.end())
    return;
  Cycle.Outcome = Outcome::Refused;
  Cycle.Reason = {
      Cycle.Loc,
      llvm::formatv("the header '{0}' must change, but {1} holds only one file",
                    llvm::sys::path::filename(Edit->getFilePath()),
                    Output.Where == Destination::Kind::File ? "-o" : "stdout")};
  Cycle.Remedy = "use -i, --out-dir or --diff, which can change headers";
  Cycle.Edits.clear();
  Cycle.CallerEdits.clear();
}

/// A C++ file may include one that is also compiled as C. The main file's
/// language is settled before the parse.
static void refuseIfInC(CycleResult &Cycle, const SourceManager &SM) {
  std::string MainFile = realPath(nameOf(SM, SM.getMainFileID()));
  auto Edit = llvm::find_if(Cycle.Edits, [&](const tooling::Replacement &R) {
    return R.getFilePath().ends_with(".c") && R.getFilePath() != MainFile;
  });
  if (Edit == Cycle.Edits.end())
    return;
  Cycle.Outcome = Outcome::Refused;
  Cycle.Reason = {
      Cycle.Loc, llvm::formatv("'{0}' is a C file, and the rewrite is C++",
                               llvm::sys::path::filename(Edit->getFilePath()))};
  Cycle.Remedy = "rename the file, or build with the launcher, which leaves it "
                 "as it is";
  Cycle.Edits.clear();
  Cycle.CallerEdits.clear();
}

/// A launcher goes on with the original, unless it is strict.
static Severity severityOfBadInput(const Request &Command) {
  return Command.isLauncher() && !Command.Strict ? Severity::Warning
                                                 : Severity::Error;
}

namespace {

class Describer {
public:
  Describer(const ParsedUnit &Parsed, const Request &Command)
      : Parsed(Parsed), Command(Command),
        Renderer(Parsed.Sources, Parsed.Language) {}

  UnitFindings describe(UnitResult Result) &&;

private:
  void add(Severity Level, const Message &Main, ArrayRef<Message> Notes = {}) {
    Found.Diagnostics.push_back(Renderer.render(Level, Main, Notes));
  }
  void addErrors(const UnitResult &Result);
  void addCycle(CycleResult &Cycle);

  const ParsedUnit &Parsed;
  const Request &Command;
  DiagnosticRenderer Renderer;
  UnitFindings Found;
};

} // namespace

void Describer::addErrors(const UnitResult &Result) {
  const size_t Limit = Command.isLauncher() ? 3 : 20;
  bool IsFatal = Parsed.hasFatalError();
  Found.IsUnfit = IsFatal || !Result.Errors.empty();

  // Errors about code that nvcc takes matter only if they touch a cycle.
  std::vector<const ParseError *> Shown;
  for (const ParseError &Problem : Parsed.Errors)
    if (Problem.Severity != ParseError::Kind::Expected ||
        (Found.IsUnfit && !IsFatal))
      Shown.push_back(&Problem);
  std::string Doubt = "Clang does not understand this code, so recursion "
                      "through it may be missed";
  if (!Command.isLauncher() && Command.BuildDir.empty())
    Doubt += "; pass the compiler's flags after '--'";

  Severity Level =
      Found.IsUnfit ? severityOfBadInput(Command) : Severity::Warning;
  auto ToMessage = [](const StoredDiagnostic &Stored) {
    return Message{Stored.getLocation(), Stored.getMessage().str()};
  };
  for (const auto &[Index, Problem] : llvm::enumerate(Shown)) {
    if (Index >= Limit && Problem->Error.getLevel() != DiagnosticsEngine::Fatal)
      continue;
    auto Notes = llvm::to_vector(llvm::map_range(
        ArrayRef(Problem->Notes).take_front(MostNotes), ToMessage));
    if (Index == 0 && !Found.IsUnfit)
      Notes.push_back({{}, Doubt});
    add(Level, ToMessage(Problem->Error), Notes);
  }
  if (Shown.size() > Limit)
    add(Level, {{}, "further errors from Clang are not shown"});
  for (const Message &Problem : Result.Errors)
    add(Level, Problem);
}

void Describer::addCycle(CycleResult &Cycle) {
  const SourceManager &SM = Parsed.Sources;
  if (!Command.isLauncher())
    refuseIfInC(Cycle, SM);
  if (Command.Output.holdsOneFile())
    refuseIfInHeader(Cycle, SM, Command.Output);
  if (Cycle.Reason.Loc.isInvalid())
    Cycle.Reason.Loc = Cycle.Loc;
  Found.Cycles.push_back(toFindings(Cycle, SM, Renderer, Command));
}

UnitFindings Describer::describe(UnitResult Result) && {
  addErrors(Result);
  if (Found.IsUnfit)
    return std::move(Found);

  Found.StackLimit = Result.Facts.StackLimit.value_or(NativeStackBytes);
  Found.Links = std::move(Result.Links);
  for (CycleResult &Cycle : Result.Cycles)
    addCycle(Cycle);
  if (Command.Report)
    Found.Kernels = describeKernels(
        Result, nameOf(Parsed.Sources, Parsed.Sources.getMainFileID()));
  for (const Message &Warning : Result.Warnings)
    add(Severity::Warning, Warning);
  // A build would repeat the remarks for every file, every time.
  if (!Command.isLauncher() || Command.Report) {
    llvm::append_range(Result.Remarks, adviseOnStackLimits(Result));
    for (const Message &Remark : Result.Remarks)
      add(Severity::Remark, Remark);
  }
  return std::move(Found);
}

UnitFindings unfitUnit(llvm::Error Failure, const Request &Command) {
  Diagnostic Problem{.Level = severityOfBadInput(Command),
                     .Headline = llvm::toString(std::move(Failure))};
  llvm::raw_string_ostream OS(Problem.Text);
  (Problem.Level == Severity::Error ? llvm::WithColor::error(OS, "unrecurse")
                                    : llvm::WithColor::warning(OS, "unrecurse"))
      << Problem.Headline << '\n';
  return {.IsUnfit = true, .Diagnostics = {Problem}};
}

/// \p VetoFirst may refuse a cycle, before the disputes do.
static UnitFindings
parseAndRewrite(const Unit &Input, const Request &Command,
                const UnitObserver &Observer,
                llvm::function_ref<bool(CycleResult &)> VetoFirst) {

  UnitFindings Found;
  auto Prepare = [&](Preprocessor &PP) {
    if (Observer.BeforeParsing)
      Observer.BeforeParsing(PP);
  };
  auto Rewrite = [&](const ParsedUnit &Parsed) {
    auto Veto = [&](CycleResult &Cycle) {
      if (VetoFirst && VetoFirst(Cycle))
        return true;
      auto Dispute = Input.Disputed.find(keyOf(Parsed.Sources, Cycle));
      if (Dispute == Input.Disputed.end())
        return false;
      Cycle.Reason = {Cycle.Loc, Dispute->second};
      Cycle.Remedy = "build with 'unrecurse nvcc', which rewrites it for each "
                     "file, or put '// unrecurse: skip' before the function";
      return true;
    };
    BuildFacts Facts = Parsed.Facts;
    Facts.RegisterCap = registerCap(Input.Flags);
    Facts.NativeRegisters =
        nativeRegisters(Input.File, Input.Flags, Input.Tools);
    if (Observer.BeforeRewriting)
      Observer.BeforeRewriting(Facts);
    Found =
        Describer(Parsed, Command)
            .describe(Parsed.hasFatalError()
                          ? UnitResult()
                          : UnitRewriter(Input.Rewriting)
                                .run(Parsed.Context, Parsed.Log, Facts, Veto));
    if (!Found.IsUnfit && Observer.AfterParsing)
      Observer.AfterParsing(Parsed, Found);
  };
  if (llvm::Error Failure =
          parseUnit(Input.File, Input.Flags, Input.Tools, Prepare, Rewrite))
    return unfitUnit(std::move(Failure), Command);
  return Found;
}

namespace {

/// Notes whether the user's code asks which architecture it is compiled for.
class ArchitectureWatcher : public PPCallbacks {
public:
  ArchitectureWatcher(const SourceManager &SM, bool &Asks)
      : SM(SM), Asks(Asks) {}

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (Name.getIdentifierInfo()->getName().starts_with("__CUDA_ARCH_"))
      Asks |= !SM.isInSystemHeader(Name.getLocation());
  }

private:
  const SourceManager &SM;
  bool &Asks;
};

} // namespace

/// Adds to \p Found the cycles that only \p Older has. They stay recursive, as
/// the other rewrites were planned without them.
static void addCyclesOf(GpuArchitecture Older, Unit Input,
                        const Request &Command, UnitFindings &Found) {
  std::string Name = "sm_" + std::to_string(Older.Number);
  if (Older.Suffix)
    Name += Older.Suffix;
  llvm::erase_if(Input.Flags.Architectures,
                 [&](GpuArchitecture Other) { return Other > Older; });
  UnitFindings Others =
      parseAndRewrite(Input, Command, {}, [&](CycleResult &Cycle) {
        Cycle.Reason = {Cycle.Loc,
                        "the cycle is there for " + Name +
                            ", but not for the build's newest architecture, "
                            "which is the one that is rewritten"};
        Cycle.Remedy = "compile " + Name +
                       " with a command of its own, or "
                       "give every architecture the same calls";
        return true;
      });
  if (Others.IsUnfit && (Command.Check || Command.Strict)) {
    Found = std::move(Others);
    return;
  }
  for (CycleFindings &Cycle : Others.Cycles)
    if (llvm::none_of(Found.Cycles, [&](const CycleFindings &Known) {
          return std::ranges::includes(Known.Definitions, Cycle.Definitions);
        }))
      Found.Cycles.push_back(std::move(Cycle));
}

static UnitFindings examineArchitectures(Unit Input, const Request &Command,
                                         UnitObserver Observer) {
  // As for `-arch=all`.
  if (Input.Flags.Architectures.empty() &&
      Input.Tools.Nvcc.Architectures.size() > 1)
    Input.Flags.Architectures = Input.Tools.Nvcc.Architectures;
  // Libraries ask too, but a parse for each is worth it only for a promise.
  bool ReadsAll = Command.Check || Command.Strict;
  auto Watch = [&, Next = Observer.BeforeParsing](Preprocessor &PP) {
    PP.addPPCallbacks(
        std::make_unique<ArchitectureWatcher>(PP.getSourceManager(), ReadsAll));
    if (Next)
      Next(PP);
  };
  Observer.BeforeParsing = Watch;
  UnitFindings Found = parseAndRewrite(Input, Command, Observer, nullptr);
  if (ReadsAll && Input.Flags.languageOf(Input.File) == Language::Cuda)
    for (GpuArchitecture Older : llvm::reverse(Input.Flags.Architectures))
      if (!Found.IsUnfit && Older != Input.Flags.Architectures.back())
        addCyclesOf(Older, Input, Command, Found);
  return Found;
}

UnitFindings examineUnit(const Unit &Input, const Request &Command,
                         const UnitObserver &Observer) {
  UnitFindings Found;
  if (llvm::Error Failure = runRecoverably(Input.File, [&] {
        Found = examineArchitectures(Input, Command, Observer);
      }))
    return unfitUnit(std::move(Failure), Command);
  return Found;
}

} // namespace unrecurse
