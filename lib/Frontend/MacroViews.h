// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Shows the user's code the macros of nvcc's host compiler in place of
/// Clang's.

#ifndef UNRECURSE_LIB_FRONTEND_MACROVIEWS_H
#define UNRECURSE_LIB_FRONTEND_MACROVIEWS_H

#include "unrecurse/Frontend/Toolchain.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace unrecurse {

/// The headers of the compilers and the toolkit go on seeing Clang's macros,
/// without which they would use built-ins that only GCC has.
void showHostMacros(clang::Preprocessor &PP, const Toolchain &Tools);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_MACROVIEWS_H
