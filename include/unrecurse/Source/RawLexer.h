// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Splits text into tokens without preprocessing it.

#ifndef UNRECURSE_SOURCE_RAWLEXER_H
#define UNRECURSE_SOURCE_RAWLEXER_H

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace unrecurse {

/// Empty unless \p Tok is an identifier or a keyword.
inline llvm::StringRef wordOf(const clang::Token &Tok) {
  return Tok.is(clang::tok::raw_identifier) ? Tok.getRawIdentifier() : "";
}

inline bool startsDirective(const clang::Token &Tok) {
  return Tok.is(clang::tok::hash) && Tok.isAtStartOfLine();
}

class RawLexer {
public:
  /// \p Text must be followed by a null byte.
  explicit RawLexer(llvm::StringRef Text, bool KeepsComments = false)
      : Text(Text),
        Lexer({}, language(), Text.begin(), Text.begin(), Text.end()) {
    Lexer.SetCommentRetentionState(KeepsComments);
  }

  /// For the tokens that start within \p Range, which is in one file.
  RawLexer(clang::SourceRange Range, const clang::SourceManager &Sources,
           const clang::LangOptions &Language, bool KeepsComments = false)
      : Text(Sources.getBufferData(Sources.getFileID(Range.getBegin()))),
        Lexer(Sources.getLocForStartOfFile(Sources.getFileID(Range.getBegin())),
              Language, Text.begin(),
              Sources.getCharacterData(Range.getBegin()), Text.end()),
        Last(Range.getEnd()) {
    Lexer.SetCommentRetentionState(KeepsComments);
  }

  /// Moves to the next token. Returns false at the end.
  bool next() {
    Lexer.LexFromRawLexer(Token);
    if (Token.isAtStartOfLine())
      InDirective = startsDirective();
    return Token.isNot(clang::tok::eof) &&
           (Last.isInvalid() || location() <= Last);
  }

  const clang::Token &token() const { return Token; }
  clang::SourceLocation location() const { return Token.getLocation(); }
  llvm::StringRef word() const { return wordOf(Token); }
  bool startsDirective() const { return unrecurse::startsDirective(Token); }
  bool inDirective() const { return InDirective; }
  llvm::StringRef spelling() const {
    llvm::StringRef Written(Lexer.getBufferLocation() - Token.getLength(),
                            Token.getLength());
    // A line splice right before a token counts as part of it. A stray
    // backslash is a token itself.
    return Written.substr(
        std::min(Written.find_first_not_of("\\\r\n"), Written.size() - 1));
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
  clang::SourceLocation Last;
  clang::Token Token{};
  bool InDirective = false;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_RAWLEXER_H
