// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks each stack's kind, and then has memory divided among them.

#include "unrecurse/Planning/StackPlan.h"
#include "Budgets.h"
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

static StackPlan startPlan(const PlanRequest &Request,
                           const CycleFacts &Cycle) {
  StackPlan Plan = {.Shape = Request.Shape.value_or(FrameShape())};
  Plan.MaxDepth =
      Request.Options.MaxDepth.value_or(Plan.Shape.ProvenDepth.value_or(0));
  Plan.Id = djbHash(Request.Name);
  Plan.ServesHost = Cycle.OnHost;
  Plan.ServesDevice = Cycle.OnDevice;
  Plan.HasArena = !Cycle.OnDevice || !Cycle.Target->DefaultDepth;
  Plan.SharesInWarp =
      Plan.Shape.SharesCalls && Request.Options.Stack == StackKind::Auto;
  return Plan;
}

std::vector<UnitPlan> planProject(ArrayRef<UnitRequest> Units,
                                  const Options &Opts) {
  JoinedUnits Joined(Units);
  std::vector<StackPlan> Stacks;
  for (auto [Request, Cycle] : zip_equal(Joined.Requests, Joined.Cycles))
    Stacks.push_back(startPlan(Request, Cycle));
  std::vector<KernelPlan> Kernels(Joined.Kernels.size());
  Draft Project = {Joined, Stacks, Kernels};
  chooseKinds(Project, Opts);
  budgetSharedMemory(Project);
  budgetLocalMemory(Project);
  budgetRegisters(Project, Units);
  for (auto [Plan, Request] : zip_equal(Stacks, Joined.Requests))
    Plan.CannotFail = Plan.Shape.FrameBytes && !Request.Options.MaxDepth &&
                      Plan.Shape.ProvenDepth && Plan.Kind < StackKind::Block &&
                      !Plan.mayOverflow() && !Plan.pinsMayOverflow() &&
                      !Plan.Shape.MayPin;

  std::vector<UnitPlan> Plans(Units.size());
  ArrayRef<KernelPlan> Rest = Kernels;
  for (auto [Plan, Unit, Indices] : zip_equal(Plans, Units, Joined.Indices)) {
    for (unsigned C : Indices)
      Plan.Stacks.push_back(Stacks[C]);
    Plan.Kernels = Rest.take_front(Unit.Kernels.size());
    Rest = Rest.drop_front(Unit.Kernels.size());
  }
  return Plans;
}

} // namespace unrecurse
