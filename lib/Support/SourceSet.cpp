// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gathers and applies the edits to one file.

#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace unrecurse {

std::string realPath(const Twine &Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

FileEdit EditSite::fill(const Twine &Text) const {
  std::string Converted;
  for (char C : Text.str()) {
    if (C == '\n' && HasReturns && !Converted.ends_with('\r'))
      Converted += '\r';
    Converted += C;
  }
  return {File, {Offset, Length, Converted + Kept}};
}

/// \p First sorts before \p Second.
static bool conflict(const TextEdit &First, const TextEdit &Second) {
  return First.end() > Second.Offset ||
         (First.Offset == Second.end() && !First.SharesPlace &&
          !Second.SharesPlace);
}

Error SourceFile::addEdit(const TextEdit &Edit) {
  if (Edit.end() > Original.size())
    return createStringError("an edit lies beyond the end of the file");
  auto Next = Edits.lower_bound(Edit);
  if (Next != Edits.end() && *Next == Edit)
    return Error::success();
  if ((Next != Edits.end() && conflict(Edit, *Next)) ||
      (Next != Edits.begin() && conflict(*std::prev(Next), Edit)))
    return createStringError(
        "two different edits apply to line " +
        Twine(original().take_front(Edit.Offset).count('\n') + 1));
  Edits.insert(Next, Edit);
  return Error::success();
}

std::string SourceFile::rewritten() const {
  std::string Result;
  size_t Done = 0;
  for (const TextEdit &Edit : Edits) {
    Result += original().slice(Done, Edit.Offset);
    Result += Edit.Text;
    Done = Edit.end();
  }
  return Result += original().substr(Done);
}

} // namespace unrecurse
