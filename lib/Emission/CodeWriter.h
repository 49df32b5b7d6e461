// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Collects indented lines of C++.

#ifndef UNRECURSE_LIB_EMISSION_CODEWRITER_H
#define UNRECURSE_LIB_EMISSION_CODEWRITER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace unrecurse {

class CodeWriter {
public:
  explicit CodeWriter(llvm::StringRef IndentUnit) : Unit(IndentUnit) {}

  /// Marks what follows as coming from \p Line of the original, unless zero.
  void setOrigin(unsigned Line) { Origin = Line ? Line : Origin; }
  /// \p Text may hold several lines, indented relative to its first.
  void line(const llvm::Twine &Text);
  /// Does nothing after another blank line or an opening brace.
  void blankLine();
  void trailingComment(llvm::StringRef Text);

  /// `Head {`
  void open(const llvm::Twine &Head);
  /// `} Head {`
  void reopen(const llvm::Twine &Head);
  void close(llvm::StringRef Tail = "");

  /// The lines, with no break after the last.
  std::string str() const;

private:
  struct Line {
    unsigned Depth, Origin;
    std::string Text;
    bool EndsInComment = false;
  };

  void dropBlankLine();

  llvm::StringRef Unit;
  std::vector<Line> Lines;
  unsigned Depth = 0, Origin = 0;
};

/// Puts \p Indent before every line of \p Text but the first and empty ones.
std::string indentFollowingLines(llvm::StringRef Text, llvm::StringRef Indent);

} // namespace unrecurse

#endif // UNRECURSE_LIB_EMISSION_CODEWRITER_H
