// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lexes a body again, without the preprocessor, to find what it hid.

#include "unrecurse/Source/BodyLayout.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace unrecurse {

BodyLayout::BodyLayout(const PreprocessorLog &Log, ArrayRef<Token> Body,
                       StringRef FunctionName, Refusal &Refuse)
    : Log(Log), FunctionName(FunctionName), Refuse(Refuse) {
  const SourceManager &SM = Log.preprocessor().getSourceManager();
  File = SM.getFileID(SM.getExpansionLoc(Body.front().getLocation()));
  FileStart = SM.getLocForStartOfFile(File);
  Buffer = SM.getBufferData(File);

  llvm::DenseSet<unsigned> Parsed;
  llvm::DenseMap<unsigned, unsigned> InvocationEnds;
  for (const Token &Tok : Body) {
    if (const IdentifierInfo *Word = Tok.getIdentifierInfo())
      AllWords.insert(Word->getName());
    CharSourceRange Invocation = SM.getExpansionRange(Tok.getLocation());
    unsigned &End = InvocationEnds[SM.getFileOffset(Invocation.getBegin())];
    End = std::max(End, SM.getFileOffset(Invocation.getEnd()) + 1);
    if (auto [In, Offset] = SM.getDecomposedSpellingLoc(Tok.getLocation());
        In == File)
      Parsed.insert(Offset);
  }

  std::vector<RawToken> Raw =
      lex({SM.getFileOffset(SM.getExpansionLoc(Body.front().getLocation())),
           SM.getFileOffset(
               SM.getExpansionRange(Body.back().getLocation()).getEnd())});
  unsigned ParsedUpTo = 0;
  StringRef Macro;
  for (size_t Index = 0; Index != Raw.size(); ++Index) {
    const auto &[Tok, Chars] = Raw[Index];
    if (startsDirective(Tok)) {
      Index = readDirective(Raw, Index) - 1;
      continue;
    }
    if (Tok.is(tok::comment)) {
      Spans.push_back({Span::Kind::Comment, Chars});
      continue;
    }
    if (Tok.isLiteral() && Buffer.slice(Chars.Begin, Chars.End).contains('\n'))
      MultilineLiterals.push_back(Chars);
    if (Chars.Begin >= ParsedUpTo)
      Macro = wordOf(Tok);
    ParsedUpTo = std::max(ParsedUpTo, InvocationEnds.lookup(Chars.Begin));
    if (!Parsed.contains(Chars.Begin) && Body.front().getLocation().isFileID())
      noteWord(Raw, Index, Macro == "assert");
    if (Chars.Begin < ParsedUpTo)
      continue;
    if (!Spans.empty() && Spans.back().Is == Span::Kind::Silent &&
        Spans.back().Chars.End == Raw[Index - 1].Chars.End)
      Spans.back().Chars.End = Chars.End;
    else
      Spans.push_back({Span::Kind::Silent, Chars});
  }
  if (!Open.empty())
    Refuse(locationOf(Conditionals[Open.back().first].Chars.Begin),
           "this conditional ends outside the function",
           "close it inside the function's body");
}

std::vector<BodyLayout::RawToken> BodyLayout::lex(CharRange Chars) const {
  const Preprocessor &PP = Log.preprocessor();
  std::vector<RawToken> Tokens;
  for (RawLexer Raw({locationOf(Chars.Begin), locationOf(Chars.End - 1)},
                    PP.getSourceManager(), PP.getLangOpts(),
                    /*KeepsComments=*/true);
       Raw.next();) {
    unsigned Begin =
        Raw.location().getRawEncoding() - FileStart.getRawEncoding();
    Tokens.push_back({Raw.token(), {Begin, Begin + Raw.token().getLength()}});
  }
  return Tokens;
}

bool BodyLayout::leavesOrRecurses(StringRef Word) const {
  return Word == FunctionName ||
         llvm::is_contained({"return", "break", "continue", "goto", "case",
                             "default", "alloca"},
                            Word);
}

