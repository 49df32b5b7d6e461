// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns spellings that only nvcc takes into ones that Clang takes.

#ifndef UNRECURSE_LIB_FRONTEND_NVCCSPELLINGS_H
#define UNRECURSE_LIB_FRONTEND_NVCCSPELLINGS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace unrecurse {

/// A copy of \p Text with the same length and number of lines, or nothing if
/// Clang can read it as it is. \p Text must be followed by a null byte.
std::optional<std::string> respellForClang(llvm::StringRef Text);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_NVCCSPELLINGS_H
