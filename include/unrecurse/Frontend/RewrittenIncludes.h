// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Looks for files that were rewritten in place, without a parse. Their loops
/// hide their recursion from the compiler, but may be out of date.

#ifndef UNRECURSE_FRONTEND_REWRITTENINCLUDES_H
#define UNRECURSE_FRONTEND_REWRITTENINCLUDES_H

#include "unrecurse/Frontend/CompilerFlags.h"

namespace unrecurse {

/// Follows every include that is spelt out, in any branch, but none into a
/// system folder.
bool mayIncludeRegions(llvm::StringRef Source, const CompilerFlags &Flags);

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_REWRITTENINCLUDES_H
