// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives a class that owns its own kind a destructor that calls the runtime.

#ifndef UNRECURSE_OWNERS_OWNERS_H
#define UNRECURSE_OWNERS_OWNERS_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/Support/Obstacle.h"
#include "unrecurse/Support/Report.h"
#include <variant>

namespace unrecurse {

/// What marks a destructor as rewritten.
constexpr llvm::StringLiteral ReleaseCall = "unrecurse::releaseLinks(";

/// Whether \p C goes through a destructor that the compiler or this tool
/// writes, for a class that has smart pointers.
bool goesThroughOwner(const Cycle &C);

struct DestructorEdit {
  const clang::FunctionDecl *Destructor;
  /// The destructor or its class, whichever has the text that changes.
  const clang::Decl *Edited;
  clang::FileID File;
  size_t Offset, Length;
  std::string Text;
};

struct OwnerRewrite {
  /// Empty if all that recurses is rewritten already.
  std::vector<DestructorEdit> Edits;
  CycleReport Report;
};

/// \p C is one of the cycles of \p Unit, and goesThroughOwner().
std::variant<OwnerRewrite, Obstacle> rewriteOwners(const Cycle &C,
                                                   const CycleAnalysis &Unit,
                                                   const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_OWNERS_OWNERS_H
