// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares files by their status first and by their text second, as git does.

#include "FileSnapshot.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/MemoryBuffer.h"
#include <ctime>
#include <set>
#include <sys/stat.h>

using namespace llvm;

namespace unrecurse {

namespace {

class WatchedFileSystem : public vfs::ProxyFileSystem {
public:
  explicit WatchedFileSystem(FileSnapshot &Seen)
      : ProxyFileSystem(vfs::getRealFileSystem()), Seen(Seen) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    Seen.add(Path);
    return ProxyFileSystem::status(Path);
  }
  bool exists(const Twine &Path) override {
    Seen.add(Path);
    return ProxyFileSystem::exists(Path);
  }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    Seen.add(Path);
    return ProxyFileSystem::openFileForRead(Path);
  }
  std::error_code getRealPath(const Twine &Path,
                              SmallVectorImpl<char> &Real) override {
    Seen.add(Path);
    return ProxyFileSystem::getRealPath(Path, Real);
  }
  vfs::directory_iterator dir_begin(const Twine &Path,
                                    std::error_code &Code) override {
    Seen.add(Path, /*Lists=*/true);
    return ProxyFileSystem::dir_begin(Path, Code);
  }

private:
  FileSnapshot &Seen;
};

} // namespace

/// The contents of a pipe or an unreadable file, which never count as the same.
static constexpr StringLiteral Unknown = "?";
/// A write this soon after the last may leave a file's times as they were.
static constexpr time_t SettlingSeconds = 2;

/// LLVM's status lacks the time of the last change, which no program can set.
static std::string stampOf(const struct stat &Status) {
  int64_t Fields[] = {int64_t(Status.st_ino), Status.st_size,
                      Status.st_mtim.tv_sec, Status.st_ctim.tv_sec,
                      Status.st_ctim.tv_nsec};
  return {reinterpret_cast<const char *>(Fields), sizeof(Fields)};
}

std::string stampOf(const std::string &Path) {
  struct stat Status;
  return stat(Path.c_str(), &Status) ? "" : stampOf(Status);
}

static std::string settledStampOf(const struct stat &Status) {
  return Status.st_ctim.tv_sec + SettlingSeconds < std::time(nullptr)
             ? stampOf(Status)
             : "";
}

static std::string folderOf(StringRef Path) {
  return Path.take_front(Path.rfind('/') + 1).str() + '.';
}

static std::string namesIn(StringRef Folder) {
  std::set<std::string> Names;
  std::error_code Code;
  for (sys::fs::directory_iterator Next(Folder, Code), End;
       !Code && Next != End; Next.increment(Code))
    Names.insert(Next->path());
  return join(Names, "\n");
}

/// Reads \p Path, unless its status shows that it is as \p Known says.
static FileSnapshot::Entry look(const std::string &Path,
                                const FileSnapshot::Entry &Known) {
  FileSnapshot::Entry Found{.IsListed = Known.IsListed};
  struct stat Status;
  if (stat(Path.c_str(), &Status)) {
    // A dangling link may come to life with no change to its folder.
    if (struct stat Folder;
        !stat(folderOf(Path).c_str(), &Folder) && lstat(Path.c_str(), &Status))
      Found.Stamp = settledStampOf(Folder);
    return Found;
  }
  if (S_ISDIR(Status.st_mode)) {
    Found.Contents =
        realPath(Path) + '/' + (Known.IsListed ? namesIn(Path) : "");
    return Found;
  }
  if (!Known.Contents.empty() && stampOf(Status) == Known.Stamp)
    return Known;
  Found.Contents = Unknown;
  if (!S_ISREG(Status.st_mode))
    return Found;
  if (auto Text = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false)) {
    BLAKE3 Hash;
    Hash.update(realPath(Path) + '\0');
    Hash.update((*Text)->getBuffer());
    Found.Contents = toStringRef(Hash.final<16>());
    Found.Stamp = settledStampOf(Status);
  }
  return Found;
}

const FileSnapshot::Entry &FileSnapshot::add(const Twine &Path, bool Lists) {
  auto [Place, IsNew] = Entries.try_emplace(Path.str());
  auto &[Name, Known] = *Place;
  if (IsNew || (Lists && !Known.IsListed))
    Known = look(Name, {.IsListed = Lists});
  return Known;
}

IntrusiveRefCntPtr<vfs::FileSystem> FileSnapshot::watch() {
  return makeIntrusiveRefCnt<WatchedFileSystem>(*this);
}

bool FileSnapshot::isCurrent() const {
  // Most entries are headers that were not found, in far fewer folders.
  StringMap<std::string> FolderStamps;
  return all_of(Entries, [&](const auto &Item) {
    const auto &[Path, Known] = Item;
    if (Known.Contents.empty()) {
      auto [Folder, IsNew] = FolderStamps.try_emplace(folderOf(Path));
      if (IsNew)
        Folder->second = stampOf(Folder->first().str());
      if (Folder->second.empty() || Folder->second == Known.Stamp)
        return true;
    }
    return Known.Contents != Unknown &&
           look(Path, Known).Contents == Known.Contents;
  });
}

} // namespace unrecurse
