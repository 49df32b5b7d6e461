// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Unpacks fatbins. NVIDIA does not document them, and cuobjdump is not part of
/// every toolkit. Whatever does not fit the layout becomes an unreadable image.

#include "DeviceImages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace unrecurse {
namespace {

using support::ulittle16_t, support::ulittle32_t, support::ulittle64_t;
using Kind = DeviceImage::Kind;

constexpr StringLiteral FatbinMagic = "\x50\xed\x55\xba";

struct FatbinHeader {
  ulittle32_t Magic;
  ulittle16_t Version, HeaderSize;
  ulittle64_t Size;
};

struct ImageHeader {
  enum { Ptx = 1, Cubin = 2 };
  enum { Lz4 = 0x2000, Zstd = 0x8000 };
  ulittle16_t Type, Version;
  ulittle32_t HeaderSize;
  ulittle64_t Size;
  ulittle32_t PackedSize, Unknown[2], Architecture, NameOffset, NameSize;
  ulittle64_t Flags, Reserved, UnpackedSize;
};

} // namespace

/// Takes a header and what follows it off \p Bytes. Null if they do not fit.
template <class Header>
static const Header *takeRecord(StringRef &Bytes, StringRef &Contents) {
  const auto *Head = reinterpret_cast<const Header *>(Bytes.data());
  if (Bytes.size() < sizeof(Header) || Head->HeaderSize < sizeof(Header) ||
      Head->HeaderSize > Bytes.size() ||
      Head->Size > Bytes.size() - Head->HeaderSize)
    return nullptr;
  Contents = Bytes.substr(Head->HeaderSize, Head->Size);
  Bytes = Bytes.substr(Head->HeaderSize + Head->Size);
  return Head;
}

/// LZ4's block format, which CUDA 12 uses and LLVM lacks.
static bool unpackLz4(StringRef Packed, std::string &Text) {
  DataExtractor Data(Packed, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  auto Extend = [&](size_t Length) {
    for (bool GoesOn = Length == 15; GoesOn;) {
      uint8_t More = Data.getU8(At);
      Length += More;
      GoesOn = More == 255;
    }
    return Length;
  };
  while (At) {
    uint8_t Token = Data.getU8(At);
    Text += Data.getBytes(At, Extend(Token >> 4));
    if (Data.eof(At))
      break;
    size_t Distance = Data.getU16(At);
    if (Distance == 0 || Distance > Text.size())
      break;
    for (size_t Left = Extend(Token & 15) + 4; Left != 0; --Left)
      Text += Text[Text.size() - Distance];
  }
  return !errorToBool(At.takeError());
}

static bool unpack(const ImageHeader &Head, StringRef Contents,
                   std::string &Bytes) {
  StringRef Packed = Contents.take_front(Head.PackedSize);
  if (Head.Flags & ImageHeader::Lz4)
    return unpackLz4(Packed, Bytes) && Bytes.size() == Head.UnpackedSize;
  if (!(Head.Flags & ImageHeader::Zstd)) {
    Bytes = Contents;
    return Packed.empty();
  }
  SmallVector<uint8_t, 0> Unpacked;
  if (!compression::zstd::isAvailable() || !isUInt<32>(Head.UnpackedSize) ||
      errorToBool(compression::zstd::decompress(arrayRefFromStringRef(Packed),
                                                Unpacked, Head.UnpackedSize)))
    return false;
  Bytes = toStringRef(Unpacked);
  return true;
}

/// A linker puts its objects' fatbins one after another, with padding.
static void addFatbins(StringRef Bytes, bool AreRelocatable,
                       std::vector<DeviceImage> &Images) {
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    unsigned Number = Images.size();
    StringRef Rest, Contents;
    if (!Bytes.starts_with(FatbinMagic) ||
        !takeRecord<FatbinHeader>(Bytes, Rest)) {
      Images.emplace_back();
      return;
    }
    while (!Rest.empty()) {
      DeviceImage &Image = Images.emplace_back();
      const auto *Head = takeRecord<ImageHeader>(Rest, Contents);
      if (!Head)
        return;
      Image.Origin = {Number, Head->Architecture};
      Image.IsRelocatable = AreRelocatable;
      bool IsPtx = Head->Type == ImageHeader::Ptx;
      if ((IsPtx || Head->Type == ImageHeader::Cubin) &&
          unpack(*Head, Contents, Image.Bytes))
        Image.Is = IsPtx ? Kind::Ptx : Kind::Cubin;
    }
  }
}

static void addObject(const object::ObjectFile &Object,
                      std::vector<DeviceImage> &Images) {
  for (const object::SectionRef &Section : Object.sections()) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    bool IsRelocatable = Name == "__nv_relfatbin";
    if (IsRelocatable || Name == ".nv_fatbin")
      addFatbins(expectedToOptional(Section.getContents()).value_or(""),
                 IsRelocatable, Images);
  }
}

static void addArchive(const object::Archive &Archive,
                       std::vector<DeviceImage> &Images) {
  Error Failure = Error::success();
  for (const object::Archive::Child &Member : Archive.children(Failure)) {
    auto Binary = expectedToOptional(Member.getAsBinary());
    if (Binary && isa<object::ObjectFile>(**Binary))
      addObject(cast<object::ObjectFile>(**Binary), Images);
    else
      Images.emplace_back();
  }
  if (errorToBool(std::move(Failure)))
    Images.emplace_back();
}

std::vector<DeviceImage> readDeviceImages(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return {};
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return {};
  StringRef Bytes = (*File)->getBuffer();
  std::unique_ptr<object::Binary> Binary =
      expectedToOptional(object::createBinary(**File)).value_or(nullptr);
  std::vector<DeviceImage> Images;
  if (Bytes.starts_with(FatbinMagic))
    addFatbins(Bytes, /*AreRelocatable=*/false, Images);
  else if (const auto *Archive =
               dyn_cast_if_present<object::Archive>(Binary.get()))
    addArchive(*Archive, Images);
  else if (const auto *Object =
               dyn_cast_if_present<object::ObjectFile>(Binary.get());
           !Object)
    Images.push_back(
        {Bytes.starts_with("//") ? Kind::Ptx : Kind::Other, {}, Bytes.str()});
  else if (Object->makeTriple().isNVPTX())
    Images.push_back({Kind::Cubin, {}, Bytes.str()});
  else
    addObject(*Object, Images);
  return Images;
}

} // namespace unrecurse
