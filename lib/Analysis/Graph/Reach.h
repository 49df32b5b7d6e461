// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sums up what can happen below each function of the device call graph.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_REACH_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_REACH_H

#include "CallGraph.h"
#include "unrecurse/Source/SkippedCode.h"
#include "llvm/ADT/SparseBitVector.h"

namespace unrecurse {

/// The cycle of each instance of a cycle's member. An instance that does not
/// recurse counts, since it shares the rewritten text.
using CycleIndex = llvm::DenseMap<const clang::FunctionDecl *, unsigned>;

/// What a function and all that it may call do.
struct Reach {
  llvm::SparseBitVector<> Cycles;
  /// Indices for ReachTable::sharedBytes().
  llvm::SparseBitVector<> SharedVariables;
  /// Along the heaviest call path.
  uint64_t LocalBytes = 0, CodeSize = 0;
  /// See KernelFacts::SharedMemoryHazard.
  llvm::StringRef Hazard;
  bool CallsIndirectly = false;
  bool CallsOtherFile = false;
  bool HasSkippedCode = false;

  void merge(const Reach &Other);
};

class ReachTable {
public:
  ReachTable(const CallGraph &Graph, const CycleIndex &CycleOf,
             const SkippedCode &Skipped, bool LinksOtherFiles);

  /// \p Node must be device code.
  const Reach &of(const CallNode &Node) const;

  /// An upper bound on the size of these variables, laid out in any order.
  uint64_t sharedBytes(const llvm::SparseBitVector<> &Variables) const;

private:
  Reach ownEffects(const CallNode &Node, const SkippedCode &Skipped,
                   const TargetInfo &Target);

  std::vector<Reach> Components;
  llvm::DenseMap<const clang::VarDecl *, unsigned> SharedIndices;
  std::vector<const clang::VarDecl *> SharedVariables;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_REACH_H
