// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The include goes at the top of the file, after the opening comments, the
/// include guard, and the macros that configure the runtime or the C library.

#include "IncludePlaces.h"
#include "unrecurse/Emission/Edits.h"
#include "unrecurse/Source/RawLexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

class IncludePlaces::Scanner {
public:
  Scanner(const SourceManager &SM, FileID File, const LangOptions &Language,
          SmallVectorImpl<Place> &Places)
      : Text(SM.getBufferData(File)),
        Raw({SM.getLocForStartOfFile(File), SM.getLocForEndOfFile(File)}, SM,
            Language, /*KeepsComments=*/true),
        Places(Places) {
    Raw.next();
  }

  void scan() {
    Places.push_back({Text.starts_with("\xEF\xBB\xBF") ? 3U : 0U});
    while (Next.isNot(tok::eof)) {
      SmallVector<StringRef> Words = readLine();
      if (Words.empty()) {
        // A comment that leads straight into a declaration stays with it.
        if (Lines == 0 && (Text.slice(LineEnd, Raw.offset()).contains('\n') ||
                           Next.is(tok::hash)))
          Places.front().Offset = LineEnd;
        continue;
      }
      ++Lines;
      if (Words.front() == "#" && Words.size() > 1) {
        readDirective(Words[1], ArrayRef(Words).drop_front(2));
      } else {
        IsBeforeCode = false;
        Braces += llvm::count(Words, "{") - llvm::count(Words, "}");
      }
    }
  }

private:
  struct Conditional {
    /// The index of the first place in its current branch.
    size_t FirstPlace;
    bool HasSetting = false;
  };

  void readDirective(StringRef Name, ArrayRef<StringRef> Words) {
    StringRef First = Words.empty() ? "" : Words.front();
    if (Name.starts_with("if")) {
      Open.push_back({Places.size()});
      if (Name == "ifndef" && Lines == 1)
        Guard = First;
    } else if ((Name.starts_with("el") || Name == "endif") && !Open.empty()) {
      endBranch();
      if (Name == "endif" && Open.pop_back_val().HasSetting)
        followSetting();
    } else if (Name == "include") {
      IsBeforeCode = false;
      if (StringRef(llvm::join(Words, "")).trim("<>\"") == RuntimeHeader)
        Places.push_back({LineEnd, /*HasInclude=*/true});
    } else if ((Name == "pragma" && First == "once" && Lines == 1) ||
               (Name == "define" && First == Guard && Lines == 2)) {
      Places.push_back({LineEnd});
    } else if (Name == "define" && (isRuntimeMacro(First) ||
                                    (First.starts_with("_") && IsBeforeCode))) {
      followSetting();
    }
  }

  void followSetting() {
    if (Braces == 0)
      Places.push_back({LineEnd});
    if (!Open.empty())
      Open.back().HasSetting = true;
  }

  void endBranch() {
    for (Place &Inside : llvm::drop_begin(
             Places, std::exchange(Open.back().FirstPlace, Places.size())))
      Inside.BranchEnd = std::min(Inside.BranchEnd, LineEnd);
  }

  /// The tokens of the next line that are not comments.
  SmallVector<StringRef> readLine() {
    SmallVector<StringRef> Words;
    unsigned End;
    do {
      End = Raw.offset() + Raw.spelling().size();
      if (Next.isNot(tok::comment))
        Words.push_back(Raw.spelling());
    } while (Raw.next() && !Next.isAtStartOfLine());
    LineEnd = std::min(Text.find('\n', End), Text.size() - 1) + 1;
    return Words;
  }

  StringRef Text, Guard;
  RawLexer Raw;
  const Token &Next = Raw.token();
  SmallVectorImpl<Place> &Places;
  SmallVector<Conditional> Open;
  unsigned LineEnd = 0;
  /// The lines so far that hold more than comments.
  unsigned Lines = 0;
  ptrdiff_t Braces = 0;
  bool IsBeforeCode = true;
};

IncludePlaces::IncludePlaces(const SourceManager &SM, FileID File,
                             const LangOptions &Language) {
  Scanner(SM, File, Language, Places).scan();
}

std::optional<unsigned> IncludePlaces::placeFor(unsigned Begin,
                                                unsigned End) const {
  unsigned Last = 0;
  for (const Place &Candidate : Places) {
    if (Begin < Candidate.Offset || Candidate.BranchEnd <= End)
      continue;
    if (Candidate.HasInclude)
      return std::nullopt;
    Last = Candidate.Offset;
  }
  return Last;
}

} // namespace unrecurse
