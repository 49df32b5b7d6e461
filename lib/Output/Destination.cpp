// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides which files each kind of output holds, and under what names.

#include "unrecurse/Output/Destination.h"
#include "unrecurse/Output/Diff.h"
#include "unrecurse/Output/FileWriter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unrecurse {

/// Empty if \p Path is not under \p Folder.
static StringRef relativeTo(StringRef Folder, StringRef Path) {
  return Path.consume_front(Folder.rtrim('/')) && Path.consume_front("/") ? Path
                                                                          : "";
}

static std::string joinPath(StringRef Folder, StringRef Name) {
  SmallString<256> Path(Folder);
  sys::path::append(Path, Name);
  return Path.str().str();
}

/// The working directory if it holds all of \p Paths, else the deepest folder
/// that does.
static std::string rootOf(ArrayRef<StringRef> Paths) {
  auto HoldsAll = [&](StringRef Folder) {
    return none_of(Paths, [&](StringRef Path) {
      return relativeTo(Folder, Path).empty();
    });
  };
  if (std::string Current = realPath("."); HoldsAll(Current))
    return Current;
  StringRef Root = Paths.front();
  while (!HoldsAll(Root))
    Root = sys::path::parent_path(Root);
  return Root.str();
}

static void printDiffs(const SourceSet &Sources, raw_ostream &OS) {
  std::vector<StringRef> Paths;
  for (const auto &[Path, File] : Sources)
    if (File.isChanged())
      Paths.push_back(Path);
  std::string Root = rootOf(Paths);
  for (StringRef Path : Paths)
    printDiff(OS, relativeTo(Root, Path), Sources.at(Path.str()));
}

/// Unchanged headers are copied too: found in their old place, they would
/// include the old text of their neighbours.
static Error writeMirror(const SourceSet &Sources, StringRef Folder) {
  std::vector<StringRef> Needed;
  for (const auto &[Path, File] : Sources)
    if (File.IsInput || File.isChanged())
      append_range(Needed, File.Names);
  std::string Root = rootOf(Needed);

  std::vector<FileContents> Files;
  for (const auto &[Path, File] : Sources) {
    for (const std::string &Name : File.Names) {
      if (relativeTo(Root, Name).empty())
        continue;
      Files.push_back(
          {joinPath(Folder, relativeTo(Root, Name)), File.rewritten()});
      if (Sources.contains(realPath(Files.back().Path)))
        return createStringError("--out-dir would overwrite the source '" +
                                 Files.back().Path +
                                 "'; use -i to rewrite in place");
    }
  }
  return writeFiles(Files, MissingFolders::Create);
}

static Error writeInPlace(const SourceSet &Sources) {
  std::vector<FileContents> Files;
  for (const auto &[Path, File] : Sources) {
    if (!File.isChanged())
      continue;
    auto Current = MemoryBuffer::getFile(Path);
    if (!Current || (*Current)->getBuffer() != File.original())
      return createStringError("'" + Path +
                               "' changed while it was being read");
    Files.push_back({Path, File.rewritten()});
  }
  return writeFiles(Files, MissingFolders::Fail);
}

static std::string rewrittenInput(const SourceSet &Sources) {
  auto Input =
      find_if(Sources, [](const auto &Entry) { return Entry.second.IsInput; });
  return Input->second.rewritten();
}

Error deliver(const SourceSet &Sources, const Destination &To,
              raw_ostream &Stdout) {
  switch (To.Where) {
  case Destination::Kind::Nowhere:
    break;
  case Destination::Kind::Stdout:
    Stdout << rewrittenInput(Sources);
    break;
  case Destination::Kind::Diff:
    printDiffs(Sources, Stdout);
    break;
  case Destination::Kind::File:
    return writeFiles(FileContents{To.Path, rewrittenInput(Sources)},
                      MissingFolders::Fail);
  case Destination::Kind::InPlace:
    return writeInPlace(Sources);
  case Destination::Kind::Folder:
    return writeMirror(Sources, To.Path);
  }
  return Error::success();
}

Error copyRuntime(StringRef RuntimeDir, StringRef Folder) {
  std::string From = joinPath(RuntimeDir, "unrecurse");
  std::vector<FileContents> Files;
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator Entry(From, Code), End;
       Entry != End && !Code; Entry.increment(Code)) {
    if (sys::fs::is_directory(Entry->path()))
      continue;
    auto Text = MemoryBuffer::getFile(Entry->path());
    if (!Text)
      return createFileError(Entry->path(), Text.getError());
    Files.push_back({joinPath(Folder, relativeTo(RuntimeDir, Entry->path())),
                     (*Text)->getBuffer().str()});
  }
  if (Code)
    return createFileError(From, Code);
  return writeFiles(Files, MissingFolders::Create);
}

} // namespace unrecurse
