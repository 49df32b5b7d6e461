// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the effects of the user's code, and of the functions that it calls.

#ifndef UNRECURSE_ANALYSIS_BODY_EFFECTSCANNER_H
#define UNRECURSE_ANALYSIS_BODY_EFFECTSCANNER_H

#include "unrecurse/Analysis/Body/BodyInput.h"
#include "unrecurse/Support/Effects.h"
#include "clang/AST/ExprCXX.h"

namespace unrecurse {

class EffectScanner {
public:
  explicit EffectScanner(const BodyInput &Input);

  /// Of one call of the function, not counting the calls that it makes of its
  /// own cycle.
  Effects ofBody();
  /// Absent where another configuration may compile the body differently.
  std::optional<Effects> of(const clang::Stmt *S);
  /// The same for the text \p E of a template, whose \p Instances tell more.
  std::optional<Effects> of(const clang::Expr *E,
                            llvm::ArrayRef<const clang::Expr *> Instances);

private:
  Effects scan(const clang::Stmt *S);
  Effects scanNode(const clang::Stmt *S);
  Effects scanCall(const clang::CallExpr *Call);
  Effects scanCallee(const clang::FunctionDecl *Callee);
  bool isSameEverywhere(const clang::FunctionDecl *Definition) const;
  Effects ofName(const clang::DeclRefExpr *Name) const;
  Effects ofLoadThrough(const clang::Expr *Pointer) const;

  const BodyInput Input;
  const bool BodyVaries;
  llvm::DenseMap<const clang::FunctionDecl *, Effects> Callees;
  /// Lowering asks about an expression and then about each of its operands.
  llvm::DenseMap<const clang::Stmt *, Effects> Scanned;
  llvm::DenseSet<const clang::Stmt *> OwnCalls;
  /// The innermost of the callees that are being scanned, and their number.
  const clang::FunctionDecl *Inside = nullptr;
  unsigned CallDepth = 0;
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_EFFECTSCANNER_H
