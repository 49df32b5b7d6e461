// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the passes that move and copy code have in common.

#ifndef UNRECURSE_LIB_PASSES_REWRITES_H
#define UNRECURSE_LIB_PASSES_REWRITES_H

#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/DenseSet.h"

namespace unrecurse {

/// The variables that anything but a call's arguments may change.
llvm::DenseSet<const ir::Variable *>
findWritten(llvm::ArrayRef<ir::Block *> Blocks);

/// The blocks that end in a call.
std::vector<ir::Block *> callers(const ir::Function &F);

/// Whether \p B ends in a call that it can get to again.
bool callsInLoop(const ir::Function &F, const ir::Block *B);

/// The function that the call at the end of \p B runs, or the first that it
/// may.
const ir::Function &calleeOf(const ir::Function &F, const ir::Block &B);

/// The first block from \p B on that does more than jump.
ir::Block *skipJumps(ir::Block *B);

bool writesVariables(const ir::Expr *E);

bool areSame(const ir::Expr *A, const ir::Expr *B);

/// Text by which to compare types.
std::string spellType(const ir::Expr *Type);
/// Whether \p Type is an integer in every configuration.
bool isPlainInteger(const ir::Expr *Type);

/// Whether a variable can hold an argument for \p Parameter.
bool canHoldArgument(const ir::Variable *Parameter);
/// \p Spelled is the type as \p F spells it, if the parameter is not its own.
ir::Variable *addArgumentHolder(ir::Function &F, const ir::Variable *Parameter,
                                llvm::StringRef Prefix,
                                const ir::Expr *Spelled = nullptr);

/// Evaluates arguments of the call that ends \p B into variables, so that code
/// can go between them and the call: those with effects, and those that are
/// \p Wanted.
using ArgumentFilter =
    llvm::function_ref<bool(const ir::Variable *Parameter, const ir::Expr *)>;
bool canHoldArguments(const ir::Function &F, const ir::Block &B,
                      ArgumentFilter Wanted);
void holdArguments(ir::Function &F, ir::Block &B, ArgumentFilter Wanted);

/// Moves the call that ends \p B to a new block, as a tail call.
ir::Block *splitOffTailCall(ir::Function &F, ir::Block &B);
ir::Block *addResumePoint(ir::Function &F, ir::Terminator Then);

/// Moves the comments of \p From, which is going away, to the end of \p To.
void moveComments(ir::Block &From, ir::Block &To);

/// A tail call that is all that is left to do, perhaps under a Test.
struct PendingCall {
  ir::Block *Test, *Call;
};
std::optional<PendingCall> findPendingCall(ir::Block *Resume,
                                           const ir::Function &F);

/// \p E as \p Callee would see it, given a variable for each parameter that
/// \p Arguments change. Null if its text cannot be taken out of its scope.
const ir::Expr *substitute(const ir::Expr *E, ir::Function &F,
                           const ir::Function &Callee,
                           llvm::ArrayRef<const ir::Expr *> Arguments);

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

#endif // UNRECURSE_LIB_PASSES_REWRITES_H
