// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads a command line written for nvcc, NVRTC, or a compiler that is built on
/// Clang.

#ifndef UNRECURSE_FRONTEND_COMPILERFLAGS_H
#define UNRECURSE_FRONTEND_COMPILERFLAGS_H

#include "unrecurse/Target/TargetInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace unrecurse {

/// `sm_90a` is {90, 'a'}.
struct GpuArchitecture {
  unsigned Number = 0;
  char Suffix = 0;

  auto operator<=>(const GpuArchitecture &) const = default;
};

enum class Language { Cuda, Cxx, Hip, Sycl };
enum class CompilerKind { Nvcc, Clang, Nvrtc };

/// The part of a command line that decides how code is read.
struct CompilerFlags {
  /// Macros, include paths and language options, as Clang spells them.
  std::vector<std::string> ClangArgs;
  /// The flags of nvcc that change the device code it makes of the same text.
  std::vector<std::string> CodegenArgs;
  /// The flags of nvcc that change its predefined macros and search path.
  std::vector<std::string> SetupArgs;
  /// The files that some of the flags were read from.
  std::vector<std::string> OptionsFiles;
  /// In ascending order; empty for nvcc's default.
  std::vector<GpuArchitecture> Architectures;
  /// The last of AMD's that is named, such as `gfx90a:xnack+`.
  std::string AmdArchitecture;
  /// Whose macros the code sees.
  CompilerKind Dialect = CompilerKind::Nvcc;
  /// What NVRTC is asked to instantiate, such as `kernel<float>`.
  std::vector<std::string> NameExpressions;
  /// The compiler that will build the code, if that is known.
  std::string CompilerPath;
  std::string CudaPath;
  std::string RocmPath;
  std::string ResourceDir;
  bool RelocatableDeviceCode = false;
  bool OptiX = false;
  bool Sycl = false;
  /// From `-x`, or from what else is known of the file.
  std::optional<Language> NamedLanguage;
  /// Set by the tool's own `--host`. Without it, no file is plain C++.
  bool ReadsHostCode = false;
  /// An editor must not run the programs that an opened project names.
  bool MayRunCompiler = true;

  Language languageOf(llvm::StringRef File) const;
  const TargetInfo &targetOf(llvm::StringRef File) const;
  /// Whether the device code of \p File is linked with that of others.
  bool isRelocatable(llvm::StringRef File) const;
};

/// \p Path as a process that runs in \p Directory means it.
std::string resolvePath(llvm::StringRef Directory, llvm::StringRef Path);

/// Drops file names and the flags that only matter after parsing. A flag that
/// neither compiler knows is an error, unless it is meant for the host
/// compiler.
llvm::Expected<CompilerFlags>
parseCompilerFlags(llvm::ArrayRef<std::string> Args,
                   CompilerKind Dialect = CompilerKind::Nvcc);

/// \p Args between the flags of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
std::vector<std::string> withNvccEnvironment(llvm::ArrayRef<std::string> Args);

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_COMPILERFLAGS_H
