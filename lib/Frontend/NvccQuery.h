// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Asks nvcc how it would preprocess a file.

#ifndef UNRECURSE_LIB_FRONTEND_NVCCQUERY_H
#define UNRECURSE_LIB_FRONTEND_NVCCQUERY_H

#include "unrecurse/Frontend/Toolchain.h"

namespace unrecurse {

/// Empty if \p Cuda has no nvcc that runs with \p Flags.
NvccSetup queryNvcc(const CudaToolkit &Cuda, const CompilerFlags &Flags);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_NVCCQUERY_H
