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

/// The parameters that may be copies.
struct AllowedCopies {
  llvm::SmallBitVector InAllCalls;
  /// While the outermost call keeps its reference.
  llvm::SmallBitVector InInnerCalls;
};

/// A copy does as well as the object if the object is there to copy, and
/// nothing can see its address or write it while the call runs. Nothing can
/// write it if the function writes only its own locals, or if it is a local or
/// a temporary that only the parameter can reach.
AllowedCopies
findCopiedParameters(const clang::FunctionDecl *Function,
                     const BodyInput &Input,
                     llvm::function_ref<bool(const clang::Expr *)> IsSplit);

/// The object that \p E is, or is a member or a base of.
const clang::Expr *wholeOf(const clang::Expr *E);

/// Whether \p E is a temporary, a variable that is no reference, \p Known, or a
/// member of one of those.
bool isSureToExist(const clang::Expr *E,
                   const clang::ParmVarDecl *Known = nullptr);

/// Whether the instance \p Function reads its parameter \p Index on every path.
bool isAlwaysRead(const clang::FunctionDecl *Function, unsigned Index,
                  const BodyInput &Input);

/// Whether every call of the instance \p Function from elsewhere is in sight,
/// and \p Holds for it.
bool allEntries(const clang::FunctionDecl *Function, const BodyInput &Input,
                llvm::function_ref<bool(const clang::CallExpr *)> Holds);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_BODY_COPIEDPARAMETERS_H
