// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Renders ranges of tokens as the user's text.

#include "SourceText.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace unrecurse {

using Span = BodyLayout::Span;

SourceText::SourceText(const PreprocessorLog &Log, const BuildFacts &Build,
                       TokenRange Body, StringRef FunctionName, Refusal &Refuse)
    : BodyTokens(Log, Body, FunctionName, Refuse), Build(Build),
      Concatenation(Log.preprocessor()),
      Text(Build.OriginalText(Layout.file())) {}

FileID SourceText::fileOf(unsigned Index) const {
  return SM.getFileID(SM.getExpansionLoc((*this)[Index].getLocation()));
}

void SourceText::alignWith(unsigned Offset) { Indent = indentAt(Text, Offset); }

bool SourceText::followsBlankLine(unsigned Offset) const {
  StringRef Before = Text.take_front(Offset);
  return Before.substr(Before.rtrim().size()).count('\n') > 1;
}

unsigned SourceText::endOfLine(unsigned Offset) const {
  return std::min(Text.find('\n', Offset), Text.size());
}

void SourceText::substitute(unsigned Index, const ir::Expr *Filling) {
  TokenFillings[Index] = Filling;
  const Token &Tok = (*this)[Index];
  auto [File, Offset] = SM.getDecomposedSpellingLoc(Tok.getLocation());
  if (File == Layout.file() && invocationOf(Index).contains({Offset, Offset}))
    TextFillings[Offset] = {Offset + Tok.getLength(), Filling};
}

void SourceText::substitute(const BodyLayout::Word &Word,
                            const ir::Expr *Filling) {
  if (Text.substr(Word.Offset).starts_with(Word.Text))
    TextFillings[Word.Offset] = {Word.Offset + Word.Text.size(), Filling};
  else
    Refuse(Layout.locationOf(Word.Offset),
           "in another configuration this macro uses the member '" + Word.Text +
               "', and the recursion moves to other objects",
           "pass the member to the macro as an argument");
}

static void fill(SourceText::Rendered &Out, const ir::Expr *Filling) {
  Out.Text.Operands.push_back(Filling);
  Out.Text.Parts.emplace_back();
}

/// A new name becomes part of the text, so that it can stand in a type.
static void replaceToken(SourceText::Rendered &Out, const ir::Expr *Filling) {
  if (Filling->Is == ir::Expr::Kind::Opaque && Filling->Operands.empty())
    Out.Text.Parts.back() += Filling->Parts.front();
  else
    fill(Out, Filling);
}

void SourceText::copyLines(std::string &Out, FileID File,
                           CharRange Chars) const {
  if (auto Tag = Build.Tags.lower_bound(SM.getComposedLoc(File, Chars.Begin));
      Tag != Build.Tags.end() &&
      Tag->first < SM.getComposedLoc(File, Chars.End)) {
    unsigned At = SM.getFileOffset(Tag->first);
    copyLines(Out, File, {Chars.Begin, At});
    Out += Tag->second + Build.OriginalText(File)[At];
    return copyLines(Out, File, {At + 1, Chars.End});
  }
  StringRef Rest = Build.OriginalText(File).slice(Chars.Begin, Chars.End);
  for (size_t Break; (Break = Rest.find('\n')) != StringRef::npos;) {
    StringRef Line = Rest.take_front(Break).rtrim('\r');
    Rest = Rest.drop_front(Break + 1);
    unsigned Offset = Chars.End - Rest.size() - 1;
    bool IsRigid = Line.ends_with("\\") ||
                   (File == Layout.file() &&
                    (Layout.isInLiteral(Offset) || Text[Offset + 1] == '#'));
    Out += Line;
    Out += IsRigid ? ir::RigidNewline : '\n';
    for (char Blank : IsRigid ? "" : Indent)
      Rest.consume_front(StringRef(&Blank, 1));
    // A hole or a branch that is left out may have taken lines with it.
    if (StringRef Blanks = Rest.take_while(isHorizontalWhitespace);
        Build.MarksLines && !IsRigid &&
        !isVerticalWhitespace(Rest.data()[Blanks.size()])) {
      Out += Blanks.str() + ir::lineMark(SM.getLineNumber(File, Offset) + 1);
      Rest = Rest.drop_front(Blanks.size());
    }
  }
  Out += Rest;
}

