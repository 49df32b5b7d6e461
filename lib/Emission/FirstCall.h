// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the declarations with which a caller puts off its call of a machine.

#ifndef UNRECURSE_LIB_EMISSION_FIRSTCALL_H
#define UNRECURSE_LIB_EMISSION_FIRSTCALL_H

#include "unrecurse/Emission/Edits.h"

namespace unrecurse {

/// What goes in a block in place of the statement, in lines that are indented
/// relative to the block's.
struct FirstCallText {
  std::string Declarations, Statement, Call;
};

FirstCallText emitFirstCall(const ir::Cycle &C, const StackPlan &Plan,
                            const EntrySite &Site, bool IsMeasurable);

} // namespace unrecurse

#endif // UNRECURSE_LIB_EMISSION_FIRSTCALL_H
