// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides whether a class that owns its own kind through smart pointers can be
/// given a destructor that frees deep nodes in a loop.

#ifndef UNRECURSE_LIB_OWNERS_CHECKS_H
#define UNRECURSE_LIB_OWNERS_CHECKS_H

#include "unrecurse/Analysis/Graph/LinkType.h"
#include "unrecurse/Owners/Owners.h"
#include "unrecurse/Source/Refusal.h"
#include "unrecurse/Source/SkippedCode.h"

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

/// The classes of \p C, one of the cycles of \p Unit, that need a destructor.
/// There are none if all that recurses is rewritten already.
std::variant<std::vector<Owner>, Obstacle>
findOwners(const Cycle &C, const CycleAnalysis &Unit, const BuildFacts &Build);

/// A directive or a macro in the text of \p D that may change how it is
/// destroyed. Invalid if there is none.
clang::SourceLocation findConditionalIn(const clang::Decl &D,
                                        const SkippedCode &Skipped);

/// Where another configuration may change what dies with a \p Part of \p Owner.
/// Invalid if nowhere.
clang::SourceLocation findOtherConfiguration(clang::QualType Part,
                                             const clang::CXXRecordDecl &Owner,
                                             const SkippedCode &Skipped);

/// A class that a container in \p Part holds, and that some file may not have
/// defined by the end of \p Owner; or null.
const clang::CXXRecordDecl *
findIncompleteElement(clang::QualType Part, const clang::CXXRecordDecl &Owner);

/// Refuses if the translation unit may make a `shared_ptr` or `weak_ptr` to
/// \p Class that does more than delete one. \p Pointer is either of them, and
/// \p Member stands in for a place that is within the library.
void refuseHiddenDeleters(const clang::CXXRecordDecl &Class,
                          const StdType &Pointer, clang::SourceLocation Member,
                          Refusal &Refuse);

/// What \p Class must declare as `= default` along with a destructor, so that
/// it and its \p Instances are built, copied and moved as before.
std::vector<std::string>
membersToKeep(const clang::CXXRecordDecl &Class,
              llvm::ArrayRef<const clang::CXXRecordDecl *> Instances,
              Refusal &Refuse);

bool isInRuntime(const clang::FunctionDecl &Function);

/// Whether \p Member never gets back to itself, if each `shared_ptr` in \p C
/// owns what its type says. A wrong "yes" costs only a warning.
bool isBystander(const CycleMember &Member, const Cycle &C);

} // namespace unrecurse

#endif // UNRECURSE_LIB_OWNERS_CHECKS_H
