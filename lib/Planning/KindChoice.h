// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks the kind of each cycle's stack, and says why.

#ifndef UNRECURSE_LIB_PLANNING_KINDCHOICE_H
#define UNRECURSE_LIB_PLANNING_KINDCHOICE_H

#include "unrecurse/Planning/StackPlan.h"
#include "llvm/ADT/Twine.h"

namespace unrecurse {

struct KindChoice {
  StackKind Kind;
  std::string Reason;
};

/// A kind that uses shared memory may still turn out not to fit.
KindChoice chooseKind(const PlanRequest &Request, const CycleFacts &Cycle,
                      llvm::ArrayRef<KernelFacts> Kernels, const Options &Opts);

/// The best kind without shared memory, which is ruled out by \p Why.
KindChoice chooseUnshared(const PlanRequest &Request, const CycleFacts &Cycle,
                          const llvm::Twine &Why);

} // namespace unrecurse

#endif // UNRECURSE_LIB_PLANNING_KINDCHOICE_H
