// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Rewrites the sources of a command into copies.

#ifndef UNRECURSE_LIB_LAUNCHER_STAGING_H
#define UNRECURSE_LIB_LAUNCHER_STAGING_H

#include "Compilation.h"
#include "CompilerCache.h"
#include "StagingFolder.h"
#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Session/Session.h"
#include "unrecurse/Tuning/Trial.h"

namespace unrecurse {

/// A command, and what it was started with.
struct Launch {
  const Request &Command;
  const CompileCommand &Compile;
  /// The real path of the running program.
  llvm::StringRef Executable;
  const std::optional<Trial> &Tuning;
  std::optional<CompilerCache> Cache;

  llvm::Expected<Choices>
  choicesFor(const CompileCommand::Source &Source) const;
  /// For a command that compiles originals. Loops that they hold may be stale,
  /// so it builds their recursion.
  void avoidStoredLoops(std::vector<std::string> &Args) const;
};

/// A command on rewritten copies, which last as long as it does.
struct Staged : Compilation {
  std::vector<std::unique_ptr<StagingFolder>> Folders;
  /// Has the digest of the copies.
  TrialCompilation Record;

  std::vector<Unit> Units;
  std::vector<ReportEntry> Cycles;
  std::vector<KernelReport> Kernels;
  std::string Messages;
  /// Why sources are compiled as they are. If the compiler fails too, it tells
  /// the user better.
  std::string Excuses;
  ExitStatus Status = ExitDone;
  /// False after trouble that may pass, such as a lack of memory.
  bool IsRepeatable = true;
};

/// The result follows from the command and what is read through \p Files.
Staged stage(const Launch &Run, const Options &Rewriting,
             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_STAGING_H
