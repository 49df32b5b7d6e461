// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Rewrites a command's sources, compiles the copies, and falls back step by
/// step if that fails. A source is not parsed if the compiler shows it to have
/// no recursion, or if a compiler cache repeats an earlier launch.

#include "unrecurse/Launcher/Launcher.h"
#include "DeviceCalls.h"
#include "DeviceLink.h"
#include "Forecast.h"
#include "LaunchCache.h"
#include "LaunchKey.h"
#include "ReadCommand.h"
#include "SelfCalls.h"
#include "Staging.h"
#include "unrecurse/Driver/Diagnostics.h"
#include "unrecurse/Frontend/RewrittenIncludes.h"
#include "unrecurse/Source/Regions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;

namespace unrecurse {
namespace {

using Action = CompileCommand::Action;

class Launcher : Launch {
public:
  Launcher(Launch Run, std::string Program)
      : Launch(std::move(Run)), Program(std::move(Program)) {}

  /// \p Args are the tool's own command line.
  int run(ArrayRef<const char *> Args, TrialCompilation &Record);

private:
  bool writesPlainFiles() const;
  bool isKnownToRecurse(const CompileCommand::Source &Source) const;
  bool forbidsRecursion() const;
  bool asksCompilerFirst() const;
  RunResult compile(const Compilation &Job, bool IsTentative);
  void say(StringRef Text);
  void tell(const Staged &Rewritten, const RunResult &Result);
  bool checkOutputs(const Staged &Rewritten) const;
  void remember(const Compilation &Job);
  std::optional<int> repeat();
  int rewrite(Forecast &Outlook, TrialCompilation &Record);

