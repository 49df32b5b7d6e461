// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks each stack's kind, and then has memory divided among them.

#include "unrecurse/Planning/StackPlan.h"
#include "Budgets.h"
#include "KindChoice.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DJB.h"

using namespace llvm;

namespace unrecurse {

std::vector<unsigned> Draft::calleesFirst(ArrayRef<unsigned> Cycles) const {
  std::vector<unsigned> Order = Cycles;
  std::ranges::sort(Order, {}, [&](unsigned C) {
    return std::pair(Facts.Cycles[C].Reaches.size(), C);
  });
  return Order;
}

static StackPlan startPlan(const PlanRequest &Request, const CycleFacts &Cycle,
                           ArrayRef<KernelFacts> Kernels, const Options &Opts) {
  auto [Kind, Reason] = chooseKind(Request, Cycle, Kernels, Opts);
  StackPlan Plan = {.Kind = Kind, .Reason = std::move(Reason)};
  Plan.Shape = Request.Shape.value_or(FrameShape());
  Plan.MaxDepth =
      Request.Options.MaxDepth.value_or(Plan.Shape.ProvenDepth.value_or(0));
  Plan.Id = djbHash(Request.Name);
  Plan.ServesHost = Cycle.OnHost;
  Plan.ServesDevice = Cycle.OnDevice;
  Plan.SharesInWarp =
      Plan.Shape.SharesCalls && Request.Options.Stack == StackKind::Auto;
  for (unsigned K : Cycle.Kernels)
    if (std::optional<unsigned> Bound = Kernels[K].MaxRegisters)
      Plan.MaxRegisters = std::min(*Bound, Plan.MaxRegisters.value_or(*Bound));
  return Plan;
}

std::vector<StackPlan> planStacks(ArrayRef<PlanRequest> Requests,
                                  const Surroundings &Facts,
                                  const Options &Opts) {
  std::vector<StackPlan> Plans;
  for (auto [Request, Cycle] : zip_equal(Requests, Facts.Cycles))
    Plans.push_back(startPlan(Request, Cycle, Facts.Kernels, Opts));
  Draft File = {Requests, Facts, Plans};
  budgetSharedMemory(File);
  budgetLocalMemory(File);
  return Plans;
}

} // namespace unrecurse
