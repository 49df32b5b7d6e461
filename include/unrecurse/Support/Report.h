// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What became of a cycle, as `--report` shows it.

#ifndef UNRECURSE_SUPPORT_REPORT_H
#define UNRECURSE_SUPPORT_REPORT_H

#include "unrecurse/Support/Options.h"
#include <string>
#include <vector>

namespace unrecurse {

struct VariableReport {
  std::string Name;
  /// "invariant", "temporary", "recomputed", "saved", "pinned" or "flexible".
  std::string Home;
};

struct CycleReport {
  std::vector<VariableReport> Variables;
  unsigned Calls = 0;
  unsigned TailCalls = 0;
  /// Bytes for each suspended call, on the stack of words and the pinned one.
  unsigned FrameBytes = 0;
  unsigned PinnedFrameBytes = 0;
  /// Absent when all calls are tail calls.
  std::optional<StackKind> Stack;
  std::string StackReason;
  std::optional<unsigned> MaxDepth;
  /// The most frames that it can need, where the source shows that.
  std::optional<unsigned> ProvenDepth;
  /// The passes that changed it, as `--disable-pass` names them.
  std::vector<std::string> Optimizations;
  unsigned SharedBytesPerBlock = 0;
  /// A kernel pays once for the shared memory of cycles with equal ids.
  unsigned SharedAreaId = 0;
  unsigned LocalBytesPerThread = 0;
  /// What a launch adds to the stack limit for it.
  unsigned LentBytesPerThread = 0;
  /// Zero for an arena that no stack can overflow into.
  unsigned ArenaBytes = 0, LargeArenaBytes = 0;
  bool OnDevice = true, OnHost = false;
};

struct Position {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
};

/// How the choices file names a function, and with it its overloads.
struct FunctionName {
  /// The real path of the file that defines it.
  std::string File;
  /// Qualified.
  std::string Function;

  auto operator<=>(const FunctionName &) const = default;
};

/// A cycle's entry in the choices file.
struct ChoiceReport {
  /// The first of its functions that has an entry, or else the first of all.
  FunctionName Name;
  /// Empty if there is no entry.
  std::string Settings;
  Position Where;
};

struct ReportEntry {
  enum class Status { Rewritten, Refused, Skipped };
  Status Outcome = Status::Refused;
  std::vector<std::string> Functions;
  Position Where;
  ChoiceReport Chosen;

  /// If refused.
  Position ReasonWhere;
  std::string Reason;
  std::string Remedy;

  /// If rewritten.
  CycleReport Plan;
};

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_REPORT_H
