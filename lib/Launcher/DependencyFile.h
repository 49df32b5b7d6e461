// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Adds to the dependency file that a compiler wrote.

#ifndef UNRECURSE_LIB_LAUNCHER_DEPENDENCYFILE_H
#define UNRECURSE_LIB_LAUNCHER_DEPENDENCYFILE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace unrecurse {

/// \p Rules, with \p Path as one more prerequisite of the first. It also gets a
/// rule of its own, so that make goes on if it is deleted.
std::string withDependency(llvm::StringRef Rules, llvm::StringRef Path);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_DEPENDENCYFILE_H
