// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the stacks of a translation unit cost, kernel by kernel.

#ifndef UNRECURSE_RESOURCES_RESOURCES_H
#define UNRECURSE_RESOURCES_RESOURCES_H

#include "unrecurse/Output/SourceSet.h"
#include "unrecurse/Support/KernelReport.h"
#include "unrecurse/Target/Gpu.h"
#include "llvm/ADT/ArrayRef.h"

namespace unrecurse {

struct CompilerFlags;
struct Message;
struct Toolchain;
struct UnitResult;

/// The kernels that reach a cycle. \p File is the unit's main file.
std::vector<KernelReport> describeKernels(const UnitResult &Unit,
                                          llvm::StringRef File);

/// A remark for each line that sets `cudaLimitStackSize`.
std::vector<Message> adviseOnStackLimits(const UnitResult &Unit);

/// For BuildFacts::RegisterCap.
std::optional<unsigned> registerCap(const CompilerFlags &Flags);

/// For BuildFacts::NativeRegisters. The arguments must outlive the result.
std::function<std::optional<unsigned>(llvm::StringRef)>
nativeRegisters(llvm::StringRef File, const CompilerFlags &Flags,
                const Toolchain &Tools);

/// Fills in what those of \p Kernels that are in \p File need on \p Device. To
/// that end it compiles the file as it is and as \p Sources rewrite it. If that
/// fails it warns, and gives the figures that need no compiler.
void measureKernels(llvm::MutableArrayRef<KernelReport> Kernels,
                    llvm::StringRef File, const Gpu &Device,
                    const SourceSet &Sources, const CompilerFlags &Flags,
                    const Toolchain &Tools);

} // namespace unrecurse

#endif // UNRECURSE_RESOURCES_RESOURCES_H
