// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The call graphs of several units, joined by their symbols.

#ifndef UNRECURSE_LIB_SESSION_LINKEDGRAPH_H
#define UNRECURSE_LIB_SESSION_LINKEDGRAPH_H

#include "Summary.h"
#include "llvm/ADT/StringMap.h"

namespace unrecurse {

/// One unit's copy of a function, or a symbol, which leads to the functions
/// that have it.
struct LinkedNode {
  /// Both are null in a symbol.
  const UnitFunction *Function = nullptr;
  const Linkage *Owner = nullptr;
  /// In a function, parallel to its calls.
  std::vector<const LinkedNode *> Targets;
};

/// Functions that all reach each other, in the order of their units.
using LinkedCycle = std::vector<const LinkedNode *>;

class LinkedGraph {
public:
  explicit LinkedGraph(llvm::ArrayRef<UnitSummary> Units);
  LinkedGraph(const LinkedGraph &) = delete;
  LinkedGraph &operator=(const LinkedGraph &) = delete;

  /// The cycles that go through a symbol. Units that each have a `main` are
  /// different programs, and any other unit may be a part of all of those.
  std::vector<LinkedCycle> findCycles() const;

private:
  std::vector<LinkedNode> Functions;
  llvm::StringMap<LinkedNode> Symbols;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_LINKEDGRAPH_H
