// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What --tune and the launchers that run under it tell each other.

#ifndef UNRECURSE_TUNING_TRIAL_H
#define UNRECURSE_TUNING_TRIAL_H

#include "unrecurse/Settings/Choices.h"
#include <chrono>

namespace unrecurse {

/// The words of each cycle's entry in the choices file; empty for no entry.
using SettingsByCycle = std::map<FunctionName, std::string>;

/// A cycle that is rewritten or skipped.
struct TrialCycle {
  FunctionName Name;
  /// As in "a.cu:3: fib".
  std::string Label;
  /// Of its entry.
  std::string Settings;
  /// Absolute paths. The second is empty if the source has no choices file.
  std::string Source, ChoicesFile;
  bool IsSkipped = false, HasStack = false;
};

/// One run of the launcher.
struct TrialCompilation {
  /// Of the text that was compiled; empty if that is the original.
  std::string Digest;
  std::vector<TrialCycle> Cycles;
  /// The absolute paths of the files that have those cycles compiled in.
  std::vector<std::string> Outputs;
  /// The compiler did not take the rewrite.
  bool IsRejected = false;
  std::chrono::steady_clock::time_point End;

  void addCycles(llvm::ArrayRef<ReportEntry> Entries, llvm::StringRef Source,
                 llvm::StringRef ChoicesFile);
  /// For when all cycles are added.
  void addOutputs(llvm::ArrayRef<std::string> Files);
};

struct Trial {
  /// Holds the settings and the log.
  std::string Folder;
  /// Takes the place of the launchers' own, unless it is empty.
  std::string ChoicesFile;
  /// The sources are compiled as they are.
  bool IsOriginal = false;
  /// These take the place of the entries in the choices files.
  SettingsByCycle Settings;

  /// The file at \p Path, which need not exist yet, with those settings.
  llvm::Expected<Choices> readChoices(llvm::StringRef Path) const;

  llvm::Error putInEnvironment() const;
  static std::optional<Trial> fromEnvironment();

  /// Notes the time too. Several processes may log at once.
  void log(const TrialCompilation &Record) const;
  /// Empties the log.
  std::vector<TrialCompilation> takeLog() const;
};

} // namespace unrecurse

#endif // UNRECURSE_TUNING_TRIAL_H
