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

/// \p Path as a string literal has it, without the quotes.
std::string escapedForLiteral(llvm::StringRef Path);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H
