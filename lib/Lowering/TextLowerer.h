// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers code that no recursive call splits, and so stays the user's text.

#ifndef UNRECURSE_LIB_LOWERING_TEXTLOWERER_H
#define UNRECURSE_LIB_LOWERING_TEXTLOWERER_H

#include "Builder.h"
#include "Subject.h"
#include "unrecurse/Analysis/Body/EffectScanner.h"

namespace unrecurse {

using Replaced = llvm::SmallDenseMap<const clang::Expr *, const ir::Expr *>;

class TextLowerer : Subject {
public:
  TextLowerer(const Subject &S, Builder &B) : Subject(S), B(B) {}

  EffectScanner Scanner{Input};
  /// Declared before the loop rather than as variables.
  llvm::StringSet<> NamesBeforeLoop;

  // LowerText.cpp: opaque text, and what it does to variables.
  ir::Expr withAccesses(SourceText::Rendered Text, bool IsStatement = false);
  const ir::Expr *text(TokenRange Tokens, llvm::ArrayRef<Hole> Holes = {}) {
    return F->add(withAccesses(Source.render(Tokens, Holes)));
  }
  const ir::Expr *statement(SourceText::Rendered Text) {
    return F->add(withAccesses(std::move(Text), /*IsStatement=*/true));
  }
  ir::Variable *outerMeaning(llvm::StringRef Name);

  // LowerText.cpp: comments, pragmas and whatever else is no token.
  void flushBefore(unsigned Token, bool KeepsPragmas = true);
  void flushTrailingComments(unsigned Token, bool StayTrailing);
  const ir::Expr *takeLeadIn(unsigned Token);
  /// Lets \p Lower place those of \p Chars once more.
  void replay(CharRange Chars, llvm::function_ref<void()> Lower);

  // BuildExpr.cpp: typed trees.
  const ir::Expr *plain(const clang::Expr *E) { return build(E, Replaced()); }
  const ir::Expr *build(const clang::Expr *E, const Replaced &Children);
  const ir::Expr *asArgument(const ir::Expr *E);
  bool isLocalAndPure(const clang::Stmt *S) const;

private:
  void addAccess(ir::Expr &To, unsigned Token, bool IsStatement);
  void addAccess(ir::Expr &To, const BodyLayout::Word &Word);
  bool isLocalAddress(const clang::Expr *E) const;
  bool isConstant(const clang::Expr *E) const;

  Builder &B;
  llvm::StringMap<ir::Variable *> OuterMeanings;
  /// Spans before this offset have been given a place.
  unsigned Flushed = 0;
};

ir::TypeKind kindOf(clang::QualType Type);
/// For ir::Type::Number.
unsigned numberOf(clang::QualType Type);
/// Built in or overloaded.
bool isAssignment(const clang::Expr *E);

/// The operands of \p E that have text, in the order in which nvcc evaluates
/// them; absent if \p E is no construct that a call may split.
std::optional<llvm::SmallVector<const clang::Expr *>>
operandsInOrder(const clang::Expr *E);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_TEXTLOWERER_H
