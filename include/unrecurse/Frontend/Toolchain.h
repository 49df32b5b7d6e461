// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the headers that every parse needs.

#ifndef UNRECURSE_FRONTEND_TOOLCHAIN_H
#define UNRECURSE_FRONTEND_TOOLCHAIN_H

#include "unrecurse/Frontend/CompilerFlags.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>
#include <string>

namespace unrecurse {

using MacroTable = std::map<std::string, std::string>;

struct CudaToolkit {
  std::string Root;
  std::string IncludeDir;
  unsigned Major = 0;
  unsigned Minor = 0;
};

/// What nvcc and its host compiler say about their device pass.
struct NvccSetup {
  /// Without those of the architecture.
  MacroTable Macros;
  /// The host compiler's search path, in order.
  std::vector<std::string> Folders;
  /// What the default, `all` or `native` stands for.
  std::vector<GpuArchitecture> Architectures;
};

/// For HIP or SYCL.
struct OffloadSetup {
  /// The prefix that has the dialect's headers; empty if Clang is to find it.
  std::string Root;
  /// What its compiler predefines in the device's pass, if that answered.
  MacroTable Macros;
};

struct Toolchain {
  /// Empty if there is none and no file needs it.
  CudaToolkit Cuda;
  /// Empty if nvcc was not asked, or did not answer.
  NvccSetup Nvcc;
  OffloadSetup Offload;
  /// Holds Clang's own headers, in `include`.
  std::string ResourceDir;
  /// Holds `unrecurse/stack.cuh`. Empty if the tool was moved without it.
  std::string RuntimeDir;
  /// Where sources and headers are read. An editor adds its unsaved text.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
      llvm::vfs::getRealFileSystem();
};

/// \p Executable is the real path of the running program.
llvm::Expected<Toolchain> findToolchain(const CompilerFlags &Flags,
                                        llvm::StringRef File,
                                        llvm::StringRef Executable);

llvm::Expected<std::string> findRuntimeDir(llvm::StringRef Executable);

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_TOOLCHAIN_H
