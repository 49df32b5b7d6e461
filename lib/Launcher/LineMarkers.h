// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes a rewritten file claim the name and line numbers of its original.

#ifndef UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H
#define UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H

#include "unrecurse/Output/SourceSet.h"
#include "unrecurse/Source/BuildFacts.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace unrecurse {

using LineTags = decltype(BuildFacts::Tags);

/// As \p PP goes, fills \p Tags for the macros that expand to `__LINE__`.
void tagLineMacros(clang::Preprocessor &PP, LineTags &Tags);

/// The rewritten text, with `#line` wherever the numbering would go astray.
/// A tag gives its line exactly; other new lines get the one that is most
/// alike.
std::string withLineMarkers(const SourceFile &File, llvm::StringRef Name);

/// \p Path as a string literal has it, without the quotes.
std::string escapedForLiteral(llvm::StringRef Path);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_LINEMARKERS_H
