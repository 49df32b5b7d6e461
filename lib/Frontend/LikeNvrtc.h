// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What makes Clang read a file as NVRTC does, beyond what nvcc shares with it.

#ifndef UNRECURSE_LIB_FRONTEND_LIKENVRTC_H
#define UNRECURSE_LIB_FRONTEND_LIKENVRTC_H

#include "unrecurse/Frontend/Toolchain.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class CompilerInstance;
class Preprocessor;
} // namespace clang

namespace unrecurse {

/// For Clang, before the user's flags.
std::vector<std::string> nvrtcArguments();

/// NVRTC has no C or C++ library, and its machine need have none. These are
/// empty headers for Clang's own to include in their place.
void addStandInHeaders(llvm::vfs::InMemoryFileSystem &Files);

/// Code for before and after Clang's CUDA headers. It leaves the user's code
/// the names that NVRTC gives it, and free to define `uint64_t` or `std::abs`.
llvm::StringRef startOfNvrtcPrelude();
std::string endOfNvrtcPrelude();

/// After the prelude, takes away Clang's headers and most of its macros.
void hideHostCompiler(clang::Preprocessor &PP, const Toolchain &Tools);

/// From this pragma on, functions and variables without a qualifier are the
/// device's. That is `-default-device`, without which NVRTC rejects them.
llvm::StringRef defaultDevicePragma();

/// Parses the main file, and then a use of each of \p Names.
void parseWithNameExpressions(clang::CompilerInstance &Compiler,
                              llvm::ArrayRef<std::string> Names);

bool isInNameExpression(clang::SourceLocation Loc,
                        const clang::SourceManager &Sources);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_LIKENVRTC_H
