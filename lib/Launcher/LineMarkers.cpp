// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns the origins of the edits' lines into `#line` directives.

#include "LineMarkers.h"
#include "unrecurse/Source/RawLexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

/// For each line of the rewritten text, the number of its original.
static std::vector<unsigned> traceLines(const SourceFile &File) {
  StringRef Text = File.original();
  std::vector<unsigned> Origins = {1};
  size_t Done = 0;
  unsigned Line = 1;
  auto KeepUpTo = [&](size_t Offset) {
    for (size_t Breaks = Text.slice(Done, Offset).count('\n'); Breaks--;)
      Origins.push_back(++Line);
  };
  for (const TextEdit &Edit : File.edits()) {
    KeepUpTo(Edit.Offset);
    size_t Breaks = StringRef(Edit.Text).count('\n');
    for (size_t Row = 1; Row < Breaks; ++Row)
      Origins.push_back(Edit.Origins.empty() ? Line : Edit.Origins[Row]);
    // The last line goes on with the text after the edit.
    Line += Text.substr(Edit.Offset, Edit.Length).count('\n');
    if (Breaks)
      Origins.push_back(Line);
    Done = Edit.end();
  }
  KeepUpTo(Text.size());
  return Origins;
}

std::string escaped(StringRef Path, StringRef Special) {
  std::string Escaped;
  for (char C : Path) {
    if (Special.contains(C))
      Escaped += C == '$' ? '$' : '\\';
    Escaped += C;
  }
  return Escaped;
}

std::string withLineMarkers(const SourceFile &File, StringRef Name) {
  constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
  std::string Rewritten = File.rewritten();
  std::vector<unsigned> Origins = traceLines(File);
  StringRef Text = Rewritten;
  std::string Result =
      Text.consume_front(ByteOrderMark) ? ByteOrderMark.str() : "";
  Result += "#line 1 \"" + escaped(Name, SpecialInLiteral) + "\"\n";

  size_t Done = 0;
  // What the compiler adds to a line's index, and what the user's own `#line`
  // adds to an original's.
  int Line = 0, Shift = 1, UserShift = 0;
  bool HasMarkers = false, MayHaveSkipped = false;
  SmallVector<StringRef> Directive;
  for (RawLexer Lexer(Text); Lexer.next();) {
    if (Lexer.token().isAtStartOfLine()) {
      unsigned Number = 0;
      if (Directive.size() > 1) {
        if (!Directive[Directive[1] == "line" && Directive.size() > 2 ? 2 : 1]
                 .getAsInteger(10, Number)) {
          Shift = Number - (Line + 1);
          UserShift = Number - (Origins[Line] + 1);
        }
        // The markers of a branch count only if it is taken.
        MayHaveSkipped |= HasMarkers && (Directive[1].starts_with("el") ||
                                         Directive[1] == "endif");
      }
      Directive.clear();

      size_t Start = Text.rfind('\n', Lexer.offset()) + 1;
      // A marker cannot go into a comment or a spliced line.
      if (Start >= Done && Text.slice(Start, Lexer.offset()).trim().empty() &&
          !Text.take_front(Start).rtrim("\r\n").ends_with("\\")) {
        Line += Text.slice(Done, Start).count('\n');
        Result += Text.slice(Done, Start);
        Done = Start;
        int Wanted = Origins[Line] + UserShift;
        if (MayHaveSkipped || Wanted != Line + Shift) {
          Result += "#line " + itostr(Wanted) + "\n";
          Shift = Wanted - Line;
          HasMarkers = true;
          MayHaveSkipped = false;
        }
      }
    }
    if (Lexer.startsDirective() || !Directive.empty())
      Directive.push_back(Lexer.spelling());
  }
  return Result += Text.substr(Done);
}

} // namespace unrecurse
