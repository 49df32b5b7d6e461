// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What is kept of a unit when its AST is gone, and the steps that lead from
/// there to edits.

#ifndef UNRECURSE_LIB_SESSION_SUMMARY_H
#define UNRECURSE_LIB_SESSION_SUMMARY_H

#include "unrecurse/Emission/Edits.h"
#include "unrecurse/IR/Cycle.h"
#include "unrecurse/Session/Session.h"
#include "unrecurse/Support/Linkage.h"

namespace unrecurse {

/// The runtime's words that are macros where it is to be included.
using IncludeMacros = std::map<EditSite, std::set<llvm::StringRef>>;

struct CycleSummary {
  /// If it is to be rewritten, its outcome says so already.
  CycleResult Result;
  PlanRequest Request;
  /// Where its functions are defined: real paths, and offsets in them.
  std::set<std::pair<std::string, unsigned>> Definitions;
  /// An earlier run rewrote it, so there is nothing to say.
  bool IsDone = false;

  /// Null for a cycle of destructors, which has its edits from the start.
  std::unique_ptr<ir::Cycle> IR;
  std::vector<BodySite> Bodies;
  std::vector<EntrySite> Entries;
  ir::LeafLists Leaves;
  /// Where each body or destructor needs the runtime, unless it has it.
  std::vector<std::optional<EditSite>> Includes;

  /// A hash of its edits under a plan that is the same in every unit; zero if
  /// it has none. The second is without the sharing of calls among lanes.
  size_t Gist = 0, UnsharedGist = 0;
  /// The sighting whose edits serve this one, if it IsRepeat.
  const CycleSummary *Chosen = nullptr;

  /// For warnings.
  clang::SourceLocation FirstCall;
  std::vector<clang::SourceLocation> OpenOrders;

  bool isRewritten() const {
    return Result.Outcome == ReportEntry::Status::Rewritten;
  }
};

struct KernelSite {
  KernelRequest Request;
  /// Of its definition.
  std::string Name;
  clang::SourceLocation Loc;
  /// Where a bound goes, or else why none can.
  std::optional<EditSite> Head, Include;
  llvm::StringRef Obstacle;
};

struct UnitSummary {
  const Unit *Input = nullptr;
  /// It gets its cycles last.
  UnitResult Result;
  /// Parallel to those of Result.Facts.
  std::vector<CycleSummary> Cycles;
  std::vector<KernelSite> Kernels;
  /// The end of the main file, unless it has its ending or can have none.
  std::optional<EditSite> End;
  bool EndsLine = false;
  IncludeMacros Includes;
  Linkage Links;
  /// As UnitChoices::review gives them.
  std::map<std::string, std::string> ChoiceNotes;
};

// In the order in which a Session calls them.

/// \p Veto may refuse a cycle, and then returns true.
UnitSummary summarize(const Unit &Input, const ParsedUnit &Parsed,
                      BuildFacts Build, const Options &Opts,
                      const Choices &Chosen,
                      llvm::function_ref<bool(CycleResult &)> Veto);

/// Copies what the locations of \p Unit refer to, and points them at the copy.
void saveLocations(UnitSummary &Unit, clang::SourceManager &From,
                   clang::SourceManager &To);

/// Chooses one sighting of each cycle to write its text, and gives the others
/// the same key. A cycle that no one text can serve is refused.
void linkCycles(llvm::MutableArrayRef<UnitSummary> Units);

/// Plans the project, and gives each unit's result its cycles and their edits.
void rewriteProject(llvm::MutableArrayRef<UnitSummary> Units,
                    const Session &Settings);

/// The cycles that no unit sees whole, and that therefore stay recursive.
UnitResult findSpanningCycles(llvm::ArrayRef<UnitSummary> Units,
                              const SourceSet &Sources, const Options &Opts);

/// The kernels that reach a cycle. \p File is the unit's main file.
std::vector<KernelReport> describeKernels(const UnitResult &Unit,
                                          llvm::StringRef File);
/// A remark for each line that sets `cudaLimitStackSize`.
std::vector<Message> adviseOnStackLimits(const UnitResult &Unit);

/// For CycleResult::Edges.
Message describeCall(clang::SourceLocation Loc, llvm::StringRef Caller,
                     llvm::StringRef Callee, bool IsIndirect);
/// Fills in the positions of \p Cycle from its locations.
void setPositions(CycleResult &Cycle, const clang::SourceManager &SM);
/// Fills in Findings::Stale and CycleResult::HasStoredLoop.
void reviewStoredLoops(Findings &Found);

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_SUMMARY_H
