// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Words a Session's findings for a terminal.

#ifndef UNRECURSE_DRIVER_DIAGNOSTICS_H
#define UNRECURSE_DRIVER_DIAGNOSTICS_H

#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Session/Session.h"

namespace unrecurse {

/// A Session that does what \p Command asks.
Session sessionFor(const Request &Command);

/// Each message once, as Clang would print it.
std::string renderFindings(const Findings &Found, const Request &Command);
/// For bad input that has no place in a source file.
std::string renderFailure(llvm::StringRef Text, const Request &Command);

/// "'f'", or "'f', 'g' and 'h'". An interpreter's cycle may have hundreds,
/// which the report names.
std::string quotedNames(llvm::ArrayRef<std::string> Names);

ExitStatus statusOf(const Findings &Found, const Request &Command);

} // namespace unrecurse

#endif // UNRECURSE_DRIVER_DIAGNOSTICS_H
