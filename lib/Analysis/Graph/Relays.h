// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sees through dispatchers: templates that pick one call of a function object,
/// and do nothing after it. Their text never changes.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_RELAYS_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_RELAYS_H

#include "unrecurse/Analysis/Graph/Cycles.h"

namespace unrecurse {

/// Replaces each path through dispatchers, among the \p Edges of a component,
/// by one relayed call. Gives the edges that those paths had inside them.
std::vector<CallEdge> findRelays(std::vector<CallEdge> &Edges);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_RELAYS_H
