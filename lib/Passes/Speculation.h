// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides which code may run before the recursive call that it follows.

#ifndef UNRECURSE_LIB_PASSES_SPECULATION_H
#define UNRECURSE_LIB_PASSES_SPECULATION_H

#include "unrecurse/IR/Function.h"

namespace unrecurse {

/// Where code stands after its call.
struct LaterUse {
  /// A test comes between the call and the code.
  bool IsGuarded = false;
  /// Nothing looks at the value.
  bool IsDiscarded = false;
  /// The variable that the value is converted for.
  const ir::Variable *Into = nullptr;
};

/// \p E in a form that can run before the call, or null. It must do nothing
/// that can be seen, and give the same there. If the original might never get
/// to it, the form can neither fail nor overflow, whatever its variables hold.
const ir::Expr *moveBeforeCall(const ir::Expr *E, ir::Function &F,
                               LaterUse Use = {});

} // namespace unrecurse

#endif // UNRECURSE_LIB_PASSES_SPECULATION_H
