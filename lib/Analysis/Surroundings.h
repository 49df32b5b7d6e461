// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gathers what the rest of the program means for the stacks of its cycles.

#ifndef UNRECURSE_LIB_ANALYSIS_SURROUNDINGS_H
#define UNRECURSE_LIB_ANALYSIS_SURROUNDINGS_H

#include "Reach.h"

namespace unrecurse {

Surroundings describeSurroundings(const clang::ASTContext &Context,
                                  const CallGraph &Graph,
                                  llvm::ArrayRef<Cycle> Cycles,
                                  const BuildFacts &Build, const Options &Opts);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_SURROUNDINGS_H
