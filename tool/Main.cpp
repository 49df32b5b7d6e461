// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The unrecurse program.

#include "CommandLine.h"
#include "unrecurse/Launcher/Launcher.h"
#include "unrecurse/Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace unrecurse;

int main(int Argc, const char **Argv) {
  std::optional<llvm::InitLLVM> Init;
  handleStopSignals([&] { Init.emplace(Argc, Argv); });
  handleResourceLimits();
  llvm::setBugReportMsg("unrecurse crashed. Please report it to the project, "
                        "with the input and this backtrace.\n");
  std::optional<Invocation> Wanted = parseCommandLine({Argv, Argv + Argc});
  if (!Wanted)
    return ExitBadInput;

  if (const auto *Tuning = std::get_if<TuningRequest>(&*Wanted)) {
    llvm::Error Failure = tune(*Tuning);
    if (!Failure)
      return ExitDone;
    printError(std::move(Failure));
    return ExitBadInput;
  }

  static int AddressInProgram;
  std::string Executable =
      llvm::sys::fs::getMainExecutable(Argv[0], &AddressInProgram);
  const Request &Command = std::get<Request>(*Wanted);
  return Command.isLauncher() ? launch(Command, {Argv, Argv + Argc}, Executable)
                              : run(Command, Executable);
}