void BodyLayout::noteWord(ArrayRef<RawToken> Raw, size_t Index,
                          bool IsAsserted) {
  const auto &[Tok, Chars] = Raw[Index];
  StringRef Text = wordOf(Tok);
  if (Text.empty())
    return;
  AllWords.insert(Text);
  // The first is the opening brace, or the macro that defines the function.
  if (Index == 0)
    return;
  const Token &Before = Raw[Index - 1].Tok;
  if (Before.isOneOf(tok::period, tok::arrow, tok::coloncolon))
    return;
  Words.push_back({Chars.Begin, Text, Before.is(tok::amp), IsAsserted});
  if (Text == "return" || Text == "goto" || Text == FunctionName)
    if (Spans.empty() || Spans.back().Is != Span::Kind::Inactive ||
        Spans.back().Chars.End <= Chars.Begin)
      Refuse(Tok.getLocation(),
             "'" + Text +
                 "' is in a macro's argument that this configuration "
                 "does not use",
             "move it out of the macro");

  const PreprocessorLog::SkippedMacro *Others = Log.otherDefinitions(Text);
  if (Others && Others->MayDeclare)
    Refuse(Tok.getLocation(),
           "in another configuration the macro '" + Text +
               "' declares a variable",
           "write the declaration out in the function, under the same '#if'");
  if (Others)
    for (StringRef Other : Others->Words) {
      AllWords.insert(Other);
      Words.push_back({Chars.Begin, Other});
      if (Other == "return" || Other == "goto" || Other == FunctionName ||
          ((Other == "break" || Other == "continue") &&
           llvm::none_of(Others->Words, [](StringRef Word) {
             return llvm::is_contained({"for", "while", "switch"}, Word);
           })))
        Refuse(Tok.getLocation(),
               "in another configuration the macro '" + Text + "' has '" +
                   Other + "' in it",
               "write that part out in the function");
    }
}

bool BodyLayout::isSkipped(unsigned DirectiveOffset) const {
  SourceLocation Loc = locationOf(DirectiveOffset);
  return llvm::any_of(Log.skippedRanges(), [&](SourceRange Range) {
    return Range.getBegin() < Loc && Loc <= Range.getEnd();
  });
}

std::string BodyLayout::conditionOf(ArrayRef<RawToken> Directive) const {
  std::string Text;
  for (const auto &[Tok, Chars] : Directive.drop_front(2))
    if (Tok.isNot(tok::comment))
      Text += (Tok.hasLeadingSpace() && !Text.empty() ? " " : "") +
              Buffer.slice(Chars.Begin, Chars.End).str();
  StringRef Name = wordOf(Directive[1].Tok);
  if (Name.ends_with("ndef"))
    return "!defined(" + Text + ")";
  return Name.ends_with("def") ? "defined(" + Text + ")" : "(" + Text + ")";
}

/// The index of the next directive of the same conditional, from \p First on.
template <class Tokens> static size_t endOfBranch(Tokens Raw, size_t First) {
  unsigned Depth = 0;
  for (size_t Index = First; Index + 1 < Raw.size(); ++Index) {
    if (!startsDirective(Raw[Index].Tok))
      continue;
    StringRef Name = wordOf(Raw[Index + 1].Tok);
    if (Depth == 0 && (Name.starts_with("el") || Name == "endif"))
      return Index;
    Depth += Name.starts_with("if");
    Depth -= Name == "endif";
  }
  return Raw.size();
}

