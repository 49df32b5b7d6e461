// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks the settings for each cycle.

#ifndef UNRECURSE_LIB_TUNING_SEARCH_H
#define UNRECURSE_LIB_TUNING_SEARCH_H

#include "Runner.h"

namespace unrecurse {

/// The trials of one cycle, in which the others stay the same.
struct Round {
  /// As the first trial saw it.
  TrialCycle Cycle;
  /// By candidate. The first, which is empty, is the default.
  std::vector<std::pair<std::string, Timing *>> Rows;
  /// Why `skip` and the stacks were not open to choice.
  std::string Remark;
};

/// It points into the Runner.
struct SearchResult {
  Attempt Current;
  Timing *Original = nullptr, *Best = nullptr;
  std::vector<Round> Rounds;
  SettingsByCycle Settings;
};

llvm::Expected<SearchResult> search(Runner &Trials,
                                    llvm::ArrayRef<unsigned> SharedBudgets);

} // namespace unrecurse

#endif // UNRECURSE_LIB_TUNING_SEARCH_H
