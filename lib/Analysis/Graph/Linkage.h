// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sums up how a unit calls others, and is called by them.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_LINKAGE_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_LINKAGE_H

#include "CallGraph.h"
#include "Directives.h"
#include "unrecurse/Support/Linkage.h"

namespace unrecurse {

Linkage describeLinkage(clang::ASTContext &Context, const CallGraph &Graph,
                        const Directives &Comments, const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_LINKAGE_H
