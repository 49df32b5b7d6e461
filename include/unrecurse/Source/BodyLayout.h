// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The parts of a function's body that the parser never sees: comments,
/// directives, skipped branches, and macros that expand to nothing.

#ifndef UNRECURSE_SOURCE_BODYLAYOUT_H
#define UNRECURSE_SOURCE_BODYLAYOUT_H

#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Source/Refusal.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace unrecurse {

/// Offsets in a file; End is one past the last.
struct CharRange {
  unsigned Begin = 0, End = 0;
  bool contains(CharRange Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
};

class BodyLayout {
public:
  struct Span {
    enum class Kind {
      Comment,
      /// A macro that expands to nothing here, but may not elsewhere.
      Silent,
      Pragma,
      /// A conditional's directive, or a branch of it that was skipped.
      Inactive,
    };
    Kind Is;
    CharRange Chars;
    /// Which of the conditionals an inactive span belongs to.
    unsigned Group = 0;
    /// It has a place in the output.
    bool IsTaken = false;
  };

  /// From `#if` to `#endif`.
  struct Conditional {
    CharRange Chars;
    /// What holds when the same branch is taken.
    std::vector<std::string> Conditions;
    /// Its skipped branches neither jump, nor recurse, nor unbalance braces.
    bool IsHarmless = true;
    /// A skipped branch may declare something that later statements use.
    bool MayDeclare = false;
    /// It stays in the output, within a piece of verbatim text.
    bool IsKept = false;
  };

  /// An identifier that reached the parser as no token.
  struct Word {
    unsigned Offset;
    llvm::StringRef Text;
    bool FollowsAmpersand = false;
    /// In the arguments of `assert`, which only reads.
    bool IsAsserted = false;
  };

  /// \p Body are the tokens from brace to brace.
  BodyLayout(const PreprocessorLog &Log, llvm::ArrayRef<clang::Token> Body,
             llvm::StringRef FunctionName, Refusal &Refuse);

  clang::FileID file() const { return File; }
  clang::SourceLocation locationOf(unsigned Offset) const {
    return FileStart.getLocWithOffset(static_cast<int>(Offset));
  }
  llvm::MutableArrayRef<Span> spansIn(CharRange Chars);
  llvm::ArrayRef<Word> unparsedWordsIn(CharRange Chars) const;
  /// Whether a line break at \p Offset is part of a literal.
  bool isInLiteral(unsigned Offset) const;

  bool hasHiddenCode() const;

  std::vector<Conditional> Conditionals;
  llvm::StringSet<> AllWords;

private:
  struct RawToken {
    clang::Token Tok;
    CharRange Chars;
  };

  std::vector<RawToken> lex(CharRange Chars) const;
  bool isSkipped(unsigned DirectiveOffset) const;
  size_t readDirective(llvm::ArrayRef<RawToken> Raw, size_t Hash);
  size_t readSkippedBranch(llvm::ArrayRef<RawToken> Raw, size_t First);
  std::string conditionOf(llvm::ArrayRef<RawToken> Directive) const;
  void noteWord(llvm::ArrayRef<RawToken> Raw, size_t Index, bool IsAsserted);
  bool leavesOrRecurses(llvm::StringRef Word) const;

  const PreprocessorLog &Log;
  llvm::StringRef FunctionName, Buffer;
  Refusal &Refuse;
  clang::FileID File;
  clang::SourceLocation FileStart;
  std::vector<Span> Spans;
  std::vector<Word> Words;
  std::vector<CharRange> MultilineLiterals;
  /// The conditionals that are open, and whether each has taken a branch.
  std::vector<std::pair<unsigned, bool>> Open;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_BODYLAYOUT_H
