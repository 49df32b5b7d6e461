// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// An entry is a checksum and a list of strings. They are in MessagePack, as
/// sources and paths need not be valid in JSON.

#include "LaunchCache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unrecurse {

namespace {

/// Lists the fields of an entry once, for a \p Stream that reads or writes.
template <class Stream, class Entry> void transfer(Stream &Data, Entry &Past) {
  auto &Job = Past.Job;
  Data(Job.Args, Job.Copies, Job.Originals, Job.ChoicesFiles, Past.Messages,
       Past.OutputDigest, Past.Inputs.Entries);
}

class Writer {
public:
  explicit Writer(raw_ostream &OS) : Out(OS) {}
  void operator()(const auto &...Values) { (write(Values), ...); }

private:
  void write(bool Flag) { Out.write(Flag); }
  void write(const std::string &Text) { Out.write(StringRef(Text)); }
  void write(const FileContents &File) { (*this)(File.Path, File.Text); }
  void write(const FileSnapshot::Entry &File) {
    (*this)(File.Contents, File.Stamp, File.IsListed);
  }
  template <class K, class V> void write(const std::pair<K, V> &Item) {
    (*this)(Item.first, Item.second);
  }
  void write(const std::ranges::range auto &Items) {
    Out.writeArraySize(Items.size());
    for (const auto &Item : Items)
      write(Item);
  }

  msgpack::Writer Out;
};

/// For an entry that has the right checksum, and so came from this very
/// program.
class Reader {
public:
  explicit Reader(StringRef Bytes) : In(Bytes) {}
  void operator()(auto &...Values) { (read(Values), ...); }

private:
  msgpack::Object next() {
    msgpack::Object Next;
    cantFail(In.read(Next));
    return Next;
  }
  void read(bool &Flag) { Flag = next().Bool; }
  void read(std::string &Text) { Text = next().Raw; }
  void read(FileContents &File) { (*this)(File.Path, File.Text); }
  void read(FileSnapshot::Entry &File) {
    (*this)(File.Contents, File.Stamp, File.IsListed);
  }
  template <class V> void read(std::map<std::string, V> &Items) {
    for (size_t Left = next().Length; Left != 0; --Left)
      read(Items.try_emplace(Items.end(), next().Raw.str())->second);
  }
  template <std::ranges::range List> void read(List &Items) {
    for (size_t Left = next().Length; Left != 0; --Left) {
      typename List::value_type Item;
      read(Item);
      Items.insert(Items.end(), std::move(Item));
    }
  }

  msgpack::Reader In;
};

} // namespace

/// Enough to go back and forth between a few branches.
static constexpr unsigned SlotsPerKey = 4;
static constexpr uint64_t MostBytes = 512 << 20;
static constexpr size_t ChecksumBytes = 16;

static std::string checksumOf(StringRef Bytes) {
  return toStringRef(BLAKE3::hash<ChecksumBytes>(arrayRefFromStringRef(Bytes)))
      .str();
}

std::string digestOfFiles(ArrayRef<std::string> Files) {
  std::string Digest;
  for (StringRef Path : Files) {
    auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
    if (!Bytes)
      return "";
    Digest += checksumOf((*Bytes)->getBuffer());
  }
  return Digest;
}

LaunchCache::LaunchCache(StringRef Key) {
  SmallString<256> Path;
  if (!sys::path::cache_directory(Path) || sys::path::is_relative(Path))
    return;
  sys::path::append(Path, "unrecurse", "launcher");
  Folder = Path.str();
  // LLVM prunes only the files that have this prefix.
  std::multimap<sys::TimePoint<>, std::string, std::greater<>> NewestFirst;
  for (unsigned Slot = 0; Slot != SlotsPerKey; ++Slot) {
    std::string Name = (Folder + "/llvmcache-" + Key + "-" + Twine(Slot)).str();
    sys::fs::file_status Status;
    std::ignore = sys::fs::status(Name, Status);
    NewestFirst.emplace(Status.getLastModificationTime(), Name);
  }
  append_range(Slots, make_second_range(NewestFirst));
}

std::optional<PastLaunch> LaunchCache::find() {
  for (std::string &Slot : Slots) {
    auto File = MemoryBuffer::getFile(Slot);
    if (!File)
      continue;
    StringRef Bytes = (*File)->getBuffer().substr(ChecksumBytes);
    if (!(*File)->getBuffer().starts_with(checksumOf(Bytes)))
      continue;
    PastLaunch Past;
    Reader In(Bytes);
    transfer(In, Past);
    if (Past.Inputs.isCurrent()) {
      std::swap(Slot, Slots.back());
      return Past;
    }
  }
  return std::nullopt;
}

void LaunchCache::store(const PastLaunch &Latest) const {
  // A file that changed meanwhile may have been parsed in either state.
  if (Slots.empty() || Latest.OutputDigest.empty() ||
      !Latest.Inputs.isCurrent())
    return;
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  Writer Out(OS);
  transfer(Out, Latest);
  // The entries hold the user's sources.
  if (sys::fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                  sys::fs::owner_all) ||
      errorToBool(
          writeFiles(FileContents{Slots.back(), checksumOf(Bytes) + Bytes},
                     MissingFolders::Fail)))
    return;
  pruneCache(Folder, {.MaxSizeBytes = MostBytes});
}

} // namespace unrecurse
