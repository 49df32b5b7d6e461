// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Prints a file's edits as a unified diff.

#ifndef UNRECURSE_OUTPUT_DIFF_H
#define UNRECURSE_OUTPUT_DIFF_H

#include "unrecurse/Support/SourceSet.h"
#include "llvm/Support/raw_ostream.h"

namespace unrecurse {

/// For `patch -p1` and `git apply`. Prints nothing if nothing changes.
void printDiff(llvm::raw_ostream &OS, llvm::StringRef Path,
               const SourceFile &File);

} // namespace unrecurse

#endif // UNRECURSE_OUTPUT_DIFF_H
