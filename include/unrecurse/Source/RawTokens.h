// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The tokens of a piece of a file, without the preprocessor.

#ifndef UNRECURSE_SOURCE_RAWTOKENS_H
#define UNRECURSE_SOURCE_RAWTOKENS_H

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace unrecurse {

/// Empty unless \p Tok is an identifier or a keyword.
inline llvm::StringRef wordOf(const clang::Token &Tok) {
  return Tok.is(clang::tok::raw_identifier) ? Tok.getRawIdentifier() : "";
}

/// Those that start within \p Range, which is in one file; at most \p Limit.
inline std::vector<clang::Token> rawTokens(clang::SourceRange Range,
                                           const clang::ASTContext &Context,
                                           size_t Limit = SIZE_MAX) {
  const clang::SourceManager &SM = Context.getSourceManager();
  auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
  llvm::StringRef Text = SM.getBufferData(File);
  clang::Lexer Raw(SM.getLocForStartOfFile(File), Context.getLangOpts(),
                   Text.begin(), Text.begin() + Offset, Text.end());
  std::vector<clang::Token> Tokens;
  for (clang::Token Tok; Tokens.size() != Limit; Tokens.push_back(Tok)) {
    Raw.LexFromRawLexer(Tok);
    if (Tok.is(clang::tok::eof) || Range.getEnd() < Tok.getLocation())
      break;
  }
  return Tokens;
}

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_RAWTOKENS_H
