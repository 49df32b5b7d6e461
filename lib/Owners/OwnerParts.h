// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The text of a class is also compiled in other files and with other macros,
/// where the types of its members may not be what the AST shows.

#ifndef UNRECURSE_LIB_OWNERS_OWNERPARTS_H
#define UNRECURSE_LIB_OWNERS_OWNERPARTS_H

#include "unrecurse/Analysis/Graph/SkippedCode.h"
#include "clang/AST/DeclCXX.h"

namespace unrecurse {

/// A directive or a macro in the text of \p D that may change how it is
/// destroyed. Invalid if there is none.
clang::SourceLocation findConditionalIn(const clang::Decl &D,
                                        const SkippedCode &Skipped);

/// Where another configuration may change what dies with a \p Part of \p Owner.
/// Invalid if nowhere.
clang::SourceLocation findOtherConfiguration(clang::QualType Part,
                                             const clang::CXXRecordDecl &Owner,
                                             const SkippedCode &Skipped);

/// A class that a container in \p Part holds, and that some file may not have
/// defined by the end of \p Owner; or null.
const clang::CXXRecordDecl *
findIncompleteElement(clang::QualType Part, const clang::CXXRecordDecl &Owner);

} // namespace unrecurse

#endif // UNRECURSE_LIB_OWNERS_OWNERPARTS_H
