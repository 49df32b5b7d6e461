// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What runs when a statement does, including what the compiler adds. Every
/// analysis of effects walks code this way.

#ifndef UNRECURSE_ANALYSIS_BODY_EVALUATEDCODE_H
#define UNRECURSE_ANALYSIS_BODY_EVALUATEDCODE_H

#include "unrecurse/Source/Configurations.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"

namespace unrecurse {

/// Whether it is `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
bool isBuiltinVariable(const clang::VarDecl &Variable);

/// The operands and statements that \p S may run, without the bodies of the
/// functions that it calls.
llvm::SmallVector<const clang::Stmt *> evaluatedParts(const clang::Stmt *S);
/// The initialisers and the body.
llvm::SmallVector<const clang::Stmt *>
evaluatedParts(const clang::FunctionDecl *Definition);

struct Invocation {
  /// Null unless it is a direct call or a construction.
  const clang::FunctionDecl *Callee = nullptr;
  /// What becomes `this`, except for a constructor.
  const clang::Expr *Object = nullptr;
  /// From the first parameter's on.
  llvm::ArrayRef<const clang::Expr *> Arguments;
};
Invocation invocationOf(const clang::Stmt *S);

/// Whether \p S, apart from its evaluated parts, is known to be no more than a
/// built-in operation, a jump, or the call of a function or a constructor, in
/// every configuration that compiles \p User. Anything else may do anything.
bool isUnderstood(const clang::Stmt *S, const Configurations &Configs,
                  const clang::FunctionDecl *User);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_EVALUATEDCODE_H
