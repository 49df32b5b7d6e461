// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Asks the user's compiler how it would read a file.

#ifndef UNRECURSE_LIB_FRONTEND_COMPILERQUERY_H
#define UNRECURSE_LIB_FRONTEND_COMPILERQUERY_H

#include "unrecurse/Frontend/Toolchain.h"

namespace unrecurse {

/// Empty if \p Cuda has no nvcc that runs with \p Flags.
NvccSetup queryNvcc(const CudaToolkit &Cuda, const CompilerFlags &Flags);

/// What a driver like Clang's predefines under the flags in \p Mode. Empty if
/// it does not run, or must not.
MacroTable queryMacros(llvm::StringRef Compiler,
                       llvm::ArrayRef<std::string> Mode,
                       const CompilerFlags &Flags);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_COMPILERQUERY_H
