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
#include "unrecurse/Support/Gpu.h"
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

static UnitFindings parseAndRewrite(const Unit &Input, const Request &Command,
                                    const UnitObserver &Observer) {
  std::unique_ptr<UnitRewriter> Rewriter;
  UnitFindings Found;
  auto Prepare = [&](Preprocessor &PP) {
    Rewriter = std::make_unique<UnitRewriter>(PP, Input.Rewriting);
    if (Observer.BeforeParsing)
      Observer.BeforeParsing(PP);
  };
  auto Rewrite = [&](const ParsedUnit &Parsed) {
    auto Veto = [&](CycleResult &Cycle) {
      auto Dispute = Input.Disputed.find(keyOf(Parsed.Sources, Cycle));
      if (Dispute == Input.Disputed.end())
        return false;
      Cycle.Reason = {Cycle.Loc, Dispute->second};
      Cycle.Remedy = "build with 'unrecurse nvcc', which rewrites it for each "
                     "file, or put '// unrecurse: skip' before the function";
      return true;
    };
    BuildFacts Facts = Parsed.Facts;
    if (Observer.BeforeRewriting)
      Observer.BeforeRewriting(Facts);
    Found = Describer(Parsed, Command)
                .describe(Parsed.hasFatalError()
                              ? UnitResult()
                              : Rewriter->run(Parsed.Context, Facts, Veto));
    if (!Found.IsUnfit)
      Observer.AfterParsing(Parsed, Found);
  };
  if (llvm::Error Failure =
          parseUnit(Input.File, Input.Flags, Input.Tools, Prepare, Rewrite))
    return unfitUnit(std::move(Failure), Command);
  return Found;
}

UnitFindings examineUnit(const Unit &Input, const Request &Command,
                         const UnitObserver &Observer) {
  UnitFindings Found;
  if (llvm::Error Failure = runRecoverably(Input.File, [&] {
        Found = parseAndRewrite(Input, Command, Observer);
      }))
    return unfitUnit(std::move(Failure), Command);
  return Found;
}

} // namespace unrecurse
