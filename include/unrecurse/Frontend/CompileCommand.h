// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A whole command of a compiler, as a build system gives it.

#ifndef UNRECURSE_FRONTEND_COMPILECOMMAND_H
#define UNRECURSE_FRONTEND_COMPILECOMMAND_H

#include "unrecurse/Frontend/CompilerFlags.h"

namespace unrecurse {

struct CompileCommand {
  /// A path, and where it is written.
  struct Operand {
    std::string Path;
    size_t Argument = 0, Offset = 0;
  };
  struct Source : Operand {
    Language Is = Language::Cuda;
  };
  enum class Action {
    Compile,
    Preprocess,
    /// Compiles, and runs the program.
    Run,
    /// Lists dependencies, commands or options, or cleans up.
    Inform,
  };

  /// As given, unless an options file names a source: then with the contents
  /// of the options files in their place.
  std::vector<std::string> Args;
  CompilerFlags Flags;
  Action Does = Action::Compile;
  std::vector<Source> Sources;
  /// In no dialect of C++, by their names or by `-x`.
  std::vector<std::string> OtherSources;
  /// `-c`, `-ptx` or their like: the output is one source's, and is not linked.
  bool OnlyCompiles = false;
  /// Objects or libraries are named too.
  bool HasLinkerInputs = false;
  /// Those of them that are named by a path.
  std::vector<std::string> LinkerInputs;
  /// From `-include`, as far as they are written in Args.
  std::vector<Operand> ForcedIncludes;
  /// From `-o`, or the files that `-c`, `-ptx` and the like name after the
  /// sources.
  std::vector<std::string> Outputs;
  std::vector<std::string> DependencyFiles;
  /// `--keep` or `-save-temps`.
  bool KeepsIntermediates = false;

  /// The flags with which to parse \p File. \p Host is the tool's `--host`.
  CompilerFlags flagsFor(const Source &File, bool Host) const;
};

/// Whether \p Program is a compiler, or a wrapper such as ccache, by its name.
bool isCompilerOrWrapper(llvm::StringRef Program);

/// \p Args start with the compiler, or with wrappers and then the compiler.
/// Unknown flags are left for the compiler to judge. The paths in Flags are
/// made absolute against \p Directory, if there is one.
llvm::Expected<CompileCommand>
parseCompileCommand(llvm::ArrayRef<std::string> Args,
                    llvm::StringRef Directory = "");

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_COMPILECOMMAND_H
