// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The Clang command that reads a file as its compiler's device pass would, or
/// as plain C++.

#ifndef UNRECURSE_FRONTEND_CLANGCOMMAND_H
#define UNRECURSE_FRONTEND_CLANGCOMMAND_H

#include "unrecurse/Frontend/CompilerFlags.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace unrecurse {

/// The header that a command for CUDA includes first.
constexpr llvm::StringLiteral PreludeName = "nvcc-prelude.h";

/// Turns on the parts of that header which only the tool's own parser can read.
constexpr llvm::StringLiteral OwnParserMacro = "__UNRECURSE_PARSER__";

struct ClangCommand {
  std::vector<std::string> Args;
  /// The real files, and the headers that only this command has.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
};

ClangCommand makeClangCommand(llvm::StringRef File, const CompilerFlags &Flags,
                              const Toolchain &Tools);

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_CLANGCOMMAND_H
