// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Refuses input that would exhaust the memory or the stack.

#ifndef UNRECURSE_LIB_FRONTEND_LIMITS_H
#define UNRECURSE_LIB_FRONTEND_LIMITS_H

#include "unrecurse/Support/SourceSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace unrecurse {

/// Fails unless \p File is a regular file within the limit.
llvm::Error checkReadable(llvm::StringRef File, llvm::vfs::FileSystem &Files);

/// Makes code that is nested too deeply a fatal error, before it is parsed.
void limitNesting(clang::Preprocessor &PP);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_LIMITS_H
