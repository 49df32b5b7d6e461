// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Every `shared_ptr` frees its object through the same virtual call. So the
/// call graph has one cycle for all shared objects that hold a `shared_ptr`,
/// though they may have nothing to do with each other.

#ifndef UNRECURSE_LIB_OWNERS_BYSTANDERS_H
#define UNRECURSE_LIB_OWNERS_BYSTANDERS_H

#include "unrecurse/Analysis/Graph/Cycles.h"

namespace unrecurse {

bool isInRuntime(const clang::FunctionDecl &Function);

/// Whether \p Member never gets back to itself, if each `shared_ptr` in \p C
/// owns what its type says. A wrong "yes" costs only a warning.
bool isBystander(const CycleMember &Member, const Cycle &C);

} // namespace unrecurse

#endif // UNRECURSE_LIB_OWNERS_BYSTANDERS_H
