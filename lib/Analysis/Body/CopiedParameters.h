// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the `const T &` parameters that can travel by value, which keeps
/// their objects out of the pinned stack.

#ifndef UNRECURSE_LIB_ANALYSIS_BODY_COPIEDPARAMETERS_H
#define UNRECURSE_LIB_ANALYSIS_BODY_COPIEDPARAMETERS_H

#include "unrecurse/Analysis/Body/AddressTracker.h"
#include "unrecurse/Analysis/Body/BodyInput.h"
#include "llvm/ADT/SmallBitVector.h"

namespace unrecurse {

/// A copy does as well as the object if nothing can see the address or write
/// the object while the call runs. So the function must write only its own
/// locals, each recursive call must pass a local, a temporary or a part of such
/// a parameter, and the outermost call's object must be there to copy.
llvm::SmallBitVector
findCopiedParameters(const clang::FunctionDecl *Function,
                     const BodyInput &Input,
                     llvm::function_ref<bool(const clang::Expr *)> IsSplit);

/// The object that \p E is, or is a member or a base of.
const clang::Expr *wholeOf(const clang::Expr *E);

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

#endif // UNRECURSE_LIB_ANALYSIS_BODY_COPIEDPARAMETERS_H
