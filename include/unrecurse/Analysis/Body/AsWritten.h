// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sees through the nodes that the compiler puts around an expression.

#ifndef UNRECURSE_ANALYSIS_BODY_ASWRITTEN_H
#define UNRECURSE_ANALYSIS_BODY_ASWRITTEN_H

namespace clang {
class Expr;
} // namespace clang

namespace unrecurse {

/// The operand of \p E, if \p E has no text of its own; else null.
const clang::Expr *implicitOperand(const clang::Expr *E);
/// The node that the user wrote.
const clang::Expr *asWritten(const clang::Expr *E);

/// The operand whose object gives \p E its value, as `s.x` does in `++s.x` and
/// `(g(), s.x = 1)`; or else \p E.
const clang::Expr *valueSource(const clang::Expr *E);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_ASWRITTEN_H
