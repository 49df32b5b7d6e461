// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds, reads and edits a choices file. It is edited line by line, as a YAML
/// or JSON writer would drop the user's comments.

#include "unrecurse/Settings/Choices.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace unrecurse {

static constexpr StringLiteral VersionLine = "version 1";
static constexpr StringLiteral Heading =
    "# Settings for recursive functions, as 'unrecurse --tune' chose them.\n"
    "# Each line is FILE: FUNCTION: SETTING..., in the words of a directive.\n";

std::string Choices::locate(StringRef Source, StringRef Named) {
  if (!Named.empty())
    return Named.str();
  std::string Real = realPath(Source);
  for (StringRef Folder = Real;
       !(Folder = sys::path::parent_path(Folder)).empty();) {
    SmallString<256> Path = Folder;
    sys::path::append(Path, FileName);
    if (sys::fs::exists(Path))
      return Path.str().str();
  }
  return "";
}

/// The rest of \p Line is a comment, or space.
static StringRef contentOf(StringRef Line) {
  if (Line.ltrim().starts_with("#"))
    return "";
  return Line.take_front(std::min(Line.find(" #"), Line.find("\t#"))).rtrim();
}

Error Choices::parseLine(StringRef Line, bool &HasVersion) {
  Line = contentOf(Line).ltrim();
  if (Line.empty())
    return Error::success();
  if (!std::exchange(HasVersion, true)) {
    if (Line == VersionLine)
      return Error::success();
    return createStringError(Line.starts_with("version ")
                                 ? "this release of unrecurse reads '" +
                                       VersionLine + "', not '" + Line + "'"
                                 : "the file must start with '" + VersionLine +
                                       "'");
  }

  auto [File, Rest] = Line.split(": ");
  auto [Function, Words] = Rest.rsplit(": ");
  if (File.empty() || Function.trim().empty() || Words.empty())
    return createStringError("expected 'FILE: FUNCTION: SETTING...', as in "
                             "'src/tree.cu: sum: stack=local'");
  Expected<std::vector<Setting>> Settings = Setting::parseAll(Words);
  if (!Settings)
    return Settings.takeError();
  SmallString<256> Source = File.rtrim();
  sys::path::make_absolute(Folder, Source);
  auto [Entry, IsNew] =
      Entries.emplace(FunctionName{realPath(Source), Function.trim().str()},
                      Choice{std::move(*Settings), unsigned(Lines.size())});
  if (IsNew)
    return Error::success();
  return createStringError("'" + Function.trim() + "' has an entry on line " +
                           Twine(Entry->second.Line) + " already");
}

Choices::Choices(StringRef Path)
    : Path(Path), Folder(realPath(sys::path::has_parent_path(Path)
                                      ? sys::path::parent_path(Path)
                                      : ".")) {}

Expected<Choices> Choices::read(StringRef Path) {
  Choices Result(Path);
  if (Path.empty())
    return Result;
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot read the choices in '" + Path +
                             "': " + Buffer.getError().message());
  StringRef Rest = (*Buffer)->getBuffer();
  Rest.consume_front("\xef\xbb\xbf");
  for (bool HasVersion = false; !Rest.empty();) {
    StringRef Line = Rest.take_front(Rest.split('\n').first.size() + 1);
    Rest = Rest.drop_front(Line.size());
    Result.Lines.push_back(Line.str());
    if (Error Failure = Result.parseLine(Line, HasVersion))
      return createStringError(Path + ":" + Twine(Result.Lines.size()) + ": " +
                               llvm::toString(std::move(Failure)));
  }
  return Result;
}

Expected<Choices> Choices::readOrStart(StringRef Path) {
  return sys::fs::exists(Path) ? read(Path) : Choices(Path);
}

std::string Choices::placeOf(const Choice &Entry) const {
  return Path + ":" + utostr(Entry.Line);
}

std::string Choices::relativePathOf(const FunctionName &Name) const {
  return std::filesystem::path(Name.File).lexically_proximate(Folder);
}

bool Choices::canName(const FunctionName &Name) const {
  std::string Path = relativePathOf(Name);
  StringRef File = Path;
  return contentOf(File).ltrim() == File && !File.contains(": ") &&
         !File.contains('\n');
}

void Choices::set(const FunctionName &Name, ArrayRef<Setting> Settings) {
  auto Entry = Entries.find(Name);
  if (Entry != Entries.end()) {
    std::string &Line = Lines[Entry->second.Line - 1];
    if (Settings.empty()) {
      Line.clear();
      Entries.erase(Entry);
      return;
    }
    StringRef Content = contentOf(Line);
    size_t Start = Content.rfind(": ") + 2;
    Line.replace(Start, Content.size() - Start, toString(Settings));
    Entry->second.Settings = Settings;
    return;
  }
  if (Settings.empty())
    return;

  std::string Before = text();
  StringRef Ending = StringRef(Before).contains("\r\n") ? "\r\n" : "\n";
  if (Before.empty())
    Lines.push_back(Heading.str());
  else if (!Before.ends_with('\n'))
    Lines.back() += Ending;
  if (all_of(Lines, [](StringRef Line) { return contentOf(Line).empty(); }))
    Lines.push_back((VersionLine + Ending).str());
  Lines.push_back((relativePathOf(Name) + ": " + Name.Function + ": " +
                   toString(Settings) + Ending)
                      .str());
  Entries[Name] = {Settings, unsigned(Lines.size())};
}

std::string Choices::text() const { return join(Lines, ""); }

} // namespace unrecurse
