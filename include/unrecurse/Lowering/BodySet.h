// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Keeps two rewrites from replacing the same text.

#ifndef UNRECURSE_LOWERING_BODYSET_H
#define UNRECURSE_LOWERING_BODYSET_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/IR/Function.h"
#include "clang/Basic/SourceManager.h"
#include <map>

namespace unrecurse {

/// Bodies that are to be replaced. None overlaps another.
class BodySet {
public:
  explicit BodySet(const clang::SourceManager &Sources)
      : Sources(Sources), ByStart(Before{Sources}) {}

  /// Why \p Members cannot be added: one of them overlaps a body of the set.
  std::optional<ir::Obstacle>
  findOverlap(llvm::ArrayRef<CycleMember> Members) const;
  void add(llvm::ArrayRef<CycleMember> Members);

private:
  struct Before {
    const clang::SourceManager &Sources;
    bool operator()(clang::SourceLocation A, clang::SourceLocation B) const {
      return Sources.isBeforeInTranslationUnit(A, B);
    }
  };
  clang::SourceRange bodyOf(const clang::FunctionDecl *Function) const;

  const clang::SourceManager &Sources;
  std::map<clang::SourceLocation, const clang::FunctionDecl *, Before> ByStart;
};

} // namespace unrecurse

#endif // UNRECURSE_LOWERING_BODYSET_H
