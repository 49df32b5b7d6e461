// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Knows a cache by its name, and asks ccache for its settings.

#include "CompilerCache.h"
#include "unrecurse/Support/Process.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <filesystem>

using namespace llvm;

namespace unrecurse {

/// They may come from the environment, or from any of several files.
static std::vector<std::string> askForBaseFolders(const std::string &Ccache) {
  RunResult Answer = runProgram(
      Ccache, {Ccache, "--get-config", "base_dir"},
      {.KeepsStdout = true, .KeepsStderr = true, .ReadsStdin = false});
  std::vector<std::string> Folders;
  for (StringRef Folder : split(StringRef(Answer.Stdout).rtrim('\n'), ':'))
    if (Folder.starts_with("/"))
      Folders.push_back(Folder.rtrim('/').str() + '/');
  return Folders;
}

std::optional<CompilerCache> CompilerCache::of(ArrayRef<std::string> Command) {
  for (StringRef Word :
       Command.take_until([](StringRef Arg) { return Arg.starts_with("-"); })) {
    ErrorOr<std::string> Found = sys::findProgramByName(Word);
    if (!Found)
      continue;
    // A link to the cache may have the compiler's name.
    std::string Program = realPath(*Found);
    StringRef Name = sys::path::filename(Program);
    if (Name == "ccache")
      return CompilerCache{askForBaseFolders(Program)};
    if (Name == "sccache" || Name == "buildcache")
      return CompilerCache();
  }
  return std::nullopt;
}

std::string CompilerCache::spell(StringRef Path) const {
  SmallString<256> Here;
  if (none_of(BaseFolders,
              [&](StringRef Base) { return Path.starts_with(Base); }) ||
      sys::fs::current_path(Here))
    return Path.str();
  // Through a symbolic link, `..` may lead elsewhere.
  for (const std::string &From : {Here.str().str(), realPath(Here)})
    if (std::string Relative =
            std::filesystem::path(Path.str()).lexically_relative(From);
        sys::fs::equivalent(Relative, Path))
      return Relative;
  return Path.str();
}

} // namespace unrecurse
