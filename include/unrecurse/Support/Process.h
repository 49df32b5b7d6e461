// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// How the program ends, and the temporary files and child processes that it
/// must not leave behind.

#ifndef UNRECURSE_SUPPORT_PROCESS_H
#define UNRECURSE_SUPPORT_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <memory>
#include <string>

namespace unrecurse {

enum ExitStatus { ExitDone = 0, ExitRecursion = 1, ExitBadInput = 2 };

/// Makes it a plain error, with no backtrace, to run out of memory or threads
/// or to fail to write to a standard stream.
void handleResourceLimits();

/// Runs \p Work, which reads \p File, on a large stack. It fails, in place of
/// ending the program, once llvm::CrashRecoveryContext is enabled.
llvm::Error runRecoverably(llvm::StringRef File,
                           llvm::function_ref<void()> Work);

/// Takes over the signals that ask the program to stop, which LLVM would report
/// as crashes or cut short. \p InstallOthers installs LLVM's handlers.
void handleStopSignals(llvm::function_ref<void()> InstallOthers);

/// While one exists, a signal to stop is passed to the running child and put
/// off. The last one to go ends the program with it.
class SignalGuard {
public:
  SignalGuard();
  SignalGuard(const SignalGuard &) = delete;
  SignalGuard &operator=(const SignalGuard &) = delete;
  ~SignalGuard();

  /// Whether a signal is waiting, so that further work is of no use.
  static bool isStopping();
};

class TemporaryFolder {
public:
  static llvm::Expected<std::unique_ptr<TemporaryFolder>>
  create(llvm::StringRef Prefix);
  ~TemporaryFolder();

  /// An absolute path.
  const std::string &path() const { return Path; }

private:
  TemporaryFolder() = default;

  SignalGuard Guard;
  std::string Path;
};

using Environment = std::map<std::string, std::string>;

struct RunOptions {
  /// A stream that is kept goes to the RunResult, and is not printed.
  bool KeepsStdout = false, KeepsStderr = false;
  bool ReadsStdin = true;
  /// Set in addition to this program's variables.
  Environment Variables;
};

struct RunResult {
  /// Negative if the program did not start or was killed. Problem says which.
  int Status = 0;
  std::string Stdout, Stderr, Problem;
};

RunResult runProgram(llvm::StringRef Program, llvm::ArrayRef<std::string> Args,
                     const RunOptions &How = {});

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_PROCESS_H
