// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The files that a run has read, and the edits to each.

#ifndef UNRECURSE_OUTPUT_SOURCESET_H
#define UNRECURSE_OUTPUT_SOURCESET_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>
#include <string>

namespace unrecurse {

struct TextEdit {
  size_t Offset = 0;
  size_t Length = 0;
  std::string Text;

  size_t end() const { return Offset + Length; }
  auto operator<=>(const TextEdit &) const = default;
};

class SourceFile {
public:
  explicit SourceFile(llvm::StringRef Text) : Original(Text) {}

  /// An edit equal to an earlier one is made once. One that overlaps an
  /// earlier one, or inserts at the same place, is an error.
  llvm::Error addEdit(const TextEdit &Edit);

  llvm::StringRef original() const { return Original; }
  const std::set<TextEdit> &edits() const { return Edits; }
  bool isChanged() const { return !Edits.empty(); }
  std::string rewritten() const;

  /// The absolute paths by which it was reached; some may be symbolic links.
  std::set<std::string> Names;
  /// Whether it was named on the command line.
  bool IsInput = false;

private:
  std::string Original;
  std::set<TextEdit> Edits;
};

/// By real path.
using SourceSet = std::map<std::string, SourceFile>;

} // namespace unrecurse

#endif // UNRECURSE_OUTPUT_SOURCESET_H
