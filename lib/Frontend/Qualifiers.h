// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Joins the `__host__` and `__device__` of a function's declarations, as nvcc
/// does. Clang would take them for overloads.

#ifndef UNRECURSE_LIB_FRONTEND_QUALIFIERS_H
#define UNRECURSE_LIB_FRONTEND_QUALIFIERS_H

#include "llvm/ADT/StringRef.h"

namespace unrecurse {

/// A pragma that does so for the rest of the unit.
llvm::StringRef joinQualifiersPragma();

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_QUALIFIERS_H