void SourceText::copy(Rendered &Out, FileID File, CharRange Chars) {
  if (File != Layout.file())
    return copyLines(Out.Text.Parts.back(), File, Chars);

  auto CopyUpTo = [&](unsigned End) {
    llvm::append_range(Out.Words, Layout.unparsedWordsIn({Chars.Begin, End}));
    for (auto It = TextFillings.lower_bound(Chars.Begin);
         It != TextFillings.end() && It->first < End; ++It) {
      copyLines(Out.Text.Parts.back(), File, {Chars.Begin, It->first});
      replaceToken(Out, It->second.second);
      Chars.Begin = It->second.first;
    }
    copyLines(Out.Text.Parts.back(), File, {Chars.Begin, End});
  };
  for (Span &S : Layout.spansIn(Chars)) {
    S.IsTaken = true;
    if (S.Is != Span::Kind::Inactive || Layout.Conditionals[S.Group].IsKept)
      continue;
    CopyUpTo(std::max<unsigned>(Chars.Begin, Text.rfind('\n', S.Chars.Begin)));
    Chars.Begin = S.Chars.End;
  }
  CopyUpTo(Chars.End);
}

std::optional<CharRange> SourceText::verbatimRange(TokenRange Tokens) const {
  bool Stringifies = false, HasFillings = false;
  for (unsigned Index = Tokens.First; Index <= Tokens.Last; ++Index) {
    SourceLocation Loc = (*this)[Index].getLocation();
    SourceLocation Spelling = SM.getSpellingLoc(Loc);
    Stringifies |= SM.isWrittenInScratchSpace(Spelling);
    if (!TokenFillings.contains(Index))
      continue;
    HasFillings = true;
    if (SM.getFileID(Spelling) != Layout.file() ||
        !TextFillings.contains(SM.getFileOffset(Spelling)))
      return std::nullopt;
  }

  std::optional<CharRange> Chars;
  if (isWhole(Tokens)) {
    Chars = {invocationOf(Tokens.First).Begin, invocationOf(Tokens.Last).End};
  } else if (CharSourceRange Range = Lexer::makeFileCharRange(
                 CharSourceRange::getTokenRange(
                     (*this)[Tokens.First].getLocation(),
                     (*this)[Tokens.Last].getLocation()),
                 SM, Log.preprocessor().getLangOpts());
             Range.isValid()) {
    Chars = {SM.getFileOffset(Range.getBegin()),
             SM.getFileOffset(Range.getEnd())};
  }
  // The message of a failed assertion is no result, so it may change.
  if (Chars && Stringifies && HasFillings &&
      !Text.substr(Chars->Begin).starts_with("assert("))
    return std::nullopt;
  return Chars;
}

/// Copies the longest run of tokens at the start of \p Limit, within one
/// invocation, that the user wrote in one piece. Gives its last token.
std::optional<unsigned> SourceText::copyRun(Rendered &Out, TokenRange Limit) {
  unsigned Last = Limit.First;
  while (Last != Limit.Last && inSameInvocation(Last, Last + 1))
    ++Last;
  for (; Last + 1 != Limit.First; --Last)
    if (std::optional<CharRange> Chars = verbatimRange({Limit.First, Last})) {
      copy(Out, fileOf(Last), *Chars);
      return Last;
    }
  return std::nullopt;
}

/// The expansions, innermost first, in whose bodies the token at \p Loc began.
static SmallVector<FileID> origins(const SourceManager &SM,
                                   SourceLocation Loc) {
  SmallVector<FileID> Expansions;
  while (Loc.isMacroID()) {
    if (!SM.isMacroArgExpansion(Loc))
      Expansions.push_back(SM.getFileID(Loc));
    Loc = SM.getImmediateMacroCallerLoc(Loc);
  }
  return Expansions;
}

