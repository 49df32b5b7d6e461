// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A `shared_ptr` does not show in its type what it runs when its object dies.
/// That is decided wherever one is made.

#ifndef UNRECURSE_LIB_OWNERS_SHAREDOWNERS_H
#define UNRECURSE_LIB_OWNERS_SHAREDOWNERS_H

#include "unrecurse/Analysis/Graph/LinkType.h"
#include "unrecurse/Source/Refusal.h"

namespace unrecurse {

/// Refuses if the translation unit may make a `shared_ptr` or `weak_ptr` to
/// \p Class that does more than delete one. \p Pointer is either of them, and
/// \p Member stands in for a place that is within the library.
void refuseHiddenDeleters(const clang::CXXRecordDecl &Class,
                          const StdType &Pointer, clang::SourceLocation Member,
                          Refusal &Refuse);

} // namespace unrecurse

#endif // UNRECURSE_LIB_OWNERS_SHAREDOWNERS_H
