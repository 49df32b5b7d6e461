// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Times the user's benchmark as it is and under each candidate, and saves the
/// best.

#ifndef UNRECURSE_TUNING_TUNER_H
#define UNRECURSE_TUNING_TUNER_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace unrecurse {

struct TuningRequest {
  /// Builds through the launcher, and runs.
  std::vector<std::string> Command;
  /// Timed runs for each trial.
  unsigned Runs = 3;
  /// Bytes for each thread, to try shared stacks with.
  std::vector<unsigned> SharedBudgets = {32, 64, 128, 256};
  /// Its first group matches the times that the benchmark prints. If it is
  /// empty, the command is timed.
  std::string TimePattern;
  /// What is not compared in the output.
  std::vector<std::string> IgnoredPatterns;
  /// To read and to save in. If it is empty, each source has the nearest.
  std::string ChoicesFile;
};

/// Shows progress on stderr, prints the result to stdout, and saves the
/// choices.
llvm::Error tune(const TuningRequest &Request);

} // namespace unrecurse

#endif // UNRECURSE_TUNING_TUNER_H
