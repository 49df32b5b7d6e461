// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds where a file includes the runtime, and where it could.

#ifndef UNRECURSE_LIB_SESSION_INCLUDEPLACES_H
#define UNRECURSE_LIB_SESSION_INCLUDEPLACES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/SmallVector.h"
#include <climits>
#include <optional>

namespace clang {
class LangOptions;
} // namespace clang

namespace unrecurse {

/// Reads every branch of the file, so that it holds for all configurations.
class IncludePlaces {
public:
  IncludePlaces(const clang::SourceManager &SM, clang::FileID File,
                const clang::LangOptions &Language);

  /// Where to include the runtime for the text from \p Begin to \p End. Absent
  /// if whatever compiles that text has included it.
  std::optional<unsigned> placeFor(unsigned Begin, unsigned End) const;

private:
  /// The start of a line, and the end of the `#if` branch that it is in.
  struct Place {
    unsigned Offset;
    bool HasInclude = false;
    unsigned BranchEnd = UINT_MAX;
  };
  class Scanner;

  /// In the order of the file.
  llvm::SmallVector<Place> Places;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_INCLUDEPLACES_H
