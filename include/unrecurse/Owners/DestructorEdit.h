// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives a class that owns its own kind a destructor that calls the runtime.

#ifndef UNRECURSE_OWNERS_DESTRUCTOREDIT_H
#define UNRECURSE_OWNERS_DESTRUCTOREDIT_H

#include "unrecurse/Owners/Owners.h"
#include "unrecurse/Rewriting/UnitRewriter.h"

namespace unrecurse {

class UserFiles;

/// What marks a destructor as rewritten.
constexpr llvm::StringLiteral ReleaseCall = "unrecurse::releaseLinks(";

/// Rewrites \p C, which goesThroughOwner(), into \p Result; or says why not.
std::optional<ir::Obstacle>
writeDestructors(const Cycle &C, const CycleAnalysis &Unit,
                 const BuildFacts &Build, const PreprocessorLog &Log,
                 UserFiles &Files, CycleResult &Result);

} // namespace unrecurse

#endif // UNRECURSE_OWNERS_DESTRUCTOREDIT_H
