// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Parses and rewrites every file, and writes nothing unless all went well.

#include "unrecurse/Driver/Driver.h"
#include "Findings.h"
#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Rewriting/UnitRewriter.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {

static Error rewriteFile(StringRef File, const CompilerFlags &Flags,
                         const Toolchain &Tools, const Options &Opts,
                         Findings &Found) {
  std::unique_ptr<UnitRewriter> Rewriter;
  return parseUnit(
      File, Flags, Tools,
      [&](clang::Preprocessor &PP) {
        Rewriter = std::make_unique<UnitRewriter>(PP, Opts);
      },
      [&](const ParsedUnit &Unit) {
        Found.add(Unit, Unit.hasFatalError()
                            ? UnitResult()
                            : Rewriter->run(Unit.Context, Unit.Facts));
      });
}

static Expected<ExitStatus> rewriteFiles(const Request &Command,
                                         StringRef Executable) {
  Expected<CompilerFlags> Flags = parseCompilerFlags(Command.CompilerArgs);
  if (!Flags)
    return Flags.takeError();
  Flags->ReadsHostCode = Command.Rewriting.Host;
  Expected<Toolchain> Tools = findToolchain(*Flags, Command.Files, Executable);
  if (!Tools)
    return Tools.takeError();

  Findings Found(Command);
  // Findings lets a CUDA file decide for the C++ files that come after it.
  std::vector<std::string> Files;
  for (Language Wanted : {Language::Cuda, Language::Cxx})
    for (const std::string &File : Command.Files)
      if (Flags->languageOf(File) == Wanted)
        Files.push_back(File);
  for (const std::string &File : Files)
    if (Error Failure =
            rewriteFile(File, *Flags, *Tools, Command.Rewriting, Found))
      Found.addError(std::move(Failure));

  // Before the output, which may replace the originals.
  if (Command.Device && Found.status() != ExitBadInput)
    for (const std::string &File : Files)
      measureKernels(Found.kernels(), File, *Command.Device, Found.sources(),
                     *Flags, *Tools);
  if (Found.status() == ExitDone)
    if (Error Failure = deliver(Found.sources(), Command.Output, outs()))
      return Failure;
  if (Command.Report && Found.status() != ExitBadInput)
    printReport(outs(), {Found.report(), Found.kernels(), Command.Device},
                *Command.Report);
  return Found.status();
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
  if (!Command.Files.empty())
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
