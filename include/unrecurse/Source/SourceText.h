// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives the user's text for a range of the parser's tokens, with holes. A
/// macro is expanded only if the range or a hole cuts into it.

#ifndef UNRECURSE_SOURCE_SOURCETEXT_H
#define UNRECURSE_SOURCE_SOURCETEXT_H

#include "unrecurse/IR/Function.h"
#include "unrecurse/Source/BodyLayout.h"
#include "unrecurse/Support/BuildFacts.h"
#include "clang/Lex/TokenConcatenation.h"
#include <map>

namespace clang {
class Expr;
class SourceManager;
} // namespace clang

namespace unrecurse {

/// Indices in the preprocessor's log; both ends belong to it.
struct TokenRange {
  unsigned First = 0, Last = 0;
  bool contains(TokenRange Other) const {
    return First <= Other.First && Other.Last <= Last;
  }
  auto operator<=>(const TokenRange &) const = default;
};

struct Hole {
  TokenRange Tokens;
  const ir::Expr *Filling;
};

class SourceText {
public:
  SourceText(const PreprocessorLog &Log, const BuildFacts &Build,
             TokenRange Body, llvm::StringRef FunctionName, Refusal &Refuse);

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

  /// Lines are given relative to the indentation of the line at \p Offset.
  void alignWith(unsigned Offset);
  /// Whether only blanks stand between the start of its line and \p Offset.
  bool startsLine(unsigned Offset) const;
  bool followsBlankLine(unsigned Offset) const;
  unsigned endOfLine(unsigned Offset) const;

  /// Puts \p Filling in place of a token or an unparsed word wherever it is
  /// rendered.
  void substitute(unsigned Index, const ir::Expr *Filling);
  void substitute(const BodyLayout::Word &Word, const ir::Expr *Filling);

  struct Rendered {
    ir::Expr Text;
    /// The tokens outside the holes, and the unparsed words among them.
    std::vector<unsigned> Tokens;
    std::vector<BodyLayout::Word> Words;
  };
  /// \p Holes are in order. Only statements may keep conditionals in them.
  Rendered render(TokenRange Tokens, llvm::ArrayRef<Hole> Holes,
                  bool IsStatement = false);
  Rendered render(CharRange Chars);
  /// With no holes and no substitutions.
  std::string renderAsWritten(TokenRange Tokens);

  /// Refuses if something that varies by configuration was lost.
  void checkNothingLost();

private:
  std::optional<CharRange> verbatimRange(TokenRange Tokens) const;
  std::optional<unsigned> copyRun(Rendered &Out, TokenRange Limit);
  std::optional<unsigned> copyConstantName(Rendered &Out, TokenRange Limit);
  void spellToken(Rendered &Out, unsigned Index);
  void separate(Rendered &Out, unsigned Next);
  void copy(Rendered &Out, clang::FileID File, CharRange Chars);
  void copyLines(std::string &Out, clang::FileID File, CharRange Chars) const;
  void keepConditionals(TokenRange Tokens, llvm::ArrayRef<Hole> Holes);
  void checkExpanded(clang::SourceLocation Loc);
  clang::FileID fileOf(unsigned Index) const;

  const PreprocessorLog &Log;
  const BuildFacts &Build;
  const clang::SourceManager &SM;
  TokenRange Body;
  Refusal &Refuse;
  BodyLayout Layout;
  clang::TokenConcatenation Concatenation;
  llvm::StringRef Text, Indent;

  std::map<unsigned, const ir::Expr *> TokenFillings;
  /// By offset: where the replaced text ends, and what replaces it.
  std::map<unsigned, std::pair<unsigned, const ir::Expr *>> TextFillings;
  /// Tokens that reached the output as the user wrote them.
  llvm::DenseSet<unsigned> Verbatim;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_SOURCETEXT_H
