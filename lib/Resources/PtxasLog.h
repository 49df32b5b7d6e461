// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads what `ptxas -v` prints.

#ifndef UNRECURSE_LIB_RESOURCES_PTXASLOG_H
#define UNRECURSE_LIB_RESOURCES_PTXASLOG_H

#include "unrecurse/Support/KernelReport.h"
#include "llvm/ADT/StringMap.h"

namespace unrecurse {

class PtxasLog {
public:
  /// \p Text is that of an optimised build, which lists each kernel's callees
  /// after it.
  explicit PtxasLog(llvm::StringRef Text);

  /// \p Symbol is the kernel's name as Clang mangles it.
  std::optional<CompiledKernel> find(llvm::StringRef Symbol) const;

private:
  /// By demangled name, as nvcc mangles internal names its own way.
  llvm::StringMap<CompiledKernel> Kernels;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_RESOURCES_PTXASLOG_H
