// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Forwarding references, as in `visit(node->left, f)` where `f` is an `F &&`.
/// Given a temporary, such a function calls another instantiation of itself.

#ifndef UNRECURSE_ANALYSIS_BODY_FORWARDING_H
#define UNRECURSE_ANALYSIS_BODY_FORWARDING_H

#include "unrecurse/Analysis/Body/BodyInput.h"
#include "unrecurse/Source/BodyTokens.h"
#include "llvm/ADT/SmallBitVector.h"

namespace clang {
class ParmVarDecl;
} // namespace clang

namespace unrecurse {

/// Whether \p Argument is \p Parameter, perhaps through `std::forward`.
bool isPassedOn(const clang::Expr *Argument,
                const clang::ParmVarDecl *Parameter);

bool isForwardingReference(const clang::ParmVarDecl *Parameter);

/// The forwarding references that every recursive call passes on, and whose
/// value category nothing else in the body can see.
llvm::SmallBitVector findForwarded(const BodyInput &Input,
                                   const BodyTokens &Source);

/// Whether two instantiations differ only in the value categories of
/// \p Forwarded, and so do the same.
bool differOnlyIn(const llvm::SmallBitVector &Forwarded,
                  const clang::FunctionDecl *A, const clang::FunctionDecl *B);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_FORWARDING_H
