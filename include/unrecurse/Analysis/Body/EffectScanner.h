// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the effects of the user's code, and of the functions that it calls.

#ifndef UNRECURSE_ANALYSIS_BODY_EFFECTSCANNER_H
#define UNRECURSE_ANALYSIS_BODY_EFFECTSCANNER_H

#include "unrecurse/Lowering/Lower.h"
#include "clang/AST/ExprCXX.h"

namespace unrecurse {

class EffectScanner {
public:
  explicit EffectScanner(const LoweringInput &Input);

  /// Of one call of the function, not counting the calls that it makes of its
  /// own cycle.
  ir::Effects ofBody();
  /// Absent where another configuration may compile the body differently.
  std::optional<ir::Effects> of(const clang::Stmt *S);

private:
  ir::Effects scan(const clang::Stmt *S);
  ir::Effects scanNode(const clang::Stmt *S);
  ir::Effects scanCall(const clang::CallExpr *Call);
  ir::Effects scanCallee(const clang::FunctionDecl *Callee);
  bool isSameEverywhere(const clang::FunctionDecl *Definition) const;
  ir::Effects ofName(const clang::DeclRefExpr *Name) const;

  const LoweringInput &Input;
  const bool BodyVaries;
  llvm::DenseMap<const clang::FunctionDecl *, ir::Effects> Callees;
  /// Lowering asks about an expression and then about each of its operands.
  llvm::DenseMap<const clang::Stmt *, ir::Effects> Scanned;
  llvm::DenseSet<const clang::Stmt *> OwnCalls;
  unsigned CallDepth = 0;
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_EFFECTSCANNER_H
