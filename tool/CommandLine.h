// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The options of the unrecurse program.

#ifndef UNRECURSE_TOOL_COMMANDLINE_H
#define UNRECURSE_TOOL_COMMANDLINE_H

#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Tuning/Tuner.h"
#include <variant>

namespace unrecurse {

using Invocation = std::variant<Request, TuningRequest>;

/// Prints the error if there is one. `--help` and `--version` do not return.
std::optional<Invocation> parseCommandLine(llvm::ArrayRef<const char *> Args);

} // namespace unrecurse

#endif // UNRECURSE_TOOL_COMMANDLINE_H
