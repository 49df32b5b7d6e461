// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the launcher is to do with a compiler's command.

#ifndef UNRECURSE_LIB_LAUNCHER_READCOMMAND_H
#define UNRECURSE_LIB_LAUNCHER_READCOMMAND_H

#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Frontend/CompileCommand.h"

namespace unrecurse {

/// Leaves \p Result empty if the command has nothing to rewrite or to check.
/// After an error, it may still have other sources.
/// The compiler learns where the runtime is, through \p Command or this
/// process's environment.
llvm::Error readCommand(Request &Command, llvm::StringRef Executable,
                        std::optional<CompileCommand> &Result);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_READCOMMAND_H
