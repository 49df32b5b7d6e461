// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sends the rewritten sources where the user wants them.

#ifndef UNRECURSE_OUTPUT_DESTINATION_H
#define UNRECURSE_OUTPUT_DESTINATION_H

#include "unrecurse/Support/SourceSet.h"
#include "llvm/Support/raw_ostream.h"

namespace unrecurse {

struct Destination {
  enum class Kind { Nowhere, Stdout, File, InPlace, Folder, Diff };
  Kind Where = Kind::Stdout;
  /// Of the file or the folder.
  std::string Path;

  /// Whether there is room for the one input and nothing else.
  bool holdsOneFile() const {
    return Where == Kind::Stdout || Where == Kind::File;
  }
};

llvm::Error deliver(const SourceSet &Sources, const Destination &To,
                    llvm::raw_ostream &Stdout);

/// Copies the `unrecurse` folder in \p RuntimeDir into \p Folder.
llvm::Error copyRuntime(llvm::StringRef RuntimeDir, llvm::StringRef Folder);

} // namespace unrecurse

#endif // UNRECURSE_OUTPUT_DESTINATION_H
