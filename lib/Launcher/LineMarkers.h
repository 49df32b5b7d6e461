// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes a rewritten file claim the name and line numbers of its original.

#ifndef UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H
#define UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H

#include "unrecurse/Support/SourceSet.h"

namespace unrecurse {

/// The rewritten text, with `#line` wherever the numbering would go astray.
std::string withLineMarkers(const SourceFile &File, llvm::StringRef Name);

constexpr llvm::StringLiteral SpecialInLiteral = "\\\"";

/// \p Path with its \p Special characters escaped, for a literal or for make.
std::string escaped(llvm::StringRef Path, llvm::StringRef Special);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H
