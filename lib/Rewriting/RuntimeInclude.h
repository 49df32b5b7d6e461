// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Includes the runtime, and keeps the user's macros away from its names.

#ifndef UNRECURSE_LIB_REWRITING_RUNTIMEINCLUDE_H
#define UNRECURSE_LIB_REWRITING_RUNTIMEINCLUDE_H

#include "unrecurse/Support/BuildFacts.h"
#include "clang/Tooling/Core/Replacement.h"
#include <optional>

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace unrecurse {

/// The runtime's identifiers that the user has made macros of at \p Loc.
std::vector<llvm::StringRef> macrosNamedLikeRuntime(clang::Preprocessor &PP,
                                                    clang::SourceLocation Loc);

/// \p Lines with \p Macros undefined around them.
std::string shield(llvm::StringRef Lines,
                   llvm::ArrayRef<llvm::StringRef> Macros);

/// Replaces characters of \p File by \p Text, given the file's line endings.
clang::tooling::Replacement replaceIn(const clang::SourceManager &SM,
                                      const BuildFacts &Build,
                                      clang::FileID File, unsigned Offset,
                                      unsigned Length, llvm::StringRef Text);

/// Absent if the include is there already.
std::optional<clang::tooling::Replacement>
includeRuntime(const clang::FunctionDecl *Function, clang::Preprocessor &PP,
               const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_LIB_REWRITING_RUNTIMEINCLUDE_H
