// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the aliases whose exact type a loop relies on.

#ifndef UNRECURSE_ANALYSIS_BODY_DECIDINGALIASES_H
#define UNRECURSE_ANALYSIS_BODY_DECIDINGALIASES_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "llvm/ADT/StringSet.h"

namespace unrecurse {

/// Those that decide whether a call binds a reference to its argument or to a
/// converted copy, and whether a relay knows a dispatcher's call by its types.
llvm::StringSet<> findDecidingAliases(const Cycle &C);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_DECIDINGALIASES_H
