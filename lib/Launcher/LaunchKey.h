// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A name for all that a launch depends on, other than the headers it reads.

#ifndef UNRECURSE_LIB_LAUNCHER_LAUNCHKEY_H
#define UNRECURSE_LIB_LAUNCHER_LAUNCHKEY_H

#include "FileSnapshot.h"
#include "Staging.h"

namespace unrecurse {

/// \p Args are the tool's own command line. The files that go into the key are
/// added to \p Seen. Nothing if the launch depends on what cannot be named.
std::optional<std::string>
keyOf(const Launch &Run, llvm::ArrayRef<const char *> Args, FileSnapshot &Seen);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_LAUNCHKEY_H
