// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns the files, flags and compilation database of a request into units.

#ifndef UNRECURSE_LIB_DRIVER_INPUTS_H
#define UNRECURSE_LIB_DRIVER_INPUTS_H

#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Session/Session.h"

namespace unrecurse {

/// \p Executable is the real path of the running program. \p ProgramFiles gets
/// the real paths of all files of the build, even those that are left out.
llvm::Expected<std::vector<Unit>>
findUnits(const Request &Command, llvm::StringRef Executable,
          std::vector<std::string> &ProgramFiles);

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_INPUTS_H
