// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes, locks and removes the folders that hold rewritten copies.

#include "StagingFolder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace unrecurse {

static Error cannotMake(const Twine &Path, const Twine &Why) {
  return createStringError("cannot use the folder '" + Path + "': " + Why +
                           "; set TMPDIR to another");
}

SmallString<256> StagingFolder::parent() {
  SmallString<256> Path;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Path);
  sys::path::append(Path, "unrecurse-" + Twine(getuid()));
  return Path;
}

/// Its name is easy to guess, so nobody else may have made it.
static Expected<SmallString<256>> privateFolder() {
  SmallString<256> Path = StagingFolder::parent();
  fs::file_status Status;
  std::error_code Code = fs::make_absolute(Path);
  if (!Code)
    Code = fs::create_directory(Path, /*IgnoreExisting=*/true, fs::owner_all);
  if (!Code)
    Code = fs::status(Path, Status, /*follow=*/false);
  if (Code)
    return cannotMake(Path, Code.message());
  if (!fs::is_directory(Status) || Status.getUser() != geteuid())
    return cannotMake(Path, "it is not this user's own");
  return Path;
}

static bool isStillAt(int Descriptor, StringRef Path) {
  fs::file_status Opened, Named;
  return !fs::status(Descriptor, Opened) && !fs::status(Path, Named) &&
         fs::equivalent(Opened, Named);
}

Expected<std::unique_ptr<StagingFolder>> StagingFolder::open(StringRef Digest) {
  SignalGuard UntilOwned;
  Expected<SmallString<256>> Path = privateFolder();
  if (!Path)
    return Path.takeError();
  sys::path::append(*Path, Digest);
  // Another launcher may remove the folder until the lock is held.
  for (;;) {
    if (std::error_code Code = fs::create_directory(*Path))
      return cannotMake(*Path, Code.message());
    int Descriptor = ::open(Path->c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (Descriptor < 0 && errno == ENOENT)
      continue;
    if (Descriptor < 0)
      return cannotMake(*Path, errnoAsErrorCode().message());
    flock(Descriptor, LOCK_SH);
    if (isStillAt(Descriptor, *Path))
      return std::unique_ptr<StagingFolder>(
          new StagingFolder(Path->str().str(), Descriptor));
    close(Descriptor);
  }
}

StagingFolder::~StagingFolder() {
  // A lock is dropped before it is changed, so the folder may be a new one.
  if (!IsKept && flock(Descriptor, LOCK_EX | LOCK_NB) == 0 &&
      isStillAt(Descriptor, Path))
    std::ignore = fs::remove_directories(Path);
  close(Descriptor);
}

} // namespace unrecurse
