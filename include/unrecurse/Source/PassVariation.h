// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds what may differ between the passes of one command: the host's, and one
/// for each architecture. Its flags settle all other conditionals.

#ifndef UNRECURSE_SOURCE_PASSVARIATION_H
#define UNRECURSE_SOURCE_PASSVARIATION_H

#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Target/TargetInfo.h"
#include "llvm/ADT/StringSet.h"

namespace unrecurse {

struct PassVariation {
  std::vector<clang::SourceRange> Conditionals;
  /// Those that the conditionals set.
  llvm::StringSet<> Macros;
};

/// Nothing if such a conditional includes a file, which might set any macro.
std::optional<PassVariation> findPassVariation(const PreprocessorLog &Log,
                                               const TargetInfo &Target);

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_PASSVARIATION_H
