// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the line that each rewritten line came from. The user's statements
/// survive a rewrite as they were written, so their tokens tell.

#include "LineMarkers.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

static constexpr StringLiteral TagStart = "/*unrecurse-line ";

/// A line's pairs of neighbouring tokens, as hashes.
using Pairs = std::set<size_t>;

namespace {

struct LineTokens {
  Pairs Has;
  /// It starts within parentheses, perhaps those of a macro's arguments.
  bool Continues = false;
};

/// A text in which some lines have a known origin.
struct PinnedText {
  std::string Text;
  /// From the index of a line to that of its original in the file.
  std::map<unsigned, unsigned> Origins;
};

struct TracedText {
  std::string Text;
  /// For each line, the index of its original line.
  std::vector<unsigned> Origins = {0};
};

class LineMacroWatcher : public clang::PPCallbacks {
public:
  LineMacroWatcher(const clang::SourceManager &Sources, LineTags &Tags)
      : Sources(Sources), Tags(Tags) {}

  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &,
                    clang::SourceRange Range,
                    const clang::MacroArgs *) override {
    if (Sources.isInSystemHeader(Name.getLocation()))
      return;
    // Arguments are expanded as if they stood outside the invocation.
    clang::SourceRange Written = Sources.getExpansionRange(Range).getAsRange();
    if (Written.getBegin() < Outermost.getBegin() ||
        Outermost.getEnd() < Written.getBegin())
      Outermost = Written;
    Outermost.setEnd(std::max(Outermost.getEnd(), Written.getEnd()));
    if (!Name.getIdentifierInfo()->isStr("__LINE__"))
      return;
    // A rewrite may move the outermost invocation, or only an argument of it.
    for (clang::SourceLocation Loc :
         {Outermost.getBegin(), Sources.getFileLoc(Name.getLocation())})
      Tags[Loc] =
          (TagStart + Twine(Sources.getSpellingLineNumber(Loc)) + "*/").str();
  }

private:
  const clang::SourceManager &Sources;
  LineTags &Tags;
  clang::SourceRange Outermost;
};

} // namespace

void tagLineMacros(clang::Preprocessor &PP, LineTags &Tags) {
  PP.addPPCallbacks(
      std::make_unique<LineMacroWatcher>(PP.getSourceManager(), Tags));
}

/// A tag that does not follow from the one before it starts a new line, so that
/// a marker can go there.
static PinnedText withoutTags(StringRef Text) {
  PinnedText Result;
  unsigned Line = 0;
  std::optional<unsigned> Shift;
  for (size_t At; (At = Text.find(TagStart)) != StringRef::npos;) {
    Result.Text += Text.take_front(At);
    Line += Text.take_front(At).count('\n');
    Text = Text.drop_front(At + TagStart.size());
    unsigned Number = 1;
    Text.consumeInteger(10, Number);
    Text.consume_front("*/");
    bool IsInDirective =
        StringRef(Result.Text).rsplit('\n').second.ltrim().starts_with("#");
    if (Shift != Number - Line && !IsInDirective) {
      Result.Text += '\n';
      ++Line;
    }
    Shift = Number - Line;
    Result.Origins[Line] = Number - 1;
  }
  Result.Text += Text;
  return Result;
}

static std::vector<LineTokens> tokensByLine(const std::string &Text) {
  std::vector<LineTokens> Lines(StringRef(Text).count('\n') + 1);
  size_t Line = 0, Done = 0;
  int Parentheses = 0;
  StringRef Previous;
  for (RawLexer Lexer(Text); Lexer.next(); Previous = Lexer.spelling()) {
    for (size_t Breaks =
             StringRef(Text).slice(Done, Lexer.offset()).count('\n');
         Breaks--; Previous = "")
      Lines[++Line].Continues = Parentheses > 0;
    Done = Lexer.offset();
    const clang::Token &Token = Lexer.token();
    Parentheses +=
        Token.is(clang::tok::l_paren) - Token.is(clang::tok::r_paren);
    if (!Token.isOneOf(clang::tok::l_brace, clang::tok::r_brace))
      Lines[Line].Has.insert(hash_combine(Previous, Lexer.spelling()));
  }
  return Lines;
}

