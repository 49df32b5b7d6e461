// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The ccache, or its like, that a command goes through.

#ifndef UNRECURSE_LIB_LAUNCHER_COMPILERCACHE_H
#define UNRECURSE_LIB_LAUNCHER_COMPILERCACHE_H

#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace unrecurse {

struct CompilerCache {
  /// ccache's `base_dir`. It makes the paths under these relative, so that
  /// checkouts share their results.
  std::vector<std::string> BaseFolders;

  /// Nothing if \p Command has no cache.
  static std::optional<CompilerCache> of(llvm::ArrayRef<std::string> Command);

  /// \p Path as the compiler gets it from the cache.
  std::string spell(llvm::StringRef Path) const;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_COMPILERCACHE_H
