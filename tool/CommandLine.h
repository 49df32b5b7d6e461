// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The options of the unrecurse program.

#ifndef UNRECURSE_TOOL_COMMANDLINE_H
#define UNRECURSE_TOOL_COMMANDLINE_H

#include "unrecurse/Driver/Driver.h"

namespace unrecurse {

/// Prints the error if there is one. `--help` and `--version` do not return.
std::optional<Request> parseCommandLine(llvm::ArrayRef<const char *> Args);

} // namespace unrecurse

#endif // UNRECURSE_TOOL_COMMANDLINE_H
