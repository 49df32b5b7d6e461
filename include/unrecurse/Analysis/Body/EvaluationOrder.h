// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds where a loop fixes an order that C++ leaves open. It takes Clang's,
/// and g++ may take the other.

#ifndef UNRECURSE_ANALYSIS_BODY_EVALUATIONORDER_H
#define UNRECURSE_ANALYSIS_BODY_EVALUATIONORDER_H

#include "unrecurse/Analysis/Graph/Cycles.h"

namespace unrecurse {

/// The expressions that a call of \p C splits, and in which one operand seems
/// to write what another uses. This is for a warning, so it goes by names and
/// does not follow aliases.
std::vector<clang::SourceLocation> findOpenOrders(const Cycle &C);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_EVALUATIONORDER_H
