// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Passes over the IR. Each states the rule that makes it legal. Those that can
/// be turned off say whether they changed anything.

#ifndef UNRECURSE_PASSES_PASSES_H
#define UNRECURSE_PASSES_PASSES_H

#include "unrecurse/IR/Cycle.h"
#include "unrecurse/Support/Options.h"
#include "llvm/Support/Error.h"

namespace unrecurse {

struct PassOptions {
  const CycleOptions &Cycle;
  const std::set<Pass> &Disabled;
  /// The loop may use warp intrinsics without being asked to.
  bool MayUseWarp;
  /// What `smallest-first` gives, as readSize() made it.
  const ir::Expr *Size = nullptr;
};

/// Runs the passes below in the order of its table. Gives what stops the
/// rewrite, if the homes that variables need turn out to be closed to them.
std::optional<ir::Obstacle> runPasses(ir::Cycle &C, const PassOptions &Options);

/// Removes empty and unreachable blocks, and joins straight-line ones.
void simplifyGraph(ir::Function &F);

/// A value is invariant if each function has a parameter of its type for it,
/// nothing writes those, and every call passes it on. Drops its arguments, and
/// in a loop in place any argument that is its own parameter.
bool findInvariants(ir::Cycle &C);

/// Pins what must not move: a variable with a destructor, and one whose address
/// is in use across a call or that is too large to copy there.
void pinVariables(ir::Function &F);

/// The depth is bounded if an integer parameter that nothing writes starts from
/// known values, every call moves it by a constant, and every chain of such
/// moves reaches a value for which the function's tests allow no call.
bool boundDepth(ir::Function &F);

/// Where such a parameter shows that all of a call's own calls are leaves, the
/// original body can run it, with a second copy for them.
bool inlineLastLevel(ir::Function &F);

/// Terms go straight into one total if one associative and commutative
/// operation combines them, nothing else looks at a partial result, and on
/// every path each partial result reaches the return exactly once. All
/// functions must return the same type.
bool accumulateResults(ir::Cycle &C, bool ReordersFloats);

/// If every caller does nothing with a true result (or a false one) but return
/// it, the first such result ends the loop, and no caller need test for it.
bool endSearchesEarly(ir::Function &F);

llvm::Expected<const ir::Expr *> readSize(ir::Function &F,
                                          llvm::StringRef Text);
/// Legal by the user's promise that the final calls are independent.
std::optional<ir::Obstacle> runSmallestFirst(ir::Function &F,
                                             const ir::Expr *Size);

/// A call whose caller then only returns needs no frame.
bool findTailCalls(ir::Function &F);

/// Any lane can resume a frame if the function has an integer reduction, no
/// effects, and reads nothing that depends on the thread or follows a pointer.
bool shareCallsInWarp(ir::Function &F);
/// The same for a block, where the user's promise covers the effects.
std::optional<ir::Obstacle> shareCallsInPool(ir::Function &F);

/// Code after a call may run before it if it has no effects, does not use the
/// result, and reads no memory that a call could write. If the call may be
/// the last thing that runs, the code must also be unable to fail. If it shows
/// that the caller would only return, the call is a tail call.
bool dropLastFrames(ir::Function &F);

/// The arguments of a last call may be evaluated before the call that precedes
/// it, on the same terms; under a condition, only if that cannot fail. Sites
/// whose pending calls have one condition are merged if \p Merges.
bool pushPendingCalls(ir::Function &F, bool Merges);

/// Tests at the function's start that have no effects can be made by each
/// caller, just before the call. Those of a pending call can be made before it
/// is pushed, if they commute with calls and its leaves only accumulate.
/// Another function can make only tests whose text means the same everywhere.
bool testBaseCasesInCallers(ir::Cycle &C);

/// An integer parameter that nothing writes, and that every call changes by a
/// constant, is changed back on return instead of being saved. Tail calls must
/// leave it alone, as nothing would change it back after them.
bool recomputeCounters(ir::Function &F);

/// A variable that keeps its first value is worked out again on return, if that
/// is cheap, exact, and needs only such variables that are at hand anyway.
bool recomputeValues(ir::Function &F);

/// Calls that resume by doing nothing but going to the same block, with the
/// same changes to undo, share one resume point.
bool mergeResumePoints(ir::Function &F);

/// Pinned variables share their bytes if no path has them alive together. One
/// that may have a destructor keeps its own, as its record may have to end it.
void overlayPins(ir::Function &F);

/// Saves at each call the variables and members that are read after it.
void layOutFrames(ir::Function &F);

/// Cuts the graph into steps, orders them, and hoists the variables that more
/// than one of them uses.
void formSteps(ir::Function &F);
/// Lets the function pop its own frames, in a step before its resume points. A
/// lone resume point then needs no tag.
void addReturnStep(ir::Function &F);
/// Refuses a variable that must leave its step, and cannot.
std::optional<ir::Obstacle> checkHoisting(const ir::Function &F);
/// A step that only the arms of one branch lead to, and all of them, follows
/// it.
void findJoins(ir::Function &F);

/// Puts the values of one or two bytes side by side, so that they share words.
bool packFrames(ir::Function &F);
/// Keeps the resume point in one byte, if that saves a word.
bool narrowTags(ir::Function &F);

/// Refuses frames that plainly differ between the threads of a block.
std::optional<ir::Obstacle> checkFramesForBlock(const ir::Function &F);

/// Tests where each call that may leave the cycle lands. Every other pass needs
/// this one to have run.
void expandDispatch(ir::Function &F);

} // namespace unrecurse

#endif // UNRECURSE_PASSES_PASSES_H
