// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Walks the includes by their text.

#include "unrecurse/Frontend/RewrittenIncludes.h"
#include "unrecurse/Source/Regions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace unrecurse {

/// With its opening quote or bracket; empty if \p Line includes nothing.
static StringRef includedBy(StringRef Line) {
  Line.consume_front("\xEF\xBB\xBF");
  if (Line = Line.ltrim(); !Line.consume_front("#"))
    return "";
  if (Line = Line.ltrim(); !Line.consume_front("include"))
    return "";
  Line = Line.substr(Line.find_first_of("\"<"));
  return Line.take_front(Line.find_first_of("\">", 1));
}

bool mayIncludeRegions(StringRef Source, const CompilerFlags &Flags) {
  std::vector<std::string> Pending;
  std::set<sys::fs::UniqueID> Seen;
  auto Add = [&](StringRef Folder, StringRef Name) {
    SmallString<256> Path(sys::path::is_absolute(Name) ? "" : Folder);
    sys::path::append(Path, Name);
    if (sys::fs::file_status Status; !sys::fs::status(Path, Status) &&
                                     sys::fs::is_regular_file(Status) &&
                                     Seen.insert(Status.getUniqueID()).second)
      Pending.push_back(Path.str().str());
  };
  SmallVector<StringRef> Folders;
  std::set<std::string> Searched;
  auto Search = [&](StringRef Beside, StringRef Name) {
    Add(Beside, Name);
    if (Searched.insert(Name.str()).second)
      for (StringRef Folder : Folders)
        Add(Folder, Name);
  };
  auto Pairs = zip(Flags.ClangArgs,
                   drop_begin(Flags.ClangArgs, !Flags.ClangArgs.empty()));
  for (const auto &[Flag, Value] : Pairs)
    if (Flag == "-I" || Flag == "-iquote")
      Folders.push_back(Value);
  std::string Variable = sys::Process::GetEnv("CPATH").value_or("");
  SplitString(Variable, Folders, ":");
  for (const auto &[Flag, Value] : Pairs)
    if (Flag == "-include")
      Search("", Value);
  Add("", Source);

  while (!Pending.empty()) {
    std::string Path = std::move(Pending.back());
    Pending.pop_back();
    auto Text = MemoryBuffer::getFile(Path);
    if (!Text)
      continue;
    if (mayHaveRegions((*Text)->getBuffer()))
      return true;
    for (line_iterator Line(**Text); !Line.is_at_eof(); ++Line)
      if (StringRef Name = includedBy(*Line); !Name.empty())
        Search(sys::path::parent_path(Path), Name.drop_front());
  }
  return false;
}

} // namespace unrecurse
