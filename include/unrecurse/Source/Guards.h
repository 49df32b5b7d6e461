// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the `#if` conditions that a loop relies on. The analyses allow for
/// other values and other effects elsewhere, but not for code of another form,
/// such as a reference in place of a value.

#ifndef UNRECURSE_SOURCE_GUARDS_H
#define UNRECURSE_SOURCE_GUARDS_H

#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Source/Refusal.h"
#include "unrecurse/Target/TargetInfo.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringSet.h"

namespace unrecurse {

class Guards {
public:
  /// \p KnowsFlags says that only the architecture can differ from the parse.
  Guards(const PreprocessorLog &Log, const TargetInfo &Target, bool KnowsFlags);
  ~Guards();

  struct Needs {
    /// They must keep their type.
    llvm::StringSet<> ExactAliases;
    /// Branches that must stay skipped.
    std::vector<clang::SourceRange> Skipped;
  };

  /// Adds to \p Conditions those under which the names in \p Function keep
  /// their form, and \p Also holds. Fails if one of them would mean something
  /// else in its body.
  std::optional<Obstacle> add(const clang::FunctionDecl &Function,
                              const Needs &Also,
                              std::vector<std::string> &Conditions);

  /// Fails unless the conditionals in \p Function would take the same branches
  /// in \p Other.
  std::optional<Obstacle> checkRepeatable(const clang::FunctionDecl &Function,
                                          const clang::FunctionDecl &Other);

private:
  class Index;
  const PreprocessorLog &Log;
  const TargetInfo &Target;
  bool KnowsFlags;
  /// Built on first use.
  std::unique_ptr<Index> Unit;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_GUARDS_H
