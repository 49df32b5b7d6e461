// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds a cycle's members from their instantiations, and their calls.

#ifndef UNRECURSE_ANALYSIS_GRAPH_CYCLEMAP_H
#define UNRECURSE_ANALYSIS_GRAPH_CYCLEMAP_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "llvm/ADT/DenseMap.h"

namespace unrecurse {

class CycleMap {
public:
  CycleMap(const Cycle &C, const CycleFacts &Facts);

  const Cycle &cycle() const { return C; }
  const CycleFacts &facts() const { return Facts; }
  /// Other files may instantiate it with types that were not seen.
  bool isSharedWithOtherFiles() const;
  /// Whether its calls name instantiations, whose types are all known, rather
  /// than the caller's own template.
  bool namesInstances() const;

  /// \p Function is a member's definition, or one of its instances.
  std::optional<unsigned> indexOf(const clang::FunctionDecl *Function) const;
  /// The calls that a member makes, in the order of the cycle's.
  llvm::ArrayRef<const CallEdge *> edgesFrom(unsigned Index) const {
    return EdgesFrom[Index];
  }
  /// Whether \p Function is a lambda that is rewritten with the member around
  /// it.
  bool isInnerLambda(const clang::FunctionDecl *Function) const;
  /// That member's instance, for such a lambda; else \p Function.
  const clang::FunctionDecl *ownerOf(const clang::FunctionDecl *Function) const;

protected:
  const Cycle &C;
  const CycleFacts &Facts;

private:
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Indices;
  std::vector<std::vector<const CallEdge *>> EdgesFrom;
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_GRAPH_CYCLEMAP_H
