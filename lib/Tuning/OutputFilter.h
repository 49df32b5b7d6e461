// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Separates the results in a benchmark's output from its timings.

#ifndef UNRECURSE_LIB_TUNING_OUTPUTFILTER_H
#define UNRECURSE_LIB_TUNING_OUTPUTFILTER_H

#include "unrecurse/Tuning/Tuner.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Regex.h"
#include <optional>
#include <set>

namespace unrecurse {

class OutputFilter {
public:
  static llvm::Expected<OutputFilter> create(const TuningRequest &Request);

  /// The sum of the times that \p Output gives; nothing if there are none.
  std::optional<double> timeIn(llvm::StringRef Output) const;

  /// Takes the outputs of runs of one program as what is right. Words that
  /// differ among them are not compared, and a note says so.
  llvm::Error setReference(llvm::ArrayRef<std::string> Outputs);

  /// How \p Output departs from the reference; empty if it does not.
  std::string differenceIn(llvm::StringRef Output) const;

private:
  using Words = std::vector<std::string>;
  std::vector<Words> resultsIn(llvm::StringRef Output) const;

  std::optional<llvm::Regex> Time;
  std::vector<llvm::Regex> Ignored;
  std::vector<Words> Reference;
  /// By line and word.
  std::set<std::pair<size_t, size_t>> Varying;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_TUNING_OUTPUTFILTER_H