/// Keeps the name of a constant that an expanded macro uses.
std::optional<unsigned> SourceText::copyConstantName(Rendered &Out,
                                                     TokenRange Limit) {
  if (Build.Tags.contains(SM.getFileLoc((*this)[Limit.First].getLocation())))
    return std::nullopt;
  auto Origins = [&](unsigned Index) {
    return origins(SM, (*this)[Index].getLocation());
  };
  SmallVector<FileID> Candidates = Origins(Limit.First);
  for (FileID Expansion : llvm::reverse(Candidates)) {
    const SrcMgr::ExpansionInfo &Info =
        SM.getSLocEntry(Expansion).getExpansion();
    if (Info.getExpansionLocStart() != Info.getExpansionLocEnd() ||
        llvm::is_contained(Origins(Limit.First - 1), Expansion))
      continue;
    unsigned Last = Limit.First;
    while (llvm::is_contained(Origins(Last + 1), Expansion))
      ++Last;
    if (Last > Limit.Last || TokenFillings.lower_bound(Limit.First) !=
                                 TokenFillings.upper_bound(Last))
      continue;
    SmallString<32> Buffer;
    Out.Text.Parts.back() += Log.preprocessor().getSpelling(
        SM.getSpellingLoc(Info.getExpansionLocStart()), Buffer);
    return Last;
  }
  return std::nullopt;
}

void SourceText::spellToken(Rendered &Out, unsigned Index) {
  if (auto It = TokenFillings.find(Index); It != TokenFillings.end())
    return replaceToken(Out, It->second);
  const Token &Tok = (*this)[Index];
  Out.Text.Parts.back() += Log.preprocessor().getSpelling(Tok);
  if (Tok.isExpandDisabled() && Tok.getIdentifierInfo())
    Refuse(Tok.getLocation(),
           "the macro '" + Tok.getIdentifierInfo()->getName() +
               "' has to be expanded, and mentions its own name",
           "give the macro a name of its own");
}

void SourceText::separate(Rendered &Out, unsigned Next) {
  const Token &Before = (*this)[Next - 1], &After = (*this)[Next];
  if (!inSameInvocation(Next - 1, Next) && fileOf(Next - 1) == fileOf(Next)) {
    CharRange Gap = {invocationOf(Next - 1).End, invocationOf(Next).Begin};
    // Tokens that only an invocation kept apart must not fuse if it is
    // expanded.
    if (Gap.Begin == Gap.End &&
        (Before.getLocation().isMacroID() || After.getLocation().isMacroID()) &&
        Concatenation.AvoidConcat((*this)[Next - 2], Before, After))
      Out.Text.Parts.back() += ' ';
    return copy(Out, fileOf(Next), Gap);
  }
  bool IsCall = After.is(tok::l_paren) && Before.is(tok::identifier);
  if (!IsCall &&
      !Before.isOneOf(tok::l_paren, tok::l_square, tok::period, tok::arrow) &&
      !After.isOneOf(tok::r_paren, tok::l_square, tok::r_square, tok::comma,
                     tok::semi, tok::period, tok::arrow))
    Out.Text.Parts.back() += ' ';
}

void SourceText::keepConditionals(TokenRange Tokens, ArrayRef<Hole> Holes) {
  auto CharsOf = [&](TokenRange Range) -> CharRange {
    return {invocationOf(Range.First).Begin, invocationOf(Range.Last).End};
  };
  if (!llvm::all_of(Holes, [&](const Hole &H) {
        return llvm::none_of(
            Layout.spansIn(CharsOf(H.Tokens)),
            [](const Span &S) { return S.Is == Span::Kind::Inactive; });
      }))
    return;
  for (BodyLayout::Conditional &Group : Layout.Conditionals)
    Group.IsKept |= Group.IsHarmless && CharsOf(Tokens).contains(Group.Chars);
}

