// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs a compiler on rewritten copies of its sources.

#ifndef UNRECURSE_LAUNCHER_LAUNCHER_H
#define UNRECURSE_LAUNCHER_LAUNCHER_H

#include "unrecurse/Driver/Driver.h"

namespace unrecurse {

/// Runs Command.Compile, and returns its status unless the tool has one of its
/// own. \p Command was read from \p Args. \p Executable is the real path of the
/// running program.
int launch(Request Command, llvm::ArrayRef<const char *> Args,
           llvm::StringRef Executable);

} // namespace unrecurse

#endif // UNRECURSE_LAUNCHER_LAUNCHER_H
