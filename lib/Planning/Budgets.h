// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Divides memory and registers among the stacks of a file.

#ifndef UNRECURSE_LIB_PLANNING_BUDGETS_H
#define UNRECURSE_LIB_PLANNING_BUDGETS_H

#include "unrecurse/Planning/StackPlan.h"
#include "llvm/ADT/Sequence.h"

namespace unrecurse {

/// A file's plans while they are made. Cycles are known by their index.
struct Draft {
  llvm::ArrayRef<PlanRequest> Requests;
  const Surroundings &Facts;
  const Options &Opts;
  llvm::MutableArrayRef<StackPlan> Plans;
  llvm::MutableArrayRef<KernelPlan> Kernels;

  llvm::iota_range<unsigned> cycles() const {
    return llvm::seq<unsigned>(Requests.size());
  }
  bool hasStack(unsigned C) const { return Plans[C].Shape.FrameBytes != 0; }
  /// The threads that its shared memory is budgeted for, in whole warps.
  unsigned blockSize(unsigned C) const;
  /// Those that reach fewer come first, which puts callees before callers.
  std::vector<unsigned> calleesFirst(llvm::ArrayRef<unsigned> Cycles) const;
};

/// A stack that does not fit gets another kind.
void budgetSharedMemory(const Draft &File);
/// Also says which loops need the large arena, or must not be inlined.
void budgetLocalMemory(const Draft &File);
/// Keeps every launch that worked from failing for want of registers.
void budgetRegisters(const Draft &File, RegisterProbe NativeRegisters);

} // namespace unrecurse

#endif // UNRECURSE_LIB_PLANNING_BUDGETS_H
