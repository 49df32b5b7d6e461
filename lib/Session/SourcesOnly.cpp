// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Takes the generated lines out of each file as it is read.

#include "SourcesOnly.h"
#include "unrecurse/Source/Regions.h"

using namespace llvm;

namespace unrecurse {
namespace {

class ReplacedFile : public vfs::File {
public:
  ReplacedFile(std::unique_ptr<File> Base, const vfs::Status &Own,
               StringRef Text)
      : Base(std::move(Base)),
        Own(vfs::Status::copyWithNewSize(Own, Text.size())), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Own; }
  ErrorOr<std::string> getName() override { return Base->getName(); }
  std::error_code close() override { return Base->close(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }

private:
  std::unique_ptr<File> Base;
  vfs::Status Own;
  StringRef Text;
};

} // namespace

/// Null if the file is to be read as it is.
const std::string *SourcesOnly::sourceOf(const Twine &Path,
                                         const vfs::Status &Status) {
  auto Known = Files.find(Status.getUniqueID());
  if (Known == Files.end()) {
    if (!Status.isRegularFile() || Status.getSize() > MaxFileBytes ||
        !Examined.insert(Status.getUniqueID()).second)
      return nullptr;
    auto Buffer = getUnderlyingFS().getBufferForFile(Path);
    if (!Buffer || !mayHaveRegions((*Buffer)->getBuffer()))
      return nullptr;
    Marked File = {(*Buffer)->getBuffer().str()};
    if (Expected<StoredText> Text = StoredText::read(File.Stored); !Text)
      File.Problem = toString(Text.takeError());
    else if (Text->Regions.empty())
      return nullptr;
    else
      File.Source = KeepsLines ? Text->blanked() : Text->Source;
    Known = Files.emplace(Status.getUniqueID(), std::move(File)).first;
  }
  const Marked &File = Known->second;
  return File.IsRegenerated && File.Problem.empty() ? &File.Source : nullptr;
}

ErrorOr<vfs::Status> SourcesOnly::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  if (const std::string *Source = Status ? sourceOf(Path, *Status) : nullptr)
    return vfs::Status::copyWithNewSize(*Status, Source->size());
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
SourcesOnly::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  if (!File)
    return File;
  ErrorOr<vfs::Status> Status = (*File)->status();
  if (const std::string *Source = Status ? sourceOf(Path, *Status) : nullptr)
    return std::make_unique<ReplacedFile>(std::move(*File), *Status, *Source);
  return File;
}

} // namespace unrecurse
