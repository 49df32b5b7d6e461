// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns a crash or a lack of memory into an error.

#ifndef UNRECURSE_DRIVER_RECOVERY_H
#define UNRECURSE_DRIVER_RECOVERY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace unrecurse {

/// Makes it a plain error, with no backtrace, to run out of memory or threads
/// or to fail to write to a standard stream.
void handleResourceLimits();

/// Runs \p Work, which reads \p File, on a large stack. It fails, in place of
/// ending the program, once llvm::CrashRecoveryContext is enabled.
llvm::Error runRecoverably(llvm::StringRef File,
                           llvm::function_ref<void()> Work);

} // namespace unrecurse

#endif // UNRECURSE_DRIVER_RECOVERY_H
