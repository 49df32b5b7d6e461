// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The reasons not to lower a cycle at all.

#ifndef UNRECURSE_LIB_SESSION_SCREENING_H
#define UNRECURSE_LIB_SESSION_SCREENING_H

#include "Sites.h"

namespace unrecurse {

bool isRewrittenAlready(const Cycle &C, const clang::SourceManager &SM);
bool isExcluded(const Cycle &C, const Options &Opts,
                const clang::SourceManager &SM);

/// As when a class is added to a hierarchy that was rewritten in place.
std::optional<ir::Obstacle> findRewrittenPart(const Cycle &C,
                                              const clang::SourceManager &SM);
std::optional<ir::Obstacle> findLoneReturn(const Cycle &C, SiteFinder &Sites,
                                           const clang::SourceManager &SM);
std::optional<clang::SourceLocation>
findErrorIn(const Cycle &C, const BuildFacts &Build,
            const clang::SourceManager &SM);

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_SCREENING_H
