// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Asks the compiler what kernels cost.

#ifndef UNRECURSE_RESOURCES_RESOURCES_H
#define UNRECURSE_RESOURCES_RESOURCES_H

#include "unrecurse/Support/KernelReport.h"
#include "unrecurse/Support/SourceSet.h"
#include "unrecurse/Target/Gpu.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace unrecurse {

struct CompilerFlags;
struct Toolchain;

/// The kernels of one compilation.
struct KernelFigures {
  unsigned Architecture = 0;
  /// Demangled, as nvcc mangles internal names its own way.
  llvm::StringMap<CompiledKernel> ByName;

  /// With its occupancy. Nothing if the architecture is not known.
  std::optional<CompiledKernel> find(const KernelReport &Kernel) const;
};

/// Takes seconds. Empty if \p File cannot be compiled on its own. An
/// \p Architecture of zero is nvcc's default.
KernelFigures measureOriginal(llvm::StringRef File, unsigned Architecture,
                              const CompilerFlags &Flags,
                              const Toolchain &Tools);

/// `-maxrregcount`.
std::optional<unsigned> registerCap(const CompilerFlags &Flags);

/// Gives the registers of the kernel with a symbol before any rewrite, if the
/// compiler can be asked. The first question takes seconds. The arguments must
/// outlive the result.
std::function<std::optional<unsigned>(llvm::StringRef)>
nativeRegisters(llvm::StringRef File, const CompilerFlags &Flags,
                const Toolchain &Tools);

/// Fills in what those of \p Kernels that are in \p File need on \p Device, and
/// judges them again. It compiles the file as it is and as \p Sources rewrite
/// it. If that fails it still gives the figures that need no compiler.
llvm::Error measureKernels(llvm::MutableArrayRef<KernelReport> Kernels,
                           llvm::StringRef File, const Gpu &Device,
                           const SourceSet &Sources, const CompilerFlags &Flags,
                           const Toolchain &Tools);

} // namespace unrecurse

#endif // UNRECURSE_RESOURCES_RESOURCES_H
