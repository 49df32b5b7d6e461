// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes one text of a rewritten file and the runtime.

#ifndef UNRECURSE_LIB_DRIVER_SELFCONTAINED_H
#define UNRECURSE_LIB_DRIVER_SELFCONTAINED_H

#include "unrecurse/Support/SourceSet.h"

namespace unrecurse {

/// Replaces the input's includes of the runtime by the parts that it uses. Its
/// rewritten text becomes its original. \p Executable is the real path of the
/// running program.
llvm::Error makeSelfContained(SourceSet &Sources, llvm::StringRef Executable);

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_SELFCONTAINED_H
