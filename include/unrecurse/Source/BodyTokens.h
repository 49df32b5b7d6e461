// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The parser's tokens of one body. A template's pattern and its instantiations
/// share them, so facts about expressions are keyed by their tokens.

#ifndef UNRECURSE_SOURCE_BODYTOKENS_H
#define UNRECURSE_SOURCE_BODYTOKENS_H

#include "unrecurse/Source/BodyLayout.h"
#include "unrecurse/Source/Syntax.h"

namespace unrecurse {

/// Indices in the preprocessor's log; both ends belong to it.
struct TokenRange {
  unsigned First = 0, Last = 0;
  bool contains(TokenRange Other) const {
    return First <= Other.First && Other.Last <= Last;
  }
  auto operator<=>(const TokenRange &) const = default;
};

/// The entries of \p ByTokens whose keys start within \p Tokens.
template <class T>
auto startingIn(const std::map<TokenRange, T> &ByTokens, TokenRange Tokens) {
  return llvm::make_range(
      ByTokens.lower_bound({Tokens.First, 0}),
      ByTokens.lower_bound({std::max(Tokens.First, Tokens.Last + 1), 0}));
}

class BodyTokens {
public:
  BodyTokens(const PreprocessorLog &Log, TokenRange Body,
             llvm::StringRef FunctionName, Refusal &Refuse);

  /// Before the first token and after the last, one of no kind.
  const clang::Token &operator[](unsigned Index) const;
  TokenRange body() const { return Body; }
  /// Whether another configuration may have more code in the body.
  bool hasHiddenCode() const { return Layout.hasHiddenCode(); }
  BodyLayout &layout() { return Layout; }
  std::optional<unsigned> find(clang::SourceLocation Loc) const {
    return Log.find(Loc);
  }
  /// The tokens of \p E, if it has any of its own.
  std::optional<TokenRange> tokensOf(const clang::Expr *E) const;
  /// Empty unless the token is a name that is looked up in the enclosing
  /// scopes.
  llvm::StringRef unqualifiedName(unsigned Index) const;
  unsigned indexOf(clang::SourceLocation Loc) const;
  TokenRange rangeOf(clang::SourceRange Range) const;
  /// The bracket that closes the one at \p Open.
  unsigned closerOf(unsigned Open) const;
  unsigned openerOf(unsigned Close) const;
  /// The other end of an attribute or `alignas`; zero if there is none here.
  unsigned attributeStartingAt(unsigned First) const;
  unsigned attributeEndingAt(unsigned Last) const;
  std::string spelling(unsigned Index) const;
  /// The text that stands for token \p Index: itself, or a macro's invocation.
  CharRange invocationOf(unsigned Index) const;
  /// Whether \p Tokens are whole invocations, so that cutting there is free.
  bool isWhole(TokenRange Tokens) const;
  bool inSameInvocation(unsigned A, unsigned B) const;

protected:
  const PreprocessorLog &Log;
  const clang::SourceManager &SM;
  TokenRange Body;
  Refusal &Refuse;
  BodyLayout Layout;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_BODYTOKENS_H
