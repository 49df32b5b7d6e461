// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What a Session gives back.

#ifndef UNRECURSE_SESSION_FINDINGS_H
#define UNRECURSE_SESSION_FINDINGS_H

#include "unrecurse/Support/KernelReport.h"
#include "unrecurse/Support/Report.h"
#include "unrecurse/Support/SourceSet.h"
#include "unrecurse/Target/Surroundings.h"
#include "clang/Basic/SourceManager.h"

namespace unrecurse {

struct Message {
  /// In the Sources of its unit.
  clang::SourceLocation Loc;
  std::string Text;
};

/// A cycle as one unit sees it.
struct CycleResult : ReportEntry {
  /// Its place among the cycles of UnitResult::Facts.
  unsigned Index = 0;
  /// Another unit sees it too, and has the result to show and the Edits.
  bool IsRepeat = false;
  /// Its files hold a loop for it already, which may be stale.
  bool HasStoredLoop = false;
  clang::SourceLocation Loc, ReasonLoc;
  /// One for each call of the cycle, as in "'f' calls 'g' here".
  std::vector<Message> Edges;

  /// If rewritten. Each cycle brings the include that it needs, so several may
  /// hold equal edits, to be applied once.
  std::vector<FileEdit> Edits;
  /// To this unit's kernels that reach it, and to their launches.
  std::vector<FileEdit> CallerEdits;

  /// Without a location, \p Why is about the cycle as a whole.
  void refuse(Message Why, std::string WhatToDo);
};

/// An error of Clang's. In a unit that is fit, it may hide a call.
struct ParseProblem {
  Message Error;
  llvm::SmallVector<Message, 0> Notes;
  bool StoppedParse = false;
};

struct UnitResult {
  /// Holds as much of the unit's text as its messages refer to.
  std::unique_ptr<clang::SourceManagerForFile> Sources =
      std::make_unique<clang::SourceManagerForFile>("<none>", "");
  /// The input is bad, as the next three say, and must not be changed.
  bool IsUnfit = false;
  /// What is wrong with it as a whole.
  std::string Failure;
  std::vector<ParseProblem> ParseProblems;
  /// A wrong directive, or a cycle that Clang could not parse.
  std::vector<Message> Errors;
  std::vector<Message> Warnings, Remarks;
  /// The choices file that it follows; empty if none.
  std::string ChoicesFile;

  std::vector<CycleResult> Cycles;
  Surroundings Facts;
  /// Those that reach a cycle.
  std::vector<KernelReport> Kernels;
  /// Under Options::PrintIR.
  std::string IR;

  void fail(llvm::Error Why);
};

/// Generated code in a file that this run would not write there.
struct StaleCode {
  /// A real path, and a place in the text on disk.
  std::string File;
  size_t Offset = 0;
  unsigned Line = 0;
  std::string Text;
  /// The run has nothing to put in its place.
  bool IsDropped = false;
};

struct Findings {
  /// One for each unit, and then one for the cycles that none sees whole.
  std::vector<UnitResult> Units;
  /// The user's files that were read, with all edits.
  SourceSet Sources;
  /// A message, with its place, for each entry of a choices file that is stale.
  std::vector<std::string> UnusedChoices;
  std::vector<StaleCode> Stale;

  /// Each cycle once. Units that are unfit count for nothing in these.
  std::vector<ReportEntry> cycles() const;
  std::vector<KernelReport> kernels() const;
};

/// As the unit names the file; empty if \p File is none.
llvm::StringRef nameOf(const clang::SourceManager &SM, clang::FileID File);
/// The same in every unit that reads the file; empty if there is none.
std::string placeOf(const clang::SourceManager &SM, clang::SourceLocation Loc);

} // namespace unrecurse

#endif // UNRECURSE_SESSION_FINDINGS_H
