// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Earlier launches, kept on disk so that a compiler cache's hit needs no
/// parse.

#ifndef UNRECURSE_LIB_LAUNCHER_LAUNCHCACHE_H
#define UNRECURSE_LIB_LAUNCHER_LAUNCHCACHE_H

#include "Compilation.h"
#include "FileSnapshot.h"

namespace unrecurse {

/// A launch that succeeded.
struct PastLaunch {
  /// The one that made the output.
  Compilation Job;
  /// All that the tool printed of its own.
  std::string Messages;
  /// Of the output. Some messages follow from it, and other bytes would show
  /// that the compiler has seen a change.
  std::string OutputDigest;
  FileSnapshot Inputs;
};

/// The launches with one key, which differ in their headers. Trouble with the
/// disk only makes it miss.
class LaunchCache {
public:
  explicit LaunchCache(llvm::StringRef Key);

  /// One whose inputs are as they were.
  std::optional<PastLaunch> find();
  /// Takes the place of the one that was found, or else of the oldest.
  void store(const PastLaunch &Latest) const;

private:
  std::string Folder;
  std::vector<std::string> Slots;
};

/// Empty unless all of \p Files can be read.
std::string digestOfFiles(llvm::ArrayRef<std::string> Files);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_LAUNCHCACHE_H
