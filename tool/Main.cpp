// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The unrecurse program.

#include "CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace unrecurse;

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  llvm::setBugReportMsg("unrecurse crashed. Please report it to the project, "
                        "with the input and this backtrace.\n");
  std::optional<Request> Command = parseCommandLine({Argv, Argv + Argc});
  if (!Command)
    return ExitBadInput;
  static int AddressInProgram;
  return run(*Command,
             llvm::sys::fs::getMainExecutable(Argv[0], &AddressInProgram));
}
