// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gathers what the rest of the program means for the stacks of its cycles.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_SURROUNDINGS_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_SURROUNDINGS_H

#include "Reach.h"

namespace unrecurse {

/// Fills in the kernels and the facts of \p Found, which has its cycles.
void describeSurroundings(const clang::ASTContext &Context,
                          const CallGraph &Graph, const BuildFacts &Build,
                          const Options &Opts, CycleAnalysis &Found);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_SURROUNDINGS_H
