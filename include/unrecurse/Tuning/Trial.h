// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What --tune and the launchers that run under it tell each other.

#ifndef UNRECURSE_TUNING_TRIAL_H
#define UNRECURSE_TUNING_TRIAL_H

#include "unrecurse/Output/ReportPrinter.h"
#include "unrecurse/Support/Options.h"
#include <chrono>

namespace unrecurse {

struct TrialCycle {
  /// As in "a.cu:3: fib".
  std::string Name;
  /// The kind of stack that it got.
  std::string Stack;
};

/// One run of the launcher.
struct TrialCompilation {
  /// Of the text that was compiled; empty if that has no stacks.
  std::string Digest;
  std::vector<TrialCycle> Cycles;
  /// The absolute paths of the files that have those cycles compiled in.
  std::vector<std::string> Outputs;
  /// The compiler did not take the rewrite.
  bool IsRejected = false;
  std::chrono::steady_clock::time_point End;

  void describe(llvm::StringRef TextDigest, llvm::ArrayRef<ReportEntry> Entries,
                llvm::ArrayRef<std::string> Files);
};

struct Trial {
  StackKind Stack = StackKind::Auto;
  std::optional<unsigned> SharedBytes;
  std::string LogFile;

  /// As a directive says it.
  std::string settings() const;
  void applyTo(CycleOptions &Defaults) const;

  void putInEnvironment() const;
  static std::optional<Trial> fromEnvironment();

  /// Notes the time too. Several processes may log at once.
  void log(const TrialCompilation &Record) const;
  /// Empties the log.
  std::vector<TrialCompilation> takeLog() const;
};

} // namespace unrecurse

#endif // UNRECURSE_TUNING_TRIAL_H
