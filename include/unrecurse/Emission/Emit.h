// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns the IR and its plan into the text of a function's body.

#ifndef UNRECURSE_EMISSION_EMIT_H
#define UNRECURSE_EMISSION_EMIT_H

#include "unrecurse/IR/Function.h"
#include "unrecurse/Planning/StackPlan.h"

namespace unrecurse {

struct BodyStyle {
  /// What the body's outermost statements start with, and what each level of
  /// nesting adds.
  std::string Indent, IndentUnit;
  /// Whether a generated name would clash with a name or macro of the user's.
  llvm::function_ref<bool(llvm::StringRef)> IsTaken;
  /// The body declares some name twice, in scopes that the loop may nest.
  bool RepeatsName = false;
  /// It is no template, and C++14, so that other functions can ask its sizes.
  bool IsMeasurable = false;
  /// The line of a location, for an ir::lineMark(); zero if none is wanted.
  llvm::function_ref<unsigned(ir::SourceLoc)> LineOf;
};

struct EmittedBody {
  /// Whole lines, to go between the braces.
  std::string Text;
  bool UsesRuntime = false;
  /// Set if a variable cannot be given the storage that it needs.
  std::optional<ir::Obstacle> Failure;
  /// The condition for `if constexpr`, if it is for one instantiation.
  std::string IsInstance;
};

EmittedBody emitBody(const ir::Function &F, const StackPlan &Plan,
                     const BodyStyle &Style);

std::string spell(ir::Primitive Does, llvm::ArrayRef<std::string> Operands);

} // namespace unrecurse

#endif // UNRECURSE_EMISSION_EMIT_H
