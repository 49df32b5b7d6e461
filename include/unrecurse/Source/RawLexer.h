// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Splits text into tokens without preprocessing it.

#ifndef UNRECURSE_SOURCE_RAWLEXER_H
#define UNRECURSE_SOURCE_RAWLEXER_H

#include "clang/Lex/Lexer.h"

namespace unrecurse {

class RawLexer {
public:
  /// \p Text must be followed by a null byte.
  explicit RawLexer(llvm::StringRef Text)
      : Text(Text),
        Lexer({}, language(), Text.begin(), Text.begin(), Text.end()) {}

  /// Moves to the next token. Returns false at the end of the text.
  bool next() {
    Lexer.LexFromRawLexer(Token);
    return Token.isNot(clang::tok::eof);
  }

  const clang::Token &token() const { return Token; }
  bool startsDirective() const {
    return Token.is(clang::tok::hash) && Token.isAtStartOfLine();
  }
  llvm::StringRef spelling() const {
    // A line splice right before a token counts as part of it.
    return llvm::StringRef(Lexer.getBufferLocation() - Token.getLength(),
                           Token.getLength())
        .ltrim("\\\r\n");
  }
  size_t offset() const { return spelling().begin() - Text.begin(); }

private:
  static const clang::LangOptions &language() {
    static const clang::LangOptions Language = [] {
      clang::LangOptions Cxx;
      Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = true;
      Cxx.LineComment = Cxx.RawStringLiterals = true;
      return Cxx;
    }();
    return Language;
  }

  llvm::StringRef Text;
  clang::Lexer Lexer;
  clang::Token Token{};
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_RAWLEXER_H
