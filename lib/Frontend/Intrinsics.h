// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Supplies the device functions that nvcc has and Clang's headers lack.

#ifndef UNRECURSE_LIB_FRONTEND_INTRINSICS_H
#define UNRECURSE_LIB_FRONTEND_INTRINSICS_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace unrecurse {

/// Code that declares nvcc's intrinsics in a namespace of their own, where they
/// cannot clash with Clang's. It follows Clang's CUDA headers.
llvm::StringRef intrinsicDeclarations();

/// If \p TopLevel is that namespace, makes global what only it declares and
/// returns true.
bool adoptMissingIntrinsics(clang::Sema &S, clang::Decl &TopLevel);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_INTRINSICS_H
