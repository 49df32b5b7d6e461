// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks the kinds of a project's stacks, and divides memory and registers
/// among them.

#ifndef UNRECURSE_LIB_PLANNING_BUDGETS_H
#define UNRECURSE_LIB_PLANNING_BUDGETS_H

#include "unrecurse/Planning/StackPlan.h"
#include "llvm/ADT/Sequence.h"

namespace unrecurse {

/// The units of a project as if they were one, in which a cycle that several of
/// them compile stands once. Cycles and kernels are known by their index.
struct JoinedUnits {
  explicit JoinedUnits(llvm::ArrayRef<UnitRequest> Units);

  /// A cycle as one unit sees it.
  struct Sighting {
    const Surroundings *Unit;
    const CycleFacts *Cycle;
  };

  /// The one that allows most, as only its cycles use all of the limits.
  const TargetInfo *Target = &TargetInfo::cuda();
  std::vector<PlanRequest> Requests;
  /// Of each cycle, the worst that any unit says.
  std::vector<CycleFacts> Cycles;
  std::vector<llvm::SmallVector<Sighting, 1>> Sightings;
  /// Those of each unit in turn, with the cycles that each reaches.
  std::vector<KernelFacts> Kernels;
  std::vector<std::vector<unsigned>> CyclesIn;
  /// For each unit, where its cycles are here.
  std::vector<std::vector<unsigned>> Indices;

private:
  void add(const UnitRequest &Unit);
  void closeReaches();
};

/// A project's plans while they are made.
struct Draft {
  const JoinedUnits &Facts;
  llvm::MutableArrayRef<StackPlan> Plans;
  llvm::MutableArrayRef<KernelPlan> Kernels;
  llvm::ArrayRef<PlanRequest> Requests = Facts.Requests;
  const TargetInfo &Target = *Facts.Target;

  llvm::iota_range<unsigned> cycles() const {
    return llvm::seq<unsigned>(Requests.size());
  }
  bool hasStack(unsigned C) const { return Plans[C].Shape.FrameBytes != 0; }
  /// The threads that its shared memory is budgeted for, in whole warps.
  unsigned blockSize(unsigned C) const;
  /// Those that reach fewer come first, which puts callees before callers.
  std::vector<unsigned> calleesFirst(llvm::ArrayRef<unsigned> Cycles) const;
};

/// Gives each stack its kind, and says why. One that uses shared memory may
/// still turn out not to fit.
void chooseKinds(const Draft &File, const Options &Opts);
/// Gives \p C the best kind without shared memory, which \p Why rules out.
void chooseUnshared(const Draft &File, unsigned C, const llvm::Twine &Why);

/// A stack that does not fit gets another kind.
void budgetSharedMemory(const Draft &File);
/// Also says which loops need the large arena, or must not be inlined.
void budgetLocalMemory(const Draft &File);
/// Keeps every launch that worked from failing for want of registers.
void budgetRegisters(const Draft &File, llvm::ArrayRef<UnitRequest> Units);

} // namespace unrecurse

#endif // UNRECURSE_LIB_PLANNING_BUDGETS_H
