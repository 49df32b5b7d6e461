// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Writes several files so that a failure changes none.

#ifndef UNRECURSE_OUTPUT_FILEWRITER_H
#define UNRECURSE_OUTPUT_FILEWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace unrecurse {

struct FileContents {
  std::string Path;
  std::string Text;
};

enum class MissingFolders { Fail, Create };

/// Files that exist keep their permissions, and symbolic links stay links. A
/// file that already has the right text is not touched.
llvm::Error writeFiles(llvm::ArrayRef<FileContents> Files,
                       MissingFolders Folders);

} // namespace unrecurse

#endif // UNRECURSE_OUTPUT_FILEWRITER_H
