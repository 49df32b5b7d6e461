// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Respells each file as it is read, and keeps the original.

#include "RespellingFileSystem.h"
#include "LikeNvcc.h"
#include "Limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace unrecurse {

class RespellingFileSystem::RespeltFile : public vfs::File {
public:
  RespeltFile(std::unique_ptr<File> Base, RespellingFileSystem &Owner)
      : Base(std::move(Base)), Owner(Owner) {}

  ErrorOr<vfs::Status> status() override { return Base->status(); }
  ErrorOr<std::string> getName() override { return Base->getName(); }
  std::error_code close() override { return Base->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool, bool IsVolatile) override {
    if (Size > int64_t(MaxFileBytes))
      return std::make_error_code(std::errc::file_too_large);
    auto Buffer = Base->getBuffer(Name, Size, /*RequiresNullTerminator=*/true,
                                  IsVolatile);
    if (!Buffer)
      return Buffer;
    std::optional<std::string> Text = respellForClang((*Buffer)->getBuffer());
    if (!Text)
      return Buffer;
    ErrorOr<vfs::Status> Status = status();
    if (!Status)
      return Status.getError();
    Owner.Originals.try_emplace(Status->getUniqueID(), std::move(*Buffer));
    return MemoryBuffer::getMemBufferCopy(*Text, Name);
  }

private:
  std::unique_ptr<File> Base;
  RespellingFileSystem &Owner;
};

ErrorOr<std::unique_ptr<vfs::File>>
RespellingFileSystem::openFileForRead(const Twine &Path) {
  std::string Name = Path.str();
  auto File = ProxyFileSystem::openFileForRead(Name);
  if (!File || any_of(FoldersForClang, [&](const std::string &Folder) {
        return Name.starts_with(Folder + "/");
      }))
    return File;
  return std::make_unique<RespeltFile>(std::move(*File), *this);
}

const MemoryBuffer *
RespellingFileSystem::original(sys::fs::UniqueID File) const {
  auto Found = Originals.find(File);
  return Found == Originals.end() ? nullptr : Found->second.get();
}

} // namespace unrecurse
