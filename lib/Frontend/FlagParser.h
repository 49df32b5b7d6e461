// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The flag parser's interface for whole compile commands.

#ifndef UNRECURSE_LIB_FRONTEND_FLAGPARSER_H
#define UNRECURSE_LIB_FRONTEND_FLAGPARSER_H

#include "unrecurse/Frontend/CompilerFlags.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace unrecurse {

struct FlagContext {
  CompilerKind Dialect = CompilerKind::Nvcc;
  bool AllowsUnknownFlags = false;
  /// Where the compiler runs; empty for the working directory.
  llvm::StringRef Directory;
  /// Sees each option under nvcc's long name for it, and each input under the
  /// empty name. A value that is written in an argument points into it.
  llvm::function_ref<void(llvm::StringRef Name, llvm::StringRef Value)> Observe;
};

llvm::Expected<CompilerFlags> parseFlags(llvm::ArrayRef<std::string> Args,
                                         const FlagContext &Context);

/// Splits \p Text as a shell would.
std::vector<std::string> splitArguments(llvm::StringRef Text);

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_FLAGPARSER_H
