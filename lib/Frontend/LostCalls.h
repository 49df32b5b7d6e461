// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds recursion that an error has removed from the AST.

#ifndef UNRECURSE_LIB_FRONTEND_LOSTCALLS_H
#define UNRECURSE_LIB_FRONTEND_LOSTCALLS_H

#include "unrecurse/Frontend/Parser.h"

namespace unrecurse {

/// Clang may drop a whole statement for one bad name. Where the text of a
/// function that may be rewritten calls the function and its AST does not, this
/// makes the errors within it fatal.
void blameErrorsForLostCalls(clang::ASTContext &Context, bool InHostCodeToo,
                             llvm::MutableArrayRef<ParseError> Errors);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_LOSTCALLS_H
