// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the recursion that is faster in one loop than in several.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_FAMILIES_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_FAMILIES_H

#include "CallGraph.h"

namespace unrecurse {

/// The statements of \p Caller that choose among calls of \p Recursive
/// functions.
std::vector<Alternatives> findAlternatives(const clang::FunctionDecl &Caller,
                                           const FunctionSet &Recursive);

using FunctionFilter = llvm::function_ref<bool(const clang::FunctionDecl &)>;

/// Makes one cycle of each family, and gives every cycle its Entries. Says
/// whether there was a family. A cycle joins one only if its functions are \p
/// IsFree.
bool joinFamilies(const CallGraph &Graph, const Options &Opts,
                  FunctionFilter IsFree, std::vector<Cycle> &Cycles);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_FAMILIES_H
