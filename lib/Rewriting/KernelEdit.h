// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Edits the kernels that reach a loop, and their launches.

#ifndef UNRECURSE_LIB_REWRITING_KERNELEDIT_H
#define UNRECURSE_LIB_REWRITING_KERNELEDIT_H

#include "UserFiles.h"
#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/Planning/StackPlan.h"
#include "unrecurse/Rewriting/UnitRewriter.h"

namespace unrecurse {

/// Whether \p Kernel has an attribute that only nvcc knows, which bounds its
/// registers and cannot stand beside another bound.
bool hasNvccBound(const clang::FunctionDecl &Kernel,
                  const PreprocessorLog &Log);

/// Gives the rewritten cycles of \p Unit their CallerEdits, and warns of a
/// kernel that needs an edit and cannot have it.
void editKernels(llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
                 const UnitPlan &Planned, const Options &Opts,
                 const PreprocessorLog &Log, UserFiles &Files,
                 UnitResult &Unit);

} // namespace unrecurse

#endif // UNRECURSE_LIB_REWRITING_KERNELEDIT_H
