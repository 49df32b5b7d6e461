// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the kernels in compiled device code cost.

#ifndef UNRECURSE_LIB_LAUNCHER_DEVICEKERNELS_H
#define UNRECURSE_LIB_LAUNCHER_DEVICEKERNELS_H

#include "unrecurse/Resources/Resources.h"

namespace unrecurse {

/// From the machine code for the newest architecture in a compiler's outputs,
/// which need not exist. It does not record spills, and its local memory is
/// that of the kernel's own frame.
KernelFigures readDeviceKernels(llvm::ArrayRef<std::string> Paths);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_DEVICEKERNELS_H
