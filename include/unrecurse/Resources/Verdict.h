// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Says whether a kernel is likely to gain from its loops.

#ifndef UNRECURSE_RESOURCES_VERDICT_H
#define UNRECURSE_RESOURCES_VERDICT_H

#include "unrecurse/Support/KernelReport.h"

namespace unrecurse {

/// From the plans of \p Kernel, and whichever figures there are.
Verdict judge(const KernelReport &Kernel,
              const std::optional<CompiledKernel> &Before = std::nullopt,
              const std::optional<CompiledKernel> &After = std::nullopt);

/// Whether the spills could make a loss, unless the original has them too.
bool spillsHeavily(const CompiledKernel &After);

} // namespace unrecurse

#endif // UNRECURSE_RESOURCES_VERDICT_H
