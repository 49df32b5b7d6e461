// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Passes over the IR. Each states the rule that makes it legal.

#ifndef UNRECURSE_PASSES_PASSES_H
#define UNRECURSE_PASSES_PASSES_H

#include "unrecurse/IR/Function.h"

namespace unrecurse {

/// Runs the passes below in order. Gives what stops the rewrite, if the homes
/// that variables need turn out to be closed to them.
std::optional<ir::Obstacle> runPasses(ir::Function &F);

/// Removes empty and unreachable blocks, and joins straight-line ones.
void simplifyGraph(ir::Function &F);

/// Drops arguments that are their own parameter. A parameter that nothing
/// writes, and that no call then changes, is invariant.
void findInvariants(ir::Function &F);

/// Pins what must not move: a variable with a destructor, and one whose address
/// is in use across a call or that is too large to copy there.
void pinVariables(ir::Function &F);

/// A call whose caller then only returns needs no frame.
void findTailCalls(ir::Function &F);

/// Calls that resume by doing nothing but going to the same block, with the
/// same changes to undo, share one resume point.
void mergeResumePoints(ir::Function &F);

/// An integer parameter that nothing writes, and that every call changes by a
/// constant, is changed back on return instead of being saved. Tail calls must
/// leave it alone, as nothing would change it back after them.
void recomputeCounters(ir::Function &F);

/// Saves at each call the variables and members that are read after it.
void layOutFrames(ir::Function &F);

/// Cuts the graph into steps, orders them, and hoists the variables that more
/// than one of them uses.
void formSteps(ir::Function &F);

} // namespace unrecurse

#endif // UNRECURSE_PASSES_PASSES_H
