// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells when a reference can be read sooner than the program reads it. Code
/// binds references to `p[n]` and `*p` at the end of an array or a list, and
/// works as long as it does not read them.

#ifndef UNRECURSE_LIB_ANALYSIS_BODY_SUREREFERENTS_H
#define UNRECURSE_LIB_ANALYSIS_BODY_SUREREFERENTS_H

#include "unrecurse/Analysis/Body/BodyInput.h"

namespace unrecurse {

/// Whether \p E is a temporary, a variable that is no reference, \p Known, or a
/// member of one of those.
bool isSureToExist(const clang::Expr *E,
                   const clang::ParmVarDecl *Known = nullptr);

/// Whether the outermost call of the instance \p Function can always read its
/// parameter \p Index: it does so on every path, or every caller is in sight
/// and passes an object that is sure to exist.
bool canReadOnEntry(const clang::FunctionDecl *Function, unsigned Index,
                    const BodyInput &Input);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_BODY_SUREREFERENTS_H
