// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Rewrites a command's sources, compiles the copies, and falls back step by
/// step if that fails. A source that the compiler shows to have no recursion is
/// not parsed.

#include "unrecurse/Launcher/Launcher.h"
#include "Copies.h"
#include "DependencyFile.h"
#include "DeviceCalls.h"
#include "Forecast.h"
#include "LineMarkers.h"
#include "ReadCommand.h"
#include "SelfCalls.h"
#include "StagingFolder.h"
#include "unrecurse/Driver/Diagnostics.h"
#include "unrecurse/Emission/Edits.h"
#include "unrecurse/Frontend/CompileCommand.h"
#include "unrecurse/Tuning/Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;

namespace unrecurse {
namespace {

using Action = CompileCommand::Action;

/// A command on rewritten copies, which last as long as it does.
struct Staged {
  std::vector<std::string> Args;
  std::vector<std::unique_ptr<StagingFolder>> Folders;
  /// From the path of each copy to the name of its original.
  std::map<std::string, std::string> Originals;
  /// Has the digest of the copies.
  TrialCompilation Record;

  std::vector<Unit> Units;
  std::set<std::string> ChoicesFiles;
  std::vector<ReportEntry> Cycles;
  std::vector<KernelReport> Kernels;
  std::string Messages;
  /// Why sources are compiled as they are. If the compiler fails too, it tells
  /// the user better.
  std::string Excuses;
  ExitStatus Status = ExitDone;
};

class Launcher {
public:
  Launcher(const Request &Command, CompileCommand Compile, std::string Program,
           StringRef Executable, const std::optional<Trial> &Tuning)
      : Command(Command), Compile(std::move(Compile)),
        Program(std::move(Program)), Executable(Executable), Tuning(Tuning) {}

  int run(TrialCompilation &Record) const;

private:
  Staged stage(const Options &Rewriting) const;
  void stageSource(const CompileCommand::Source &Source,
                   const Options &Rewriting, Staged &Result) const;
  Error writeCopies(const CompileCommand::Source &Source, const Copies &Plan,
                    Staged &Result) const;
  Expected<Choices> choicesFor(const CompileCommand::Source &Source) const;
  bool isKnownToRecurse(const CompileCommand::Source &Source) const;
  bool asksCompilerFirst() const;
  RunResult compile(const Staged &Rewritten) const;
  bool addDependencies(const Staged &Rewritten) const;
  bool checkOutputs(const Staged &Rewritten) const;
  void tell(const Staged &Rewritten, const RunResult &Result) const;

