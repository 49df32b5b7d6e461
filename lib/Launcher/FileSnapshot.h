// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What a piece of work saw of the file system, so that its result can be
/// reused.

#ifndef UNRECURSE_LIB_LAUNCHER_FILESNAPSHOT_H
#define UNRECURSE_LIB_LAUNCHER_FILESNAPSHOT_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace unrecurse {

/// Missing files count too, since a new header may hide another.
struct FileSnapshot {
  struct Entry {
    /// Where the path leads, and a digest of what is there. Empty if nothing
    /// is.
    std::string Contents;
    /// Of the file, or of its folder if it is missing. While that stays the
    /// same, so does the rest. May be empty.
    std::string Stamp;
    /// It is a folder, and the names in it were asked for.
    bool IsListed = false;
  };
  std::map<std::string, Entry> Entries;

  /// To be called before \p Path is used. The first look is the one that
  /// counts.
  const Entry &add(const llvm::Twine &Path, bool Lists = false);
  /// The real file system, with every look added. It must not outlive this.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watch();
  bool isCurrent() const;
};

/// Changes when the file is written or replaced. For programs, which are too
/// large to read.
std::string stampOf(const std::string &Path);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_FILESNAPSHOT_H
