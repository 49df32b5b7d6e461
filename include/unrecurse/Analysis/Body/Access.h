// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A function may use values of a type that it has no right to name.

#ifndef UNRECURSE_ANALYSIS_BODY_ACCESS_H
#define UNRECURSE_ANALYSIS_BODY_ACCESS_H

#include "clang/AST/Decl.h"

namespace unrecurse {

/// A nested class or enumeration in \p Type that is private to \p User; null if
/// there is none.
const clang::TagDecl *findPrivateType(clang::QualType Type,
                                      const clang::FunctionDecl *User);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_ACCESS_H