SourceText::Rendered SourceText::render(TokenRange Tokens, ArrayRef<Hole> Holes,
                                        bool IsStatement) {
  if (IsStatement)
    keepConditionals(Tokens, Holes);
  Rendered Out;
  Out.Text.Parts.emplace_back();
  for (unsigned Next = Tokens.First; Next <= Tokens.Last;) {
    if (Next != Tokens.First)
      separate(Out, Next);
    if (!Holes.empty() && Holes.front().Tokens.First <= Next) {
      fill(Out, Holes.front().Filling);
      Next = std::max(Next, Holes.consume_front().Tokens.Last) + 1;
      continue;
    }
    TokenRange Limit = {Next, Holes.empty() ? Tokens.Last
                                            : Holes.front().Tokens.First - 1};
    std::optional<unsigned> Last = copyRun(Out, Limit);
    if (!Last)
      Last = copyConstantName(Out, Limit);
    if (!Last)
      spellToken(Out, Next);
    for (unsigned End = Last.value_or(Next); Next <= End; ++Next) {
      Out.Tokens.push_back(Next);
      if (Last)
        Verbatim.insert(Next);
    }
  }
  return Out;
}

SourceText::Rendered SourceText::render(CharRange Chars) {
  Rendered Out;
  Out.Text.Parts.emplace_back();
  copy(Out, Layout.file(), Chars);
  return Out;
}

std::string SourceText::renderAsWritten(TokenRange Tokens) {
  llvm::SaveAndRestore NoTokens(TokenFillings, {});
  llvm::SaveAndRestore NoText(TextFillings, {});
  return render(Tokens, {}).Text.Parts.front();
}

void SourceText::checkExpanded(SourceLocation Loc) {
  while (Loc.isMacroID()) {
    bool IsArgument = SM.isMacroArgExpansion(Loc);
    if (IsArgument)
      checkExpanded(SM.getImmediateSpellingLoc(Loc));
    Loc = SM.getImmediateExpansionRange(Loc).getBegin();
    SmallString<32> Buffer;
    StringRef Name =
        Log.preprocessor().getSpelling(SM.getSpellingLoc(Loc), Buffer);
    if (!IsArgument && (Name == "assert" || Log.otherDefinitions(Name)))
      Refuse(SM.getExpansionLoc(Loc),
             "the macro '" + Name +
                 "' has to be expanded, and its definition "
                 "depends on the configuration",
             "move the recursive call or the jump out of the macro");
  }
}

void SourceText::checkNothingLost() {
  for (unsigned Index = Body.First; Index <= Body.Last; ++Index)
    if (!Verbatim.contains(Index))
      checkExpanded((*this)[Index].getLocation());
  // A macro that is expanded loses its `_Pragma`, which is no token.
  for (const PreprocessorLog::Pragma &P : Log.pragmas()) {
    if (P.NextToken <= Body.First || P.NextToken > Body.Last ||
        StringRef(P.Text).contains("unroll"))
      continue;
    for (unsigned Index = Body.First; Index <= Body.Last; ++Index)
      if (!Verbatim.contains(Index) &&
          SM.getExpansionLoc((*this)[Index].getLocation()) ==
              SM.getExpansionLoc(P.Loc))
        Refuse(SM.getExpansionLoc(P.Loc),
               "this macro has to be expanded, and has a pragma in it",
               "write the pragma outside the macro");
  }
  for (const Span &S : Layout.spansIn({0, unsigned(Text.size())}))
    if (!S.IsTaken &&
        (S.Is == Span::Kind::Silent || S.Is == Span::Kind::Pragma))
      Refuse(Layout.locationOf(S.Chars.Begin),
             "a pragma or an empty macro is inside a construct that a "
             "recursive call splits",
             "make it a statement of its own");
}

} // namespace unrecurse
