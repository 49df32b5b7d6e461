// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// One run of the tool over some files, from parsing to output.

#ifndef UNRECURSE_DRIVER_DRIVER_H
#define UNRECURSE_DRIVER_DRIVER_H

#include "unrecurse/Output/Destination.h"
#include "unrecurse/Output/ReportPrinter.h"
#include "unrecurse/Support/Options.h"
#include "unrecurse/Support/Process.h"
#include <optional>

namespace unrecurse {

struct Request {
  /// `-` is stdin, and stands alone.
  std::vector<std::string> Files;
  /// As nvcc or clang takes them.
  std::vector<std::string> CompilerArgs;
  /// The files and those flags are for NVRTC.
  bool Nvrtc = false;
  std::vector<std::string> NameExpressions;
  /// Holds compile_commands.json, or is that file.
  std::string BuildDir;
  /// How many files to parse at once; zero for one on each core.
  unsigned Jobs = 0;
  /// In place of files: a compiler and its arguments, for the launcher.
  std::vector<std::string> Compile;
  Options Rewriting;
  /// From `--choices`.
  std::string ChoicesFile;
  Destination Output;
  /// The runtime goes into the output, in place of its include.
  bool SelfContained = false;
  /// Where to list the files that the output depends on.
  std::string FilesRead;
  std::optional<ReportFormat> Report;
  /// The GPU that the report is for.
  std::optional<Gpu> Device;
  bool Undo = false;
  bool Check = false;
  bool Strict = false;

  bool PrintIncludeDir = false;
  std::string CopyRuntimeTo;

  bool isLauncher() const { return !Compile.empty(); }
};

/// \p Executable is the real path of the running program.
ExitStatus run(const Request &Command, llvm::StringRef Executable);

/// For an error that has no place in a source file.
void printError(llvm::Error Failure);

} // namespace unrecurse

#endif // UNRECURSE_DRIVER_DRIVER_H
