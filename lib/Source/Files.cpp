// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lists the user's files, and reads their indentation.

#include "unrecurse/Source/Files.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

std::vector<FileID> userFiles(const SourceManager &Sources) {
  std::vector<FileID> Files;
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (!Entry.isFile() || !Entry.getFile().getContentCache().OrigEntry)
      continue;
    auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (!SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      Files.push_back(Sources.getFileID(Start));
  }
  return Files;
}

bool encloses(SourceRange Range, SourceLocation Loc,
              const SourceManager &Sources) {
  CharSourceRange Text = Sources.getExpansionRange(Range);
  return Sources.isPointWithin(Sources.getExpansionLoc(Loc), Text.getBegin(),
                               Text.getEnd());
}

StringRef indentAt(StringRef Text, unsigned Offset) {
  return Text.substr(Text.rfind('\n', Offset) + 1).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

std::optional<StringRef> findIndentUnit(StringRef Text, StringRef Outer) {
  for (StringRef Line : llvm::drop_begin(llvm::split(Text, '\n'))) {
    StringRef Indent = indentAt(Line, 0), Rest = Line.ltrim();
    if (!Rest.empty() && !StringRef("#*").contains(Rest.front()) &&
        Indent.consume_front(Outer) && !Indent.empty())
      return Indent;
  }
  return std::nullopt;
}

} // namespace unrecurse
