// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The cycles that only the device link shows.

#ifndef UNRECURSE_LIB_LAUNCHER_DEVICELINK_H
#define UNRECURSE_LIB_LAUNCHER_DEVICELINK_H

#include "unrecurse/Frontend/CompileCommand.h"

namespace unrecurse {

/// Whether \p Compile may join the device code of several files.
bool mayLinkDeviceCode(const CompileCommand &Compile);

/// For each cycle in the output of \p Compile that none of its files has whole.
/// The others were the business of the commands that compiled them.
std::string warnOfSpanningCycles(const CompileCommand &Compile);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_DEVICELINK_H
