// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides whether a class that owns its own kind through smart pointers can be
/// given a destructor that frees deep nodes in a loop.

#ifndef UNRECURSE_OWNERS_OWNERS_H
#define UNRECURSE_OWNERS_OWNERS_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/IR/Expr.h"
#include <variant>

namespace clang {
class CXXRecordDecl;
class FieldDecl;
} // namespace clang

namespace unrecurse {

/// A class that owns its own kind, as the user wrote it.
struct Owner {
  const clang::CXXRecordDecl *Class = nullptr;
  /// Its destructor, which is implicit or defined by `= default`.
  const clang::FunctionDecl *Destructor = nullptr;
  /// The members that hold its smart pointers to its own kind.
  std::vector<const clang::FieldDecl *> Links;
  bool IsShared = false;
  /// The members that an unseen instantiation or configuration may give a
  /// destructor. That one must free its nodes as before.
  std::vector<const clang::FieldDecl *> OpenMembers;
  /// The implicit members that declaring a destructor would take away, as in
  /// "Node(Node &&)".
  std::vector<std::string> KeptMembers;
};

/// Whether \p C goes through a destructor that the compiler or this tool
/// writes, for a class that has smart pointers.
bool goesThroughOwner(const Cycle &C);

/// The classes of \p C, one of the cycles of \p Unit, that need a destructor.
/// There are none if all that recurses is rewritten already.
std::variant<std::vector<Owner>, ir::Obstacle>
findOwners(const Cycle &C, const CycleAnalysis &Unit, const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_OWNERS_OWNERS_H
