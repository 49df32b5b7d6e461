// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Each text goes to a temporary file beside its target. Only when all are
/// complete are they renamed.

#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace unrecurse {
namespace {

class Transaction {
public:
  Transaction() = default;
  Transaction(const Transaction &) = delete;
  Transaction &operator=(const Transaction &) = delete;
  /// Takes back whatever was not committed.
  ~Transaction();

  std::error_code createFolder(StringRef Folder);
  std::error_code stage(const FileContents &File);
  Error commit();

private:
  void guard() {
    if (!Guard)
      Guard.emplace();
  }

  struct Rename {
    std::string From;
    std::string To;
  };
  /// From the first change to the disk on. A pipe may block for good.
  std::optional<SignalGuard> Guard;
  std::vector<Rename> Renames;
  /// Devices and pipes, which cannot be replaced.
  std::vector<const FileContents *> Streams;
  std::vector<std::string> NewFolders;
};

} // namespace

static Error cannotWrite(StringRef Path, std::error_code Code) {
  return createStringError("cannot write '" + Path + "': " + Code.message());
}

static std::error_code writeAndClose(raw_fd_ostream &OS, StringRef Text) {
  OS << Text;
  OS.close();
  std::error_code Code = OS.error();
  OS.clear_error();
  return Code;
}

/// Unlike a real path, this also follows a link to a file yet to be made.
static std::string followLinks(std::filesystem::path Path) {
  for (std::error_code NotALink;;) {
    std::filesystem::path Target = read_symlink(Path, NotALink);
    if (NotALink)
      return Path.string();
    Path = Path.parent_path() / Target;
  }
}

Transaction::~Transaction() {
  for (const Rename &Pending : Renames)
    std::ignore = fs::remove(Pending.From);
  // This spares folders that hold a committed file.
  for (const std::string &Folder : reverse(NewFolders))
    std::ignore = fs::remove(Folder);
}

std::error_code Transaction::createFolder(StringRef Folder) {
  if (Folder.empty() || fs::exists(Folder))
    return {};
  if (std::error_code Code = createFolder(sys::path::parent_path(Folder)))
    return Code;
  guard();
  NewFolders.push_back(Folder.str());
  return fs::create_directory(Folder, /*IgnoreExisting=*/true, fs::all_all);
}

std::error_code Transaction::stage(const FileContents &File) {
  fs::file_status Old;
  std::error_code Missing = fs::status(File.Path, Old);
  if (Missing && Missing != std::errc::no_such_file_or_directory)
    return Missing;
  if (!Missing) {
    if (fs::is_directory(Old))
      return std::make_error_code(std::errc::is_a_directory);
    if (!fs::is_regular_file(Old)) {
      Streams.push_back(&File);
      return {};
    }
    auto Current = MemoryBuffer::getFile(File.Path);
    if (Current && (*Current)->getBuffer() == File.Text)
      return {};
    // A rename would get past a read-only file.
    if (std::error_code Code = fs::access(File.Path, fs::AccessMode::Write))
      return Code;
  }

  std::string Target = followLinks(File.Path);
  SmallString<256> Temporary(sys::path::parent_path(Target));
  sys::path::append(Temporary, ".unrecurse-" +
                                   Twine(sys::Process::getProcessId()) + "-" +
                                   Twine(sys::Process::GetRandomNumber()));
  guard();
  int Descriptor = -1;
  if (std::error_code Code =
          fs::openFileForWrite(Temporary, Descriptor, fs::CD_CreateNew))
    return Code;
  Renames.push_back({Temporary.str().str(), Target});
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  if (!Missing) {
    // Only root may give a file away.
    std::ignore =
        fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
    if (std::error_code Code =
            fs::setPermissions(Descriptor, Old.permissions()))
      return Code;
  }
  return writeAndClose(OS, File.Text);
}

Error Transaction::commit() {
  for (const FileContents *File : Streams) {
    std::error_code Code;
    raw_fd_ostream OS(File->Path, Code);
    if (!Code)
      Code = writeAndClose(OS, File->Text);
    if (Code)
      return cannotWrite(File->Path, Code);
  }
  for (; !Renames.empty(); Renames.pop_back())
    if (std::error_code Code =
            fs::rename(Renames.back().From, Renames.back().To))
      return cannotWrite(Renames.back().To, Code);
  return Error::success();
}

Error writeFiles(ArrayRef<FileContents> Files, MissingFolders Folders) {
  Transaction Writes;
  for (const FileContents &File : Files) {
    std::error_code Code;
    if (Folders == MissingFolders::Create)
      Code = Writes.createFolder(sys::path::parent_path(File.Path));
    if (!Code)
      Code = Writes.stage(File);
    if (Code)
      return cannotWrite(File.Path, Code);
  }
  return Writes.commit();
}

} // namespace unrecurse
