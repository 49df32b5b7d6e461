// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Parses and rewrites every file, and writes nothing unless all went well.

#include "unrecurse/Driver/Driver.h"
#include "Inputs.h"
#include "Project.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {

static Expected<ExitStatus> rewriteFiles(const Request &Command,
                                         StringRef Executable) {
  Expected<std::vector<Unit>> Units = findUnits(Command, Executable);
  if (!Units)
    return Units.takeError();
  ProjectFindings Found = examineProject(*Units, Command);

  // Before the output, which may replace the originals.
  if (Command.Device && Found.Status != ExitBadInput)
    for (const Unit &Input : *Units) {
      SignalGuard ForScratchFiles;
      measureKernels(Found.Kernels, Input.File, *Command.Device, Found.Sources,
                     Input.Flags, Input.Tools);
    }
  if (Found.Status == ExitDone)
    if (Error Failure = deliver(Found.Sources, Command.Output, outs()))
      return Failure;
  if (Command.Report && Found.Status != ExitBadInput)
    printReport(outs(), {Found.Cycles, Found.Kernels, Command.Device},
                *Command.Report);
  return Found.Status;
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
