// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A run of the compiler on rewritten copies, as if on their originals.

#ifndef UNRECURSE_LIB_LAUNCHER_COMPILATION_H
#define UNRECURSE_LIB_LAUNCHER_COMPILATION_H

#include "unrecurse/Frontend/CompileCommand.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Support/Process.h"
#include <map>
#include <set>

namespace unrecurse {

struct Compilation {
  std::vector<std::string> Args;
  /// By the digest that names their StagingFolder. Empty if the originals are
  /// compiled.
  std::map<std::string, std::vector<FileContents>> Copies;
  /// From the path of each copy to the name of its original.
  std::map<std::string, std::string> Originals;
  std::set<std::string> ChoicesFiles;

  /// Puts the originals' names into what the compiler printed and wrote.
  void restoreNames(const CompileCommand &Compile, RunResult &Result) const;
  /// Adds the choices files, also for the originals' output, which a change of
  /// choices may replace. Prints the error, if there is one.
  bool addDependencies(const CompileCommand &Compile) const;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_COMPILATION_H
