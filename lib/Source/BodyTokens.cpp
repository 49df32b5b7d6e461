// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the tokens of nodes, brackets and macro invocations.

#include "unrecurse/Source/BodyTokens.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace unrecurse {

BodyTokens::BodyTokens(const PreprocessorLog &Log, TokenRange Body,
                       StringRef FunctionName, Refusal &Refuse)
    : Log(Log), SM(Log.preprocessor().getSourceManager()), Body(Body),
      Refuse(Refuse),
      Layout(Log, Log.tokens().slice(Body.First, Body.Last - Body.First + 1),
             FunctionName, Refuse) {}

const Token &BodyTokens::operator[](unsigned Index) const {
  static const Token None = [] {
    Token Blank;
    Blank.startToken();
    return Blank;
  }();
  return Index < Log.tokens().size() ? Log.tokens()[Index] : None;
}

unsigned BodyTokens::indexOf(SourceLocation Loc) const {
  if (std::optional<unsigned> Index = Log.find(Loc))
    return *Index;
  Refuse(Loc.isValid() ? Loc : (*this)[Body.First].getLocation(),
         "the text of this construct cannot be found",
         "move it to a function of its own");
  return Body.First;
}

TokenRange BodyTokens::rangeOf(SourceRange Range) const {
  return {indexOf(Range.getBegin()), indexOf(Range.getEnd())};
}

std::optional<TokenRange> BodyTokens::tokensOf(const Expr *E) const {
  E = asWritten(E);
  if (E->isImplicitCXXThis() ||
      isa<CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr>(E))
    return std::nullopt;
  SourceRange Range = E->getSourceRange();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      Construct && !isa<CXXTemporaryObjectExpr>(E))
    Range = Construct->getParenOrBraceRange();
  std::optional<unsigned> First = Log.find(Range.getBegin()),
                          Last = Log.find(Range.getEnd());
  if (!First || !Last || *First > *Last)
    return std::nullopt;
  return TokenRange{*First, *Last};
}

StringRef BodyTokens::unqualifiedName(unsigned Index) const {
  const Token &Tok = (*this)[Index];
  if (Tok.isNot(tok::identifier) ||
      (*this)[Index - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon))
    return "";
  return Tok.getIdentifierInfo()->getName();
}

static int nesting(const Token &Tok) {
  return int(Tok.isOneOf(tok::l_paren, tok::l_brace, tok::l_square)) -
         int(Tok.isOneOf(tok::r_paren, tok::r_brace, tok::r_square));
}

unsigned BodyTokens::closerOf(unsigned Open) const {
  for (int Depth = 0; (Depth += nesting((*this)[Open])) != 0;)
    ++Open;
  return Open;
}

unsigned BodyTokens::openerOf(unsigned Close) const {
  for (int Depth = 0; (Depth += nesting((*this)[Close])) != 0;)
    --Close;
  return Close;
}

unsigned BodyTokens::attributeStartingAt(unsigned First) const {
  if ((*this)[First].isOneOf(tok::kw_alignas, tok::kw___attribute))
    return closerOf(First + 1);
  return (*this)[First].is(tok::l_square) &&
                 (*this)[First + 1].is(tok::l_square)
             ? closerOf(First)
             : 0;
}

unsigned BodyTokens::attributeEndingAt(unsigned Last) const {
  if (!(*this)[Last].isOneOf(tok::r_paren, tok::r_square))
    return 0;
  unsigned First = openerOf(Last) - (*this)[Last].is(tok::r_paren);
  return attributeStartingAt(First) == Last ? First : 0;
}

std::string BodyTokens::spelling(unsigned Index) const {
  return Log.preprocessor().getSpelling((*this)[Index]);
}

CharRange BodyTokens::invocationOf(unsigned Index) const {
  const Token &Tok = (*this)[Index];
  CharSourceRange Range = SM.getExpansionRange(Tok.getLocation());
  unsigned Length =
      Tok.getLocation().isFileID()
          ? Tok.getLength()
          : Lexer::MeasureTokenLength(Range.getEnd(), SM,
                                      Log.preprocessor().getLangOpts());
  return {SM.getFileOffset(Range.getBegin()),
          SM.getFileOffset(Range.getEnd()) + Length};
}

bool BodyTokens::inSameInvocation(unsigned A, unsigned B) const {
  return B < Log.tokens().size() && A < Log.tokens().size() &&
         SM.getExpansionLoc((*this)[A].getLocation()) ==
             SM.getExpansionLoc((*this)[B].getLocation());
}

bool BodyTokens::isWhole(TokenRange Tokens) const {
  return !inSameInvocation(Tokens.First - 1, Tokens.First) &&
         !inSameInvocation(Tokens.Last, Tokens.Last + 1);
}

} // namespace unrecurse
