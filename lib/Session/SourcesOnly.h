// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Shows a parse the sources of files that were rewritten in place.

#ifndef UNRECURSE_LIB_SESSION_SOURCESONLY_H
#define UNRECURSE_LIB_SESSION_SOURCESONLY_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace unrecurse {

class SourcesOnly : public llvm::vfs::ProxyFileSystem {
public:
  /// A file that has marks.
  struct Marked {
    std::string Stored, Source;
    /// Why the source cannot be told from the rest, if it cannot.
    std::string Problem;
    /// If not, the parse sees the file as it is.
    bool IsRegenerated = true;
  };

  /// \p KeepsLines leaves empty lines in place of generated ones.
  SourcesOnly(llvm::IntrusiveRefCntPtr<FileSystem> Base, bool KeepsLines)
      : ProxyFileSystem(std::move(Base)), KeepsLines(KeepsLines) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  /// Those that were looked at, and have marks.
  std::map<llvm::sys::fs::UniqueID, Marked> Files;
  /// One of them that this run cannot change, though it is the project's own.
  std::string OutOfReach;

private:
  const std::string *sourceOf(const llvm::Twine &Path,
                              const llvm::vfs::Status &Status);

  bool KeepsLines;
  /// With or without marks.
  llvm::DenseSet<llvm::sys::fs::UniqueID> Examined;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_SOURCESONLY_H
