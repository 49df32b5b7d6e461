// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers one recursive call.

#ifndef UNRECURSE_LIB_LOWERING_CALLLOWERER_H
#define UNRECURSE_LIB_LOWERING_CALLLOWERER_H

#include "ExprLowerer.h"

namespace unrecurse {

struct CallLowerer : Lowerer {
  ExprLowerer &Full;
  const clang::Expr *E;
  const CallSite &Site;
  /// Where the callee builds its result, if it does.
  ir::Variable *Into = nullptr;

  // LowerCall.cpp

  const ir::Expr *lower();
  /// The pattern's node for each argument; null for a default.
  llvm::SmallVector<const clang::Expr *> findArguments();
  const ir::Expr *lowerArgument(const clang::Expr *Argument, unsigned Index,
                                bool IsKept);
  /// Makes the call, and gives its result. \p Values has no gaps.
  const ir::Expr *suspend(ir::Call Callee, const ir::Expr *Pointer,
                          const ir::Expr *Object,
                          llvm::ArrayRef<const ir::Expr *> Values);
  /// Whether the loop alone would leave the callee unused.
  bool needsReference() const;
  void keepReferenced();
  void allowLeaves(const ir::Expr *Object, std::vector<Hole> &Holes);
  const clang::Expr *steppedReference(const clang::Expr *Argument) const;
  const ir::Expr *lowerPointer(std::vector<Hole> &Holes);
  const ir::Expr *lowerObject(bool IsKept);
  void callOutsideLoop(const ir::Expr *Value);
  unsigned addCallee();
  const ir::Expr *lowerPackArguments();

  // LowerDefault.cpp

  const ir::Expr *lowerDefault(unsigned Index);
  bool qualifyNames(const clang::Expr *Default, TokenRange Tokens,
                    std::vector<Hole> &Holes);

  // Constructors.cpp

  const ir::Expr *lowerNew();
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_CALLLOWERER_H
