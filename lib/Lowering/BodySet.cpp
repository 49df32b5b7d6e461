// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds overlaps among bodies that are sorted by where they start.

#include "unrecurse/Lowering/BodySet.h"
#include "unrecurse/Source/Refusal.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace unrecurse {

SourceRange BodySet::bodyOf(const FunctionDecl *Function) const {
  return Sources.getExpansionRange(Function->getBody()->getSourceRange())
      .getAsRange();
}

std::optional<ir::Obstacle>
BodySet::findOverlap(ArrayRef<CycleMember> Members) const {
  for (const CycleMember &Member : Members) {
    if (!Member.Definition->getBody())
      continue;
    SourceRange Body = bodyOf(Member.Definition);
    // Of those that start before its end, the last one reaches furthest.
    auto After = ByStart.upper_bound(Body.getEnd());
    if (After == ByStart.begin())
      continue;
    const FunctionDecl *Other = std::prev(After)->second;
    if (!Sources.isBeforeInTranslationUnit(bodyOf(Other).getEnd(),
                                           Body.getBegin()))
      return obstacle(Member.Definition->getLocation(),
                      "it shares its text with the recursive function '" +
                          Other->getQualifiedNameAsString() + "'",
                      "define each on its own, outside the other");
  }
  return std::nullopt;
}

void BodySet::add(ArrayRef<CycleMember> Members) {
  for (const CycleMember &Member : Members)
    if (Member.Definition->getBody())
      ByStart[bodyOf(Member.Definition).getBegin()] = Member.Definition;
}

} // namespace unrecurse
