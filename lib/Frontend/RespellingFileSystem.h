// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A file system that shows Clang respelt copies of the files it reads.

#ifndef UNRECURSE_LIB_FRONTEND_RESPELLINGFILESYSTEM_H
#define UNRECURSE_LIB_FRONTEND_RESPELLINGFILESYSTEM_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace unrecurse {

class RespellingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// Files under \p FoldersForClang are known to need no change.
  RespellingFileSystem(llvm::IntrusiveRefCntPtr<FileSystem> Base,
                       std::vector<std::string> FoldersForClang)
      : ProxyFileSystem(std::move(Base)),
        FoldersForClang(std::move(FoldersForClang)) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  /// Null if Clang was given the file as it is.
  const llvm::MemoryBuffer *original(llvm::sys::fs::UniqueID File) const;

private:
  class RespeltFile;

  std::vector<std::string> FoldersForClang;
  std::map<llvm::sys::fs::UniqueID, std::unique_ptr<llvm::MemoryBuffer>>
      Originals;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_FRONTEND_RESPELLINGFILESYSTEM_H
