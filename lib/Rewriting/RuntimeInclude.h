// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Includes the runtime, and keeps the user's macros away from its names.

#ifndef UNRECURSE_LIB_REWRITING_RUNTIMEINCLUDE_H
#define UNRECURSE_LIB_REWRITING_RUNTIMEINCLUDE_H

#include "UserFiles.h"
#include "unrecurse/Source/PreprocessorLog.h"
#include <optional>

namespace clang {
class Decl;
} // namespace clang

namespace unrecurse {

/// The runtime's identifiers that the user has made macros of at \p Loc, or
/// does in another configuration.
std::vector<llvm::StringRef> macrosNamedLikeRuntime(const PreprocessorLog &Log,
                                                    clang::SourceLocation Loc);

/// \p Lines with \p Macros undefined around them.
std::string shield(llvm::StringRef Lines,
                   llvm::ArrayRef<llvm::StringRef> Macros);

/// Absent if the include is there already.
std::optional<clang::tooling::Replacement>
includeRuntime(const clang::Decl *Edited, const PreprocessorLog &Log,
               UserFiles &Files);

} // namespace unrecurse

#endif // UNRECURSE_LIB_REWRITING_RUNTIMEINCLUDE_H
