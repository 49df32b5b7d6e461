// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Records what the preprocessor does in the user's files, which the AST
/// forgets.

#ifndef UNRECURSE_SOURCE_PREPROCESSORLOG_H
#define UNRECURSE_SOURCE_PREPROCESSORLOG_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace unrecurse {

class PreprocessorLog {
public:
  /// Must be made before parsing starts.
  explicit PreprocessorLog(clang::Preprocessor &PP);

  clang::Preprocessor &preprocessor() const { return PP; }

  /// The tokens that the parser saw, with macros expanded.
  llvm::ArrayRef<clang::Token> tokens() const { return Seen->Tokens; }
  /// The index of the token at \p Loc.
  std::optional<unsigned> find(clang::SourceLocation Loc) const;

  /// Each runs from the `#` of a false condition into the directive that ends
  /// its branch.
  llvm::ArrayRef<clang::SourceRange> skippedRanges() const {
    return Seen->Skipped;
  }

  /// Those of system headers.
  llvm::ArrayRef<clang::SourceRange> skippedSystemRanges() const {
    return Seen->SkippedInSystem;
  }

  /// Each runs from an `if` to its `endif`.
  llvm::ArrayRef<clang::SourceRange> conditionals() const {
    return Seen->Conditionals;
  }

  /// Whether \p Range, a conditional or its first branch, opens its file with
  /// an `#ifndef` of a macro that the file has defined when it was read before.
  bool isRepeatedInclusion(clang::SourceRange Range) const;

  /// A directive or a `_Pragma`.
  struct Pragma {
    clang::SourceLocation Loc;
    /// Its first line after the word `pragma`, with single spaces.
    std::string Text;
    unsigned NextToken;
  };
  llvm::ArrayRef<Pragma> pragmas() const { return Seen->Pragmas; }
  /// Where one of the compiler's own macros, such as `__LINE__`, is expanded.
  llvm::ArrayRef<clang::SourceLocation> usesOf(llvm::StringRef Macro) const;

  struct SkippedMacro {
    std::vector<llvm::StringRef> Words;
    /// It has two words in a row, outside brackets, as a declaration does.
    bool MayDeclare = false;
    /// It is something else than a number or nothing.
    bool IsCode = false;
  };
  /// The definitions of \p Macro that were skipped; null if there are none.
  const SkippedMacro *otherDefinitions(llvm::StringRef Macro) const;

  /// Null if \p Name is no macro at \p Loc.
  const clang::MacroInfo *macroAt(llvm::StringRef Name,
                                  clang::SourceLocation Loc) const;
  bool isEverMacro(llvm::StringRef Name) const;
  /// All the names with \p Prefix that isEverMacro() holds for.
  std::vector<llvm::StringRef> macrosStartingWith(llvm::StringRef Prefix) const;
  /// Whether the macros that made the token at \p Loc are the same at \p Other.
  bool expandsAlike(clang::SourceLocation Loc,
                    clang::SourceLocation Other) const;

private:
  /// Shared with the preprocessor's callbacks, which may outlive the log.
  struct Record {
    std::vector<clang::Token> Tokens;
    std::vector<clang::SourceRange> Skipped, SkippedInSystem, Conditionals;
    std::vector<Pragma> Pragmas;
    llvm::StringMap<std::vector<clang::SourceLocation>> BuiltinUses;
    std::optional<size_t> BeforePragma;
    /// Where the lexer is. It saves a search for most tokens.
    bool IsInSystemHeader = false;
  };
  class Watcher;

  void index() const;
  void indexLine(llvm::ArrayRef<clang::Token> Line) const;

  clang::Preprocessor &PP;
  std::shared_ptr<Record> Seen;
  // Built on first use, so that a file with no recursion does not pay for them.
  mutable bool IsIndexed = false;
  mutable llvm::DenseMap<clang::SourceLocation, unsigned> TokenAt;
  mutable llvm::StringMap<SkippedMacro> SkippedMacros;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_PREPROCESSORLOG_H