  std::string Program;
  /// The compiler's latest run, whose output is in place.
  std::vector<std::string> LatestArgs;
  RunResult Latest;
  /// Absent unless a compiler cache may repeat this launch.
  std::optional<LaunchCache> History;
  PastLaunch Current;
};

} // namespace

static RunResult execute(StringRef Program, ArrayRef<std::string> Args,
                         const RunOptions &How = {}) {
  RunResult Result = runProgram(Program, Args, How);
  if (SignalGuard::isStopping())
    return {.Status = -1};
  if (Result.Status < 0)
    printError(
        createStringError("'" + Program + "' failed: " + Result.Problem));
  return Result;
}

static int exitStatusOf(const RunResult &Result) {
  return Result.Status < 0 ? ExitBadInput : Result.Status;
}

/// Whether the output can be read, and made again.
bool Launcher::writesPlainFiles() const {
  return Compile.Does == Action::Compile && !Compile.Outputs.empty() &&
         all_of(Compile.Outputs, [](StringRef Path) {
           return !sys::fs::exists(Path) || sys::fs::is_regular_file(Path);
         });
}

/// A tentative run prints nothing, as another may take its place.
RunResult Launcher::compile(const Compilation &Job, bool IsTentative) {
  if (Job.Args == LatestArgs)
    return Latest;
  bool HasCopies = !Job.Copies.empty();
  LatestArgs = Job.Args;
  Latest =
      execute(Program, Job.Args,
              {.KeepsStdout = IsTentative ||
                              (HasCopies && Compile.Does == Action::Preprocess),
               .KeepsStderr =
                   IsTentative || (HasCopies && Compile.Does != Action::Run)});
  Job.restoreNames(Compile, Latest);
  return Latest;
}

void Launcher::say(StringRef Text) {
  errs() << Text;
  Current.Messages += Text;
}

static void passOn(const RunResult &Result) {
  errs() << Result.Stderr;
  outs() << Result.Stdout;
}

void Launcher::tell(const Staged &Rewritten, const RunResult &Result) {
  std::string Text = Rewritten.Messages;
  raw_string_ostream OS(Text);
  if (Result.Status == 0 || forbidsRecursion())
    OS << Rewritten.Excuses << warnOfLosses(Rewritten.Kernels);
  // Stdout is the compiler's.
  if (Command.Report)
    printReport(OS,
                {Rewritten.Cycles, Rewritten.Kernels, std::nullopt,
                 /*IsPartial=*/Rewritten.Status == ExitBadInput},
                *Command.Report);
  say(Text);
  passOn(Result);
}

static bool lacksSharedMemory(const Staged &Rewritten,
                              const RunResult &Result) {
  return Result.Status > 0 &&
         StringRef(Result.Stderr).contains("uses too much shared data") &&
         any_of(Rewritten.Cycles, [](const ReportEntry &Cycle) {
           return Cycle.Plan.SharedBytesPerBlock != 0;
         });
}

/// If its entry is stale, only a parse can say so.
bool Launcher::isKnownToRecurse(const CompileCommand::Source &Source) const {
  std::optional<Choices> Chosen = expectedToOptional(choicesFor(Source));
  std::string Path = realPath(Source.Path);
  return seemsToCallItself(Source.Path) ||
         mayIncludeRegions(Source.Path, Compile.Flags) ||
         (Chosen && any_of(Chosen->entries(), [&](const auto &Entry) {
            return Entry.first.File == Path;
          }));
}

/// Whether the compiler rejects a source that has recursion.
bool Launcher::forbidsRecursion() const {
  return all_of(Compile.Sources, [&](const CompileCommand::Source &Source) {
    return !Compile.flagsFor(Source, /*Host=*/false)
                .targetOf(Source.Path)
                .AllowsRecursion;
  });
}

/// Most sources have no recursion, and their object shows that for much less
/// than a parse costs. The others are then compiled twice.
bool Launcher::asksCompilerFirst() const {
  // These are about the source, even what the compiler drops of it.
  if (Command.Strict || Command.Report || Command.Rewriting.Host)
    return false;
  return writesPlainFiles() &&
         none_of(Compile.Sources, [&](const CompileCommand::Source &Source) {
           // AMD's code objects are not read.
           return Source.Is == Language::Hip || isKnownToRecurse(Source);
         });
}

/// Reports the cycles that the compiler made and the parse did not see.
bool Launcher::checkOutputs(const Staged &Rewritten) const {
  // Which of another object's cycles are skipped on purpose is not known.
  if (Compile.Does != Action::Compile || Compile.HasLinkerInputs)
    return true;
  auto IsSkipped = [&](const DeviceFunction &Function) {
    return any_of(Rewritten.Cycles, [&](const ReportEntry &Entry) {
      return Entry.Outcome == ReportEntry::Status::Skipped &&
             any_of(Entry.Functions, [&](const std::string &Name) {
               return StringRef("::" + Name)
                   .ends_with("::" + Function.BaseName);
             });
    });
  };
  bool AreClean = true;
  for (const std::string &Output : Compile.Outputs)
    for (const auto &Cycle : readDeviceCalls(readDeviceImages(Output)).Cycles) {
      if (any_of(Cycle, IsSkipped))
        continue;
      printError(createStringError(
          "'" + Cycle.front().Name + "' is recursive in '" + Output +
          "', although the parse saw no such cycle; it may be in a system "
          "header, go through several files, or depend on the compiler's own "
          "macros"));
      // Or the next build would take it as done.
      std::ignore = sys::fs::remove(Output);
      AreClean = false;
    }
  return AreClean;
}

void Launcher::remember(const Compilation &Job) {
  if (!History || SignalGuard::isStopping())
    return;
  Current.Job = Job;
  Current.OutputDigest = digestOfFiles(Compile.Outputs);
  History->store(Current);
}

/// Runs the compiler as an earlier launch with the same inputs did. That
/// settles it if the output is the same too.
std::optional<int> Launcher::repeat() {
  std::optional<PastLaunch> Past = History->find();
  if (!Past)
    return std::nullopt;
  std::vector<std::unique_ptr<StagingFolder>> Folders;
  for (const auto &[Digest, Files] : Past->Job.Copies)
    if (errorToBool(
            StagingFolder::open(Digest).moveInto(Folders.emplace_back())) ||
        errorToBool(writeFiles(Files, MissingFolders::Create)))
      return std::nullopt;
  RunResult Result = compile(Past->Job, /*IsTentative=*/true);
  if (Result.Status < 0) {
    passOn(Result);
    return exitStatusOf(Result);
  }
  if (Result.Status > 0 || digestOfFiles(Compile.Outputs) != Past->OutputDigest)
    return std::nullopt;
  say(Past->Messages);
  passOn(Result);
  return Past->Job.addDependencies(Compile) ? ExitDone : ExitBadInput;
}

int Launcher::rewrite(Forecast &Outlook, TrialCompilation &Record) {
  Options Rewriting = Command.Rewriting;
  for (const CompileCommand::Source &Source : Compile.Sources)
    Rewriting.ProgramFiles.push_back(Source.Path);
  for (;;) {
    Staged Rewritten =
        stage(*this, Rewriting,
              History ? Current.Inputs.watch() : vfs::getRealFileSystem());
    if (!Rewritten.IsRepeatable)
      History.reset();
    if (Command.Strict && Rewritten.Status != ExitDone) {
      // Or the next build would take a tentative output as done.
      if (!LatestArgs.empty() && writesPlainFiles())
        for (StringRef Output : Compile.Outputs)
          std::ignore = sys::fs::remove(Output);
      tell(Rewritten, {});
      return Rewritten.Status;
    }
    bool HasCopies = !Rewritten.Copies.empty();
    RunResult Result = compile(Rewritten, /*IsTentative=*/History.has_value());

    if (lacksSharedMemory(Rewritten, Result) && !Rewriting.NoSharedMemory) {
      Rewriting.NoSharedMemory = true;
      if (Rewriting.Defaults.Stack == StackKind::Shared) {
        say("unrecurse: warning: there is too little shared memory for "
            "--stack=shared, so other stacks are used\n");
        Rewriting.Defaults.Stack = StackKind::Auto;
      }
      continue;
    }
    Record = Rewritten.Record;
    // Under --run, the status may be the program's.
    if (Result.Status > 0 && HasCopies && !Command.Strict &&
        Compile.Does != Action::Run) {
      std::vector<std::string> Args = Command.Compile;
      avoidStoredLoops(Args);
      RunResult Original =
          execute(Program, Args, {.KeepsStderr = forbidsRecursion()});
      int Status = exitStatusOf(Original);
      // Its errors about the recursion would hide those that matter.
      if (Original.Status > 0 && forbidsRecursion()) {
        tell(Rewritten, Result);
        return Result.Status;
      }
      passOn(Original);
      if (Status == 0)
        WithColor::warning(errs(), "unrecurse")
            << "the sources were compiled as they are, with their "
               "recursion, because the compiler rejects the rewrite:\n  "
            << join(split(StringRef(Result.Stderr).rtrim(), '\n'), "\n  ")
            << '\n';
      Record.IsRejected = true;
      return Status == 0 && !Rewritten.addDependencies(Compile) ? ExitBadInput
                                                                : Status;
    }

    if (Result.Status == 0 && HasCopies && !Tuning)
      Outlook.judgeKernels(Rewritten.Kernels, Rewritten.Units);
    tell(Rewritten, Result);
    if (Result.Status != 0)
      return exitStatusOf(Result);
    if (!Rewritten.addDependencies(Compile))
      return ExitBadInput;
    if (Command.Strict && !checkOutputs(Rewritten))
      return ExitRecursion;
    remember(Rewritten);
    return ExitDone;
  }
}

static bool mayRecurse(StringRef Output) {
  DeviceCalls Calls = readDeviceCalls(readDeviceImages(Output));
  return !Calls.AreAllKnown || !Calls.Cycles.empty();
}

int Launcher::run(ArrayRef<const char *> Args, TrialCompilation &Record) {
  // The tuner shows no warnings, and would time the original in their place.
  if (Tuning)
    for (const CompileCommand::Source &Source : Compile.Sources)
      if (Error Failure = choicesFor(Source).takeError()) {
        printError(std::move(Failure));
        return ExitBadInput;
      }

  // A cache does not take the commands that link or keep their steps.
  if (Cache && !Tuning && writesPlainFiles() && !Compile.KeepsIntermediates &&
      Compile.OnlyCompiles)
    if (std::optional<std::string> Key = keyOf(*this, Args, Current.Inputs)) {
      History.emplace(*Key);
      if (std::optional<int> Status = repeat())
        return *Status;
    }

  Forecast Outlook(Compile);
  if (asksCompilerFirst()) {
    Compilation Original{Command.Compile};
    RunResult Result = compile(Original, /*IsTentative=*/true);
    if (Result.Status < 0 ||
        (Result.Status == 0 &&
         (forbidsRecursion() || none_of(Compile.Outputs, mayRecurse)))) {
      passOn(Result);
      if (Result.Status == 0)
        remember(Original);
      return exitStatusOf(Result);
    }
    if (Result.Status == 0)
      Outlook.readOriginals();
  }
  return rewrite(Outlook, Record);
}

/// Returns only if the compiler cannot be run.
static int becomeCompiler(const std::string &Program,
                          ArrayRef<std::string> Args) {
  std::vector<char *> Pointers;
  for (const std::string &Arg : Args)
    Pointers.push_back(const_cast<char *>(Arg.c_str()));
  Pointers.push_back(nullptr);
  execv(Program.c_str(), Pointers.data());
  printError(createStringError("cannot run '" + Program +
                               "': " + errnoAsErrorCode().message()));
  return ExitBadInput;
}

int launch(Request Command, ArrayRef<const char *> Args, StringRef Executable) {
  ErrorOr<std::string> Program =
      sys::findProgramByName(Command.Compile.front());
  if (!Program || !sys::fs::can_execute(*Program)) {
    printError(createStringError("cannot find the program '" +
                                 Command.Compile.front() + "'"));
    return ExitBadInput;
  }
  std::optional<CompileCommand> Compile;
  if (Error Failure = readCommand(Command, Executable, Compile)) {
    errs() << renderFailure(llvm::toString(std::move(Failure)), Command);
    if (Command.Strict)
      return ExitBadInput;
  }
  if (Compile && any_of(Compile->Flags.ClangArgs, [](StringRef Arg) {
        return Arg.split('=').first == OffMacro;
      }))
    Compile.reset();
  std::optional<Trial> Tuning = Trial::fromEnvironment();
  if (!Compile && !Tuning)
    return becomeCompiler(*Program, Command.Compile);

  if (Tuning && Tuning->IsOriginal)
    Compile.reset();
  if (Tuning && !Tuning->ChoicesFile.empty())
    Command.ChoicesFile = Tuning->ChoicesFile;
  // A fault in the tool must not stop a build.
  CrashRecoveryContext::Enable();
  TrialCompilation Record;
  bool OnlyLinks =
      Compile && Compile->Sources.empty() && Compile->HasLinkerInputs;
  int Status = Compile && !OnlyLinks
                   ? Launcher({Command, *Compile, Executable, Tuning,
                               CompilerCache::of(Command.Compile)},
                              *Program)
                         .run(Args, Record)
                   : exitStatusOf(execute(*Program, Command.Compile));
  if (Tuning)
    Tuning->log(Record);
  else if (Status == 0 && mayLinkDeviceCode(*Compile))
    errs() << warnOfSpanningCycles(*Compile);
  return Status;
}

} // namespace unrecurse
