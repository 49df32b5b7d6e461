// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Integers that are the same in every configuration.

#ifndef UNRECURSE_ANALYSIS_GRAPH_FIXEDVALUE_H
#define UNRECURSE_ANALYSIS_GRAPH_FIXEDVALUE_H

#include "unrecurse/Source/BuildFacts.h"
#include <cstdint>
#include <optional>

namespace clang {
class ASTContext;
class Expr;
} // namespace clang

namespace unrecurse {

/// The value of a small literal, or of a constant that is one, unless a macro
/// or an `#if` has a say in it.
std::optional<int> fixedValue(const clang::Expr *E,
                              const clang::ASTContext &Context,
                              const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_GRAPH_FIXEDVALUE_H
