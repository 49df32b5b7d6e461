// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the user asks for, on the command line or in a comment directive.

#ifndef UNRECURSE_SUPPORT_OPTIONS_H
#define UNRECURSE_SUPPORT_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/GlobPattern.h"
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace unrecurse {

enum class StackKind { Auto, Local, Shared, Global, Warp, Block, Pool };

llvm::StringRef toString(StackKind Kind);
std::optional<StackKind> parseStackKind(llvm::StringRef Name);
/// In the order of the enumerators.
llvm::ArrayRef<llvm::StringRef> stackKindNames();

/// The passes that only gain speed.
enum class Pass {
  Invariants,
  TailCalls,
  Counters,
  Accumulator,
  PendingCalls,
  BaseCases,
  LastCalls,
  Recompute,
  MergeResumes,
  Pack,
  DepthBound,
  WorkSharing,
  NativeEntry,
  Leaves,
  Families,
  FirstCalls,
  LastLevel,
};

llvm::StringRef nameOf(Pass Named);
std::optional<Pass> parsePass(llvm::StringRef Name);
/// In the order of the enumerators.
llvm::ArrayRef<llvm::StringRef> passNames();

/// Settings for one cycle. A directive overrides the command line's.
struct CycleOptions {
  StackKind Stack = StackKind::Auto;
  std::optional<unsigned> MaxDepth;
  std::optional<unsigned> BlockSize;
  /// Shared memory for each thread, in place of the planner's budget.
  std::optional<unsigned> SharedBytes;
  /// The levels of calls that are inlined copies of the body.
  unsigned CopiedLevels = 0;
  /// The size of a call, in terms of its parameters.
  std::string SmallestFirst;
  /// Floating-point sums and products may be regrouped.
  bool ReorderFloats = false;
  bool Skip = false;

  bool operator==(const CycleOptions &) const = default;
};

struct Options {
  CycleOptions Defaults;
  /// Files to leave alone.
  std::vector<llvm::GlobPattern> Exclude;
  /// The output cannot hold a header.
  bool MainFileOnly = false;
  /// Rewrite host code as well as device code.
  bool Host = false;
  /// No device code calls into the files given from elsewhere.
  bool WholeProgram = false;
  /// The files given, which is where such a program has its callers.
  std::vector<std::string> ProgramFiles;
  /// `auto` may not use shared memory.
  bool NoSharedMemory = false;
  /// A `cudaLimitStackSize` that is set where the tool cannot see it.
  std::optional<unsigned> StackLimit;
  std::set<Pass> DisabledPasses;
  /// Show each loop's IR, for the tests of the passes.
  bool PrintIR = false;

  /// Whether a pattern matches \p Path, or a tail of it that starts a name.
  bool excludes(llvm::StringRef Path) const;
};

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_OPTIONS_H