size_t BodyLayout::readDirective(ArrayRef<RawToken> Raw, size_t Hash) {
  size_t End = Hash + 1;
  while (End != Raw.size() && !Raw[End].Tok.isAtStartOfLine())
    ++End;
  CharRange Chars = {Raw[Hash].Chars.Begin, Raw[End - 1].Chars.End};
  StringRef Name = End > Hash + 1 ? wordOf(Raw[Hash + 1].Tok) : "pragma";
  if (Name == "pragma") {
    Spans.push_back({Span::Kind::Pragma, Chars});
    // Its clauses may name variables.
    for (const RawToken &Part : Raw.slice(Hash, End - Hash))
      if (StringRef Word = wordOf(Part.Tok); !Word.empty()) {
        AllWords.insert(Word);
        Words.push_back({Part.Chars.Begin, Word});
      }
    return End;
  }

  if (Name.starts_with("if")) {
    Open.emplace_back(Conditionals.size(), false);
    Conditionals.push_back({Chars});
  } else if (Open.empty() || !(Name.starts_with("el") || Name == "endif")) {
    Refuse(locationOf(Chars.Begin), "the body has an '#" + Name + "' in it",
           "move the directive out of the function");
    return End;
  }
  auto &[Group, HasTaken] = Open.back();
  Spans.push_back({Span::Kind::Inactive, Chars, Group});
  Conditionals[Group].Chars.End = Chars.End;
  if (Name == "endif") {
    Open.pop_back();
    return End;
  }

  size_t Next = endOfBranch(Raw, End);
  bool IsTaken = Next == Raw.size() || !isSkipped(Raw[Next].Chars.Begin);
  if (!HasTaken && Name != "else") {
    std::string Holds = conditionOf(Raw.slice(Hash, End - Hash));
    if (!IsTaken)
      Holds = Holds.front() == '!' ? Holds.substr(1) : "!" + Holds;
    Conditionals[Group].Conditions.push_back(std::move(Holds));
  }
  HasTaken |= IsTaken;
  return IsTaken ? End : readSkippedBranch(Raw.take_front(Next), End);
}

size_t BodyLayout::readSkippedBranch(ArrayRef<RawToken> Raw, size_t First) {
  Conditional &Group = Conditionals[Open.back().first];
  Spans.back().Chars.End = Raw.back().Chars.End;
  int Depth = 0;
  for (size_t Index = First; Index != Raw.size(); ++Index) {
    const Token &Tok = Raw[Index].Tok;
    noteWord(Raw, Index, false);
    Depth += int(Tok.is(tok::l_brace)) - int(Tok.is(tok::r_brace));
    StringRef Word = wordOf(Tok);
    // Two words in a row start a declaration, and so may `T *x` or `T<U> x`.
    bool StartsStatement =
        Index == First || Raw[Index - 1].Tok.isOneOf(tok::semi, tok::r_brace);
    Group.MayDeclare |=
        Depth == 0 && StartsStatement && !Word.empty() && Word != "else" &&
        Index + 1 != Raw.size() &&
        Raw[Index + 1].Tok.isOneOf(tok::raw_identifier, tok::star, tok::amp,
                                   tok::ampamp, tok::less, tok::coloncolon);
    // A macro could hide a jump.
    bool IsMacro = Log.isEverMacro(Word) && Word != "assert";
    if (Depth < 0 || leavesOrRecurses(Word) || startsDirective(Tok) || IsMacro)
      Group.IsHarmless = false;
  }
  Group.IsHarmless &= Depth == 0;
  return Raw.size();
}

MutableArrayRef<BodyLayout::Span> BodyLayout::spansIn(CharRange Chars) {
  auto From = [&](unsigned Offset) {
    return size_t(
        llvm::partition_point(
            Spans, [&](const Span &S) { return S.Chars.Begin < Offset; }) -
        Spans.begin());
  };
  size_t First = From(Chars.Begin);
  return MutableArrayRef(Spans).slice(
      First, From(std::max(Chars.Begin, Chars.End)) - First);
}

ArrayRef<BodyLayout::Word> BodyLayout::unparsedWordsIn(CharRange Chars) const {
  auto First = llvm::partition_point(
      Words, [&](const Word &W) { return W.Offset < Chars.Begin; });
  return ArrayRef(Words)
      .drop_front(First - Words.begin())
      .take_while([&](const Word &W) { return W.Offset < Chars.End; });
}

bool BodyLayout::hasHiddenCode() const {
  return !Conditionals.empty() || llvm::any_of(Spans, [](const Span &S) {
    return S.Is == Span::Kind::Silent;
  }) || llvm::any_of(Words, [&](const Word &W) {
    return Log.otherDefinitions(W.Text);
  });
}

bool BodyLayout::isInLiteral(unsigned Offset) const {
  return llvm::any_of(MultilineLiterals, [&](CharRange Literal) {
    return Literal.contains({Offset, Offset + 1});
  });
}

} // namespace unrecurse
