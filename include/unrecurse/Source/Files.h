// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The user's files, and places and indentation in them.

#ifndef UNRECURSE_SOURCE_FILES_H
#define UNRECURSE_SOURCE_FILES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace unrecurse {

/// The main file, then each inclusion of a file that is not a system header.
std::vector<clang::FileID> userFiles(const clang::SourceManager &Sources);

/// For file locations, which within one file are ordered like offsets.
inline bool contains(clang::SourceRange Range, clang::SourceLocation Loc) {
  return Range.fullyContains({Loc, Loc});
}

/// Whether the skipped \p Branch is one of \p Conditional's, or is nested in
/// it.
inline bool skips(clang::SourceRange Conditional, clang::SourceRange Branch) {
  return contains(Conditional, Branch.getBegin()) ||
         contains(Branch, Conditional.getBegin());
}

/// For any locations: a macro's tokens stand where it is invoked.
bool encloses(clang::SourceRange Range, clang::SourceLocation Loc,
              const clang::SourceManager &Sources);

/// The blanks that start the line of \p Offset.
llvm::StringRef indentAt(llvm::StringRef Text, unsigned Offset);

/// What the first indented line of code in \p Text adds to \p Outer.
std::optional<llvm::StringRef> findIndentUnit(llvm::StringRef Text,
                                              llvm::StringRef Outer);

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_FILES_H
