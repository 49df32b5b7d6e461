// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A guess at whether a source has recursion, made without parsing it.

#ifndef UNRECURSE_LIB_LAUNCHER_SELFCALLS_H
#define UNRECURSE_LIB_LAUNCHER_SELFCALLS_H

#include "llvm/ADT/StringRef.h"

namespace unrecurse {

/// Whether a function in the file itself has a call of its own name. Either
/// answer may be wrong, so only the order of work may depend on it.
bool seemsToCallItself(llvm::StringRef File);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_SELFCALLS_H
