// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives the user's text for a range of the parser's tokens, with holes. A
/// macro is expanded only if the range or a hole cuts into it.

#ifndef UNRECURSE_LIB_LOWERING_SOURCETEXT_H
#define UNRECURSE_LIB_LOWERING_SOURCETEXT_H

#include "unrecurse/IR/Function.h"
#include "unrecurse/Source/BodyTokens.h"
#include "unrecurse/Source/BuildFacts.h"
#include "clang/Lex/TokenConcatenation.h"
#include <map>

namespace unrecurse {

struct Hole {
  TokenRange Tokens;
  const ir::Expr *Filling;
};

class SourceText : public BodyTokens {
public:
  SourceText(const PreprocessorLog &Log, const BuildFacts &Build,
             TokenRange Body, llvm::StringRef FunctionName, Refusal &Refuse);

  /// Lines are given relative to the indentation of the line at \p Offset.
  void alignWith(unsigned Offset);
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

  const BuildFacts &Build;

  clang::TokenConcatenation Concatenation;
  llvm::StringRef Text, Indent;

  std::map<unsigned, const ir::Expr *> TokenFillings;
  /// By offset: where the replaced text ends, and what replaces it.
  std::map<unsigned, std::pair<unsigned, const ir::Expr *>> TextFillings;
  /// Tokens that reached the output as the user wrote them.
  llvm::DenseSet<unsigned> Verbatim;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_SOURCETEXT_H
