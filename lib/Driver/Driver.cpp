// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Parses and rewrites every file, and writes nothing unless all went well.

#include "unrecurse/Driver/Driver.h"
#include "FilesRead.h"
#include "Inputs.h"
#include "SelfContained.h"
#include "unrecurse/Driver/Diagnostics.h"
#include "unrecurse/Emission/Edits.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Source/Regions.h"
#include "unrecurse/Support/Process.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {

static Findings runWithProgress(Session Settings, ArrayRef<Unit> Units) {
  bool OverwritesLine = errs().is_displayed();
  size_t Done = 0;
  Settings.AfterUnit = [&](const Unit &Input) {
    errs() << formatv(OverwritesLine ? "\r\033[K[{0}/{1}] {2}"
                                     : "[{0}/{1}] {2}\n",
                      ++Done, Units.size(), Input.File);
  };
  Findings Found = Settings.run(Units);
  if (OverwritesLine)
    errs() << "\r\033[K";
  return Found;
}

/// Releases that kept no recursion, and outputs that go elsewhere, have loops
/// that can be neither checked nor undone.
static Error reportLostOriginals(const SourceSet &Sources,
                                 const Request &Command) {
  if (!Command.Undo && !Command.Check &&
      Command.Output.Where != Destination::Kind::InPlace)
    return Error::success();
  bool HasAny = any_of(make_second_range(Sources), [](const SourceFile &File) {
    return !File.Stored.empty();
  });
  for (const auto &[Path, File] : Sources) {
    if (!hasEmittedLoop(File.original()) || mayHaveRegions(File.original()))
      continue;
    std::string Text = "'" + Path +
                       "' has loops with no original beside them, so they "
                       "cannot be checked, regenerated or undone; take the "
                       "recursion from version control";
    if (Command.Undo && !HasAny)
      return createStringError(Text);
    WithColor::remark(errs(), "unrecurse") << Text << '\n';
  }
  return Error::success();
}

/// Where the output takes a file's place, the recursion stays in it.
static Error keepOriginals(SourceSet &Sources, const Request &Command) {
  const auto &[Where, Output] = Command.Output;
  for (auto &[Path, File] : Sources)
    if (Where == Destination::Kind::InPlace ||
        Where == Destination::Kind::Diff || realPath(Output) == Path ||
        (!File.Stored.empty() && !Command.SelfContained))
      if (Error Failure = withRegions(File, regionsFor(File)).moveInto(File))
        return createFileError(Path, std::move(Failure));
  return Error::success();
}

static Expected<ExitStatus> rewriteFiles(const Request &Command,
                                         StringRef Executable) {
  Session Settings = sessionFor(Command);
  Expected<std::vector<Unit>> Units =
      findUnits(Command, Executable, Settings.Rewriting.ProgramFiles);
  if (!Units)
    return Units.takeError();
  FilesRead Read;
  if (!Command.FilesRead.empty())
    Settings.BeforeParsing = [&](clang::Preprocessor &PP) { Read.watch(PP); };
  Findings Found = !Command.BuildDir.empty() && Units->size() > 1
                       ? runWithProgress(Settings, *Units)
                       : Settings.run(*Units);
  errs() << renderFindings(Found, Command);
  ExitStatus Status = statusOf(Found, Command);
  if (Status == ExitBadInput)
    return Status;

  if (Error Failure = reportLostOriginals(Found.Sources, Command))
    return Failure;

  // Before the output, which may replace the originals.
  std::vector<KernelReport> Kernels = Found.kernels();
  if (Command.Device)
    for (const auto &[File, Flags, Tools] : *Units)
      if (Error Failure = measureKernels(Kernels, File, *Command.Device,
                                         Found.Sources, Flags, Tools))
        WithColor::warning(errs(), "unrecurse")
            << "the report has no registers or occupancy for '" << File
            << "', as " << llvm::toString(std::move(Failure)) << '\n';
  if (Error Failure = keepOriginals(Found.Sources, Command))
    return Failure;
  if (Status == ExitDone && Command.SelfContained)
    if (Error Failure = makeSelfContained(Found.Sources, Executable))
      return Failure;
  if (Status == ExitDone && !Command.FilesRead.empty())
    if (Error Failure = Read.save(Command.FilesRead))
      return Failure;
  if (Status == ExitDone)
    if (Error Failure = deliver(Found.Sources, Command.Output, outs()))
      return Failure;
  if (Command.Report)
    printReport(outs(), {Found.cycles(), Kernels, Command.Device},
                *Command.Report);
  return Status;
}

static Error provideRuntime(const Request &Command, StringRef Executable) {
  if (!Command.PrintIncludeDir && Command.CopyRuntimeTo.empty())
    return Error::success();
  Expected<std::string> Folder = findRuntimeDir(Executable);
  if (!Folder)
    return Folder.takeError();
  if (Command.PrintIncludeDir)
    outs() << *Folder << '\n';
  if (Command.CopyRuntimeTo.empty())
    return Error::success();
  return copyRuntime(*Folder, Command.CopyRuntimeTo);
}

static Error flushStdout() {
  outs().flush();
  std::error_code Code = outs().error();
  outs().clear_error();
  if (Code)
    return createStringError("cannot write to stdout: " + Code.message());
  return Error::success();
}

static Expected<ExitStatus> runSteps(const Request &Command,
                                     StringRef Executable) {
  ExitStatus Status = ExitDone;
  if (!Command.Files.empty() || !Command.BuildDir.empty())
    if (Error Failure = rewriteFiles(Command, Executable).moveInto(Status))
      return Failure;
  if (Status == ExitDone)
    if (Error Failure = provideRuntime(Command, Executable))
      return Failure;
  if (Error Failure = flushStdout())
    return Failure;
  return Status;
}

void printError(Error Failure) {
  WithColor::error(errs(), "unrecurse")
      << llvm::toString(std::move(Failure)) << '\n';
}

ExitStatus run(const Request &Command, StringRef Executable) {
  Expected<ExitStatus> Status = runSteps(Command, Executable);
  if (Status)
    return *Status;
  printError(Status.takeError());
  return ExitBadInput;
}

} // namespace unrecurse
