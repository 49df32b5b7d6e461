// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lists the files that a run has parsed, for a cache of its result.

#ifndef UNRECURSE_LIB_DRIVER_FILESREAD_H
#define UNRECURSE_LIB_DRIVER_FILESREAD_H

#include "llvm/Support/Error.h"
#include <mutex>
#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace unrecurse {

class FilesRead {
public:
  /// May be called on several threads.
  void watch(clang::Preprocessor &PP);
  /// Writes one absolute path to a line, with links left as they were followed.
  llvm::Error save(llvm::StringRef Path) const;

private:
  class Watcher;
  std::mutex Lock;
  std::set<std::string> Names;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_FILESREAD_H
