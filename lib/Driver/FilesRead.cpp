// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Notes each file as the lexer enters it.

#include "FilesRead.h"
#include "unrecurse/Frontend/CompilerFlags.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Support/SourceSet.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace unrecurse {

class FilesRead::Watcher : public PPCallbacks {
public:
  Watcher(FilesRead &Owner, const SourceManager &Sources)
      : Owner(Owner), Sources(Sources) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    std::scoped_lock Guard(Owner.Lock);
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
      Owner.Names.insert(Entry->getName().str());
  }

private:
  FilesRead &Owner;
  const SourceManager &Sources;
};

void FilesRead::watch(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Watcher>(*this, PP.getSourceManager()));
}

llvm::Error FilesRead::save(StringRef Path) const {
  std::string Lines;
  for (const std::string &Name : Names) {
    // The tool's own prelude and stdin are on no disk.
    if (!llvm::sys::fs::exists(Name))
      continue;
    if (realPath(Name) == realPath(Path))
      return llvm::createStringError(
          "--files-read would overwrite the source '" + Path + "'");
    Lines += resolvePath(realPath("."),
                         llvm::sys::path::remove_leading_dotslash(Name)) +
             "\n";
  }
  return writeFiles(FileContents{Path.str(), Lines}, MissingFolders::Fail);
}

} // namespace unrecurse
