// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The order of the passes.

#include "unrecurse/Passes/Passes.h"

namespace unrecurse {

using namespace ir;

std::optional<Obstacle> runPasses(Function &F) {
  simplifyGraph(F);
  // Another function's parameters take the place of these while it runs.
  if (!F.Machine)
    findInvariants(F);
  pinVariables(F);
  simplifyGraph(F);
  findTailCalls(F);
  if (!F.Machine)
    recomputeCounters(F);
  mergeResumePoints(F);
  simplifyGraph(F);
  layOutFrames(F);
  formSteps(F);

  for (const Variable &Var : F.variables())
    if (Var.IsHoisted && Var.CannotHoist)
      return Var.CannotHoist;
  return std::nullopt;
}

} // namespace unrecurse
