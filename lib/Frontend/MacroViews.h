// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Shows the user's code the macros of its own compiler. The headers of the
/// compilers and the toolkit go on seeing Clang's, without which they would use
/// built-ins that it lacks.

#ifndef UNRECURSE_LIB_FRONTEND_MACROVIEWS_H
#define UNRECURSE_LIB_FRONTEND_MACROVIEWS_H

#include "unrecurse/Frontend/Toolchain.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace unrecurse {

/// Those of nvcc's host compiler, in place of Clang's.
void showHostMacros(clang::Preprocessor &PP, const Toolchain &Tools);

/// Those of DPC++'s device pass, beside Clang's.
void showSyclMacros(clang::Preprocessor &PP, const Toolchain &Tools);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_MACROVIEWS_H
