// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads a file's conventions.

#include "UserFiles.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

tooling::Replacement UserFile::replace(unsigned Offset, unsigned Length,
                                       StringRef New) const {
  std::string Converted;
  for (char C : New) {
    if (C == '\n' && HasReturns && !StringRef(Converted).ends_with("\r"))
      Converted += '\r';
    Converted += C;
  }
  return {RealPath, Offset, Length, Converted};
}

static size_t findLoneReturn(StringRef Text) {
  size_t At = Text.find('\r');
  while (Text.substr(At).starts_with("\r\n"))
    At = Text.find('\r', At + 1);
  return At;
}

const UserFile &UserFiles::operator[](FileID File) {
  auto [Known, IsNew] = Files.try_emplace(File);
  if (IsNew) {
    StringRef Text = Build.OriginalText(File);
    Known->second = {Sources.getFileManager().getCanonicalName(
                         *Sources.getFileEntryRefForID(File)),
                     Text,
                     findIndentUnit(Text, "").value_or("  "),
                     2 * Text.count("\r\n") > Text.count('\n'),
                     IncludePlaces(Sources, File, Language),
                     findLoneReturn(Text)};
  }
  return Known->second;
}

} // namespace unrecurse