/// For each line of \p New, the index of the line that it stands for. \p Old
/// starts at the index \p First. A line that the tool made goes with the one
/// before it.
static std::vector<unsigned> traceLines(StringRef Old, unsigned First,
                                        const PinnedText &New) {
  std::vector<LineTokens> OldLines = tokensByLine(Old.str());
  std::map<size_t, SmallVector<unsigned>> LinesWith;
  for (const auto &[Index, Line] : enumerate(OldLines))
    for (size_t Pair : Line.Has)
      LinesWith[Pair].push_back(Index);

  std::vector<unsigned> Origins, Uses(OldLines.size());
  unsigned Last = 0;
  for (const LineTokens &Line : tokensByLine(New.Text)) {
    auto Pin = New.Origins.find(Origins.size());
    if (Pin != New.Origins.end() || Line.Continues) {
      Last = Pin != New.Origins.end() ? Pin->second - First : Last + 1;
      Origins.push_back(First + Last);
      continue;
    }
    DenseMap<unsigned, unsigned> Shared;
    for (size_t Pair : Line.Has)
      if (auto Found = LinesWith.find(Pair); Found != LinesWith.end())
        for (unsigned Index : Found->second)
          ++Shared[Index];
    // Lines that are alike are taken in turn, from the last one on.
    auto Rank = [&](const std::pair<unsigned, unsigned> &Candidate) {
      auto [Index, Count] = Candidate;
      const Pairs &Has = OldLines[Index].Has;
      return std::tuple(Line.Has.size() - Count, Has != Line.Has,
                        Has == Line.Has ? Uses[Index] : 0, Index - Last);
    };
    if (!Shared.empty()) {
      auto [Index, Count] = *min_element(Shared, [&](auto Left, auto Right) {
        return Rank(Left) < Rank(Right);
      });
      bool IsSame = OldLines[Index].Has == Line.Has;
      // One pair in common is chance.
      if (IsSame || Count > 1)
        Last = Index;
      Uses[Index] += IsSame;
    }
    Origins.push_back(First + Last);
  }
  return Origins;
}

static TracedText rewriteAndTrace(const SourceFile &File) {
  StringRef Text = File.original();
  TracedText Result;
  size_t Done = 0;
  unsigned Line = 0;
  auto KeepUpTo = [&](size_t Offset) {
    Result.Text += Text.slice(Done, Offset);
    for (size_t Breaks = Text.slice(Done, Offset).count('\n'); Breaks--;)
      Result.Origins.push_back(++Line);
  };
  for (const TextEdit &Edit : File.edits()) {
    KeepUpTo(Edit.Offset);
    StringRef Old = Text.substr(Edit.Offset, Edit.Length);
    PinnedText New = withoutTags(Edit.Text);
    std::vector<unsigned> Within = traceLines(Old, Line, New);
    // The last line goes on with the text after the edit.
    Within.back() = Line += Old.count('\n');
    append_range(Result.Origins, drop_begin(Within));
    Result.Text += New.Text;
    Done = Edit.end();
  }
  KeepUpTo(Text.size());
  return Result;
}

std::string escapedForLiteral(StringRef Path) {
  std::string Escaped;
  for (char C : Path) {
    if (C == '\\' || C == '"')
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

std::string withLineMarkers(const SourceFile &File, StringRef Name) {
  constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
  const auto [Rewritten, Origins] = rewriteAndTrace(File);
  StringRef Text = Rewritten;
  std::string Result =
      Text.consume_front(ByteOrderMark) ? ByteOrderMark.str() : "";
  Result += "#line 1 \"" + escapedForLiteral(Name) + "\"\n";

  size_t Done = 0;
  // What the compiler adds to a line's index, and what the user's own `#line`
  // adds to an original's.
  int Line = 0, Shift = 1, UserShift = 1;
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
