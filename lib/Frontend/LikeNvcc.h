// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What makes Clang read a file as nvcc does.

#ifndef UNRECURSE_LIB_FRONTEND_LIKENVCC_H
#define UNRECURSE_LIB_FRONTEND_LIKENVCC_H

#include "unrecurse/Frontend/Toolchain.h"

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace unrecurse {

/// Turns spellings that only nvcc takes into ones that Clang takes, in a copy
/// of \p Text with the same length and number of lines. Absent if Clang can
/// read it as it is. \p Text must be followed by a null byte.
std::optional<std::string> respellForClang(llvm::StringRef Text);

/// Code that declares nvcc's intrinsics in a namespace of their own, where they
/// cannot clash with Clang's. It follows Clang's CUDA headers.
llvm::StringRef intrinsicDeclarations();

/// If \p TopLevel is that namespace, makes global what only it declares and
/// returns true.
bool adoptMissingIntrinsics(clang::Sema &S, clang::Decl &TopLevel);

/// From this pragma on, the `__host__` and `__device__` of a function's
/// declarations are joined. Clang would take them for overloads.
llvm::StringRef joinQualifiersPragma();

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_LIKENVCC_H
