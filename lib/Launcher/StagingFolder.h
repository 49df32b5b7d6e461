// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A temporary folder that is named after its contents.

#ifndef UNRECURSE_LIB_LAUNCHER_STAGINGFOLDER_H
#define UNRECURSE_LIB_LAUNCHER_STAGINGFOLDER_H

#include "unrecurse/Support/Process.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace unrecurse {

/// The name depends on nothing but the contents, so compiler caches see the
/// same paths each time. Launchers that want the same contents at the same
/// time share the folder, and the last one removes it.
class StagingFolder {
public:
  static llvm::Expected<std::unique_ptr<StagingFolder>>
  open(llvm::StringRef Digest);
  StagingFolder(const StagingFolder &) = delete;
  StagingFolder &operator=(const StagingFolder &) = delete;
  ~StagingFolder();

  /// Where all of them are made.
  static llvm::SmallString<256> parent();

  const std::string &path() const { return Path; }
  void keep() { IsKept = true; }

private:
  StagingFolder(std::string Path, int Descriptor)
      : Path(std::move(Path)), Descriptor(Descriptor) {}

  SignalGuard Guard;
  std::string Path;
  /// Holds a shared lock on the folder.
  int Descriptor;
  bool IsKept = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_STAGINGFOLDER_H