  const Request &Command;
  CompileCommand Compile;
  std::string Program;
  StringRef Executable;
  const std::optional<Trial> &Tuning;
};

} // namespace

static raw_ostream &warning() {
  return WithColor::warning(errs(), "unrecurse");
}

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

/// Two files that have the same name and text are still two modules to nvcc,
/// which tells them apart by their paths.
static std::string digestOf(StringRef Source, ArrayRef<FileContents> Files) {
  BLAKE3 Hash;
  Hash.update(realPath(Source));
  for (const FileContents &File : Files)
    Hash.update(File.Path + '\0' + File.Text + '\0');
  return toHex(Hash.final<12>(), /*LowerCase=*/true);
}

static void replaceOperand(std::vector<std::string> &Args,
                           const CompileCommand::Operand &Old, StringRef New) {
  Args[Old.Argument].replace(Old.Offset, Old.Path.size(), New);
}

Error Launcher::writeCopies(const CompileCommand::Source &Source,
                            const Copies &Plan, Staged &Result) const {
  Expected<Copies::Layout> Layout = Plan.layOut("");
  if (!Layout)
    return Layout.takeError();
  std::string Digest = digestOf(Source.Path, Layout->Files);
  std::unique_ptr<StagingFolder> Folder;
  if (Error Failure = StagingFolder::open(Digest).moveInto(Folder))
    return Failure;
  if (Layout = Plan.layOut(Folder->path()); !Layout)
    return Layout.takeError();
  if (Error Failure = writeFiles(Layout->Files, MissingFolders::Create))
    return Failure;

  replaceOperand(Result.Args, Source, Layout->MainFile);
  // From the right, as one argument may list several.
  for (const CompileCommand::Operand &Include : reverse(Compile.ForcedIncludes))
    if (auto Copy = Layout->ForcedIncludes.find(Include.Path);
        Copy != Layout->ForcedIncludes.end())
      replaceOperand(Result.Args, Include, Copy->second);
  for (const auto &[File, Original] : zip(Layout->Files, Layout->Originals))
    Result.Originals[File.Path] = Original;
  if (Compile.KeepsIntermediates)
    Folder->keep();
  Result.Folders.push_back(std::move(Folder));
  Result.Record.Digest += Digest;
  return Error::success();
}

/// Without `-rdc`, a source's device code is a module of its own, with its own
/// copies of the headers. The host's inline functions are merged when linked.
static bool standsAlone(const CompilerFlags &Flags, const Options &Rewriting) {
  return !Flags.RelocatableDeviceCode && !Rewriting.Host &&
         none_of(Flags.ClangArgs,
                 [](StringRef Arg) { return Arg.contains(OnHostMacro); });
}

Expected<Choices>
Launcher::choicesFor(const CompileCommand::Source &Source) const {
  std::string Path = Choices::locate(Source.Path, Command.ChoicesFile);
  return Tuning ? Tuning->readChoices(Path) : Choices::read(Path);
}

void Launcher::stageSource(const CompileCommand::Source &Source,
                           const Options &Rewriting, Staged &Result) const {
  Unit Input = {Source.Path, Compile.flagsFor(Source, Rewriting.Host)};
  Session Settings = sessionFor(Command);
  Settings.Rewriting = Rewriting;
  if (standsAlone(Input.Flags, Rewriting)) {
    Settings.Rewriting.WholeProgram = true;
    Settings.Rewriting.ProgramFiles = {Source.Path};
  }
  Settings.ReadChoices = [&](StringRef) { return choicesFor(Source); };
  const IncludeRecorder *Recorder = nullptr;
  IncludeGraph Graph;
  Settings.BeforeParsing = [&](clang::Preprocessor &PP) {
    auto Owned = std::make_unique<IncludeRecorder>();
    Recorder = Owned.get();
    PP.addPPCallbacks(std::move(Owned));
  };
  Settings.AfterParsing = [&](const ParsedUnit &Parsed) {
    Graph = Recorder->graph(Parsed, Input.Flags);
  };
  Findings Found;
  if (Error Failure = findToolchain(Input.Flags, Input.File, Executable)
                          .moveInto(Input.Tools))
    Found.Units.emplace_back().fail(std::move(Failure));
  else
    Found = Settings.run(Input);

  UnitResult &Own = Found.Units.front();
  if (!Own.IsUnfit && any_of(make_second_range(Found.Sources),
                             std::mem_fn(&SourceFile::isChanged))) {
    // Several sources would each need their own copy.
    std::vector<std::string> Forced;
    if (Compile.Sources.size() == 1)
      for (const CompileCommand::Operand &Include : Compile.ForcedIncludes)
        Forced.push_back(Include.Path);
    Expected<Copies> Plan = Copies::plan(std::move(Graph), Found.Sources,
                                         Forced, Input.Tools.RuntimeDir);
    if (Error Failure =
            Plan ? writeCopies(Source, *Plan, Result) : Plan.takeError())
      Own.fail(std::move(Failure));
  }

  if (sys::fs::is_regular_file(Own.ChoicesFile))
    Result.ChoicesFiles.insert(Own.ChoicesFile);
  Result.Units.push_back(Input);
  Result.Record.addCycles(Found.cycles(), Source.Path, Own.ChoicesFile);
  append_range(Result.Cycles, Found.cycles());
  append_range(Result.Kernels, Found.kernels());
  Result.Status = std::max(Result.Status, statusOf(Found, Command));
  (Own.IsUnfit ? Result.Excuses : Result.Messages) +=
      renderFindings(Found, Command);
  if (Own.IsUnfit && !Command.Strict)
    Result.Excuses += "unrecurse: warning: '" + Source.Path +
                      "' is compiled as it is, with any recursion in it\n";
}

Staged Launcher::stage(const Options &Rewriting) const {
  Staged Result{Compile.Args};
  for (const CompileCommand::Source &Source : Compile.Sources)
    stageSource(Source, Rewriting, Result);
  Result.Record.addOutputs(Compile.Outputs);
  return Result;
}

static std::string withOriginalNames(std::string Text, const Staged &Rewritten,
                                     StringRef Special) {
  // From the back, so that no path is taken for one that it starts with.
  for (const auto &[Copy, Original] : reverse(Rewritten.Originals)) {
    SmallVector<StringRef> Pieces;
    StringRef(Text).split(Pieces, escaped(Copy, Special));
    Text = join(Pieces, escaped(Original, Special));
  }
  return Text;
}

/// Prints the error, if there is one. The file need not exist.
static bool editFile(const std::string &Path,
                     function_ref<std::string(StringRef)> Edit) {
  if (!sys::fs::is_regular_file(Path))
    return true;
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return true;
  Error Failure = writeFiles(FileContents{Path, Edit((*Text)->getBuffer())},
                             MissingFolders::Fail);
  if (!Failure)
    return true;
  printError(std::move(Failure));
  return false;
}

/// Also for the originals' output, which a change of choices may replace.
bool Launcher::addDependencies(const Staged &Rewritten) const {
  for (const std::string &File : Rewritten.ChoicesFiles)
    for (const std::string &Path : Compile.DependencyFiles)
      if (!editFile(Path, [&](StringRef Rules) {
            return withDependency(Rules, File);
          }))
        return false;
  return true;
}

RunResult Launcher::compile(const Staged &Rewritten) const {
  bool Preprocesses = Compile.Does == Action::Preprocess;
  RunResult Result = execute(Program, Rewritten.Args,
                             {.KeepsStdout = Preprocesses,
                              .KeepsStderr = Compile.Does != Action::Run});
  Result.Stdout = withOriginalNames(Result.Stdout, Rewritten, SpecialInLiteral);
  Result.Stderr = withOriginalNames(Result.Stderr, Rewritten, /*Special=*/"");

  auto Mend = [&](const std::string &Path, StringRef Special) {
    if (!editFile(Path, [&](StringRef Text) {
          return withOriginalNames(Text.str(), Rewritten, Special);
        }))
      Result.Status = -1;
  };
  bool IsNvcc = Compile.Flags.Dialect == CompilerKind::Nvcc;
  for (const std::string &Path : Compile.DependencyFiles)
    Mend(Path, IsNvcc ? " " : " #$");
  if (Preprocesses)
    for (const std::string &Path : Compile.Outputs)
      Mend(Path, SpecialInLiteral);
  return Result;
}

void Launcher::tell(const Staged &Rewritten, const RunResult &Result) const {
  errs() << Rewritten.Messages;
  if (Result.Status == 0)
    errs() << Rewritten.Excuses << warnOfLosses(Rewritten.Kernels);
  // Stdout is the compiler's.
  if (Command.Report)
    printReport(errs(),
                {Rewritten.Cycles, Rewritten.Kernels, std::nullopt,
                 /*IsPartial=*/Rewritten.Status == ExitBadInput},
                *Command.Report);
  errs() << Result.Stderr;
  outs() << Result.Stdout;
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
         (Chosen && any_of(Chosen->entries(), [&](const auto &Entry) {
            return Entry.first.File == Path;
          }));
}

/// Most sources have no recursion, and their object shows that for much less
/// than a parse costs. The others are then compiled twice.
bool Launcher::asksCompilerFirst() const {
  // These are about the source, even what the compiler drops of it.
  if (Command.Strict || Command.Report || Command.Rewriting.Host)
    return false;
  return Compile.Does == Action::Compile && !Compile.Outputs.empty() &&
         all_of(Compile.Outputs,
                [](StringRef Path) {
                  return !sys::fs::exists(Path) ||
                         sys::fs::is_regular_file(Path);
                }) &&
         none_of(Compile.Sources, [&](const CompileCommand::Source &Source) {
           return isKnownToRecurse(Source);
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
    for (const auto &Cycle : readDeviceCalls(Output).Cycles) {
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

int Launcher::run(TrialCompilation &Record) const {
  // The tuner shows no warnings, and would time the original in their place.
  if (Tuning)
    for (const CompileCommand::Source &Source : Compile.Sources)
      if (Error Failure = choicesFor(Source).takeError()) {
        printError(std::move(Failure));
        return ExitBadInput;
      }

  Forecast Outlook(Compile);
  std::optional<RunResult> OfOriginal;
  auto CompileOriginal = [&] {
    return OfOriginal ? *OfOriginal : execute(Program, Command.Compile);
  };
  if (asksCompilerFirst()) {
    OfOriginal = execute(Program, Command.Compile,
                         {.KeepsStdout = true, .KeepsStderr = true});
    auto MayRecurse = [](StringRef Output) {
      DeviceCalls Calls = readDeviceCalls(Output);
      return !Calls.AreAllKnown || !Calls.Cycles.empty();
    };
    if (OfOriginal->Status < 0 ||
        (OfOriginal->Status == 0 && none_of(Compile.Outputs, MayRecurse))) {
      tell({}, *OfOriginal);
      return exitStatusOf(*OfOriginal);
    }
    if (OfOriginal->Status == 0)
      Outlook.readOriginals();
  }

  Options Rewriting = Command.Rewriting;
  for (const CompileCommand::Source &Source : Compile.Sources)
    Rewriting.ProgramFiles.push_back(Source.Path);
  for (;;) {
    Staged Rewritten = stage(Rewriting);
    if (Command.Strict && Rewritten.Status != ExitDone) {
      tell(Rewritten, {});
      return Rewritten.Status;
    }
    RunResult Result =
        Rewritten.Folders.empty() ? CompileOriginal() : compile(Rewritten);
    // The copies' output has taken the place of the original's.
    OfOriginal.reset();

    if (lacksSharedMemory(Rewritten, Result) && !Rewriting.NoSharedMemory) {
      Rewriting.NoSharedMemory = true;
      if (Rewriting.Defaults.Stack == StackKind::Shared) {
        warning() << "there is too little shared memory for --stack=shared, so "
                     "other stacks are used\n";
        Rewriting.Defaults.Stack = StackKind::Auto;
      }
      continue;
    }
    Record = Rewritten.Record;
    // Under --run, the status may be the program's.
    if (Result.Status > 0 && !Rewritten.Folders.empty() && !Command.Strict &&
        Compile.Does != Action::Run) {
      int Status = exitStatusOf(execute(Program, Command.Compile));
      if (Status == 0)
        warning() << "the sources were compiled as they are, with their "
                     "recursion, because the compiler rejects the rewrite:\n  "
                  << join(split(StringRef(Result.Stderr).rtrim(), '\n'), "\n  ")
                  << '\n';
      Record.IsRejected = true;
      return Status == 0 && !addDependencies(Rewritten) ? ExitBadInput : Status;
    }

    if (Result.Status == 0 && !Rewritten.Folders.empty() && !Tuning)
      Outlook.judgeKernels(Rewritten.Kernels, Rewritten.Units);
    tell(Rewritten, Result);
    if (Result.Status == 0 && !addDependencies(Rewritten))
      return ExitBadInput;
    if (Command.Strict && Result.Status == 0 && !checkOutputs(Rewritten))
      return ExitRecursion;
    return exitStatusOf(Result);
  }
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

int launch(Request Command, StringRef Executable) {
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
  int Status = Compile ? Launcher(Command, std::move(*Compile), *Program,
                                  Executable, Tuning)
                             .run(Record)
                       : exitStatusOf(execute(*Program, Command.Compile));
  if (Tuning)
    Tuning->log(Record);
  return Status;
}

} // namespace unrecurse
