// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The files that a run has read, and the edits to each.

#ifndef UNRECURSE_SUPPORT_SOURCESET_H
#define UNRECURSE_SUPPORT_SOURCESET_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace unrecurse {

constexpr uint64_t MaxFileBytes = 64 << 20;

struct TextEdit {
  size_t Offset = 0;
  size_t Length = 0;
  std::string Text;
  /// For each line of Text, the number of the original line that it stands for.
  /// Empty unless BuildFacts::MarksLines.
  std::vector<unsigned> Origins;
  /// It inserts whole lines that may stand before or after any others.
  bool SharesPlace = false;

  size_t end() const { return Offset + Length; }
  auto operator<=>(const TextEdit &) const = default;
};

struct FileEdit {
  /// A real path.
  std::string File;
  TextEdit Edit;

  auto operator<=>(const FileEdit &) const = default;
};

/// A place for text that is not written yet.
struct EditSite {
  /// A real path.
  std::string File;
  size_t Offset = 0, Length = 0;
  /// The file's lines end in CRLF.
  bool HasReturns = false;
  /// What the edit ends with, whatever its text.
  std::string Kept;

  /// Gives \p Text the file's line endings.
  FileEdit fill(const llvm::Twine &Text) const;
  auto operator<=>(const EditSite &) const = default;
};

class SourceFile {
public:
  explicit SourceFile(llvm::StringRef Text) : Original(Text) {}

  /// An edit equal to an earlier one is made once. One that overlaps an
  /// earlier one, or inserts at a place that it cannot share, is an error.
  llvm::Error addEdit(const TextEdit &Edit);

  llvm::StringRef original() const { return Original; }
  const std::set<TextEdit> &edits() const { return Edits; }
  bool isChanged() const { return !Edits.empty() || !Stored.empty(); }
  std::string rewritten() const;

  /// The absolute paths by which it was reached; some may be symbolic links.
  std::set<std::string> Names;
  /// Whether it was named on the command line.
  bool IsInput = false;
  /// The text on disk, if that has generated code which original() lacks.
  std::string Stored;

private:
  std::string Original;
  std::set<TextEdit> Edits;
};

/// By real path.
using SourceSet = std::map<std::string, SourceFile>;

/// The name, and the real path, of the file that stdin stands for.
constexpr llvm::StringLiteral StdinName = "<stdin>";

/// \p Path itself if there is no such file.
std::string realPath(const llvm::Twine &Path);

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_SOURCESET_H
