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

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_BODY_COPIEDPARAMETERS_H
