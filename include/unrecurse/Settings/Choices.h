// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The choices file: settings for cycles, kept outside the sources. Its format
/// is described in docs/tuning.md.

#ifndef UNRECURSE_SETTINGS_CHOICES_H
#define UNRECURSE_SETTINGS_CHOICES_H

#include "unrecurse/Settings/Setting.h"
#include "unrecurse/Support/Report.h"
#include <map>

namespace unrecurse {

/// An entry of the file.
struct Choice {
  std::vector<Setting> Settings;
  unsigned Line = 0;
};

class Choices {
public:
  static constexpr llvm::StringLiteral FileName = ".unrecurse-choices";

  /// The file for \p Source: \p Named, or else the nearest in its folder or
  /// above. Empty if there is none.
  static std::string locate(llvm::StringRef Source, llvm::StringRef Named = "");
  /// An empty \p Path gives no choices.
  static llvm::Expected<Choices> read(llvm::StringRef Path);
  /// The same, but the file need not exist yet.
  static llvm::Expected<Choices> readOrStart(llvm::StringRef Path);

  const std::string &path() const { return Path; }
  const std::map<FunctionName, Choice> &entries() const { return Entries; }
  /// As in ".unrecurse-choices:3".
  std::string placeOf(const Choice &Entry) const;

  /// False for a path that would be taken for the syntax around it.
  bool canName(const FunctionName &Name) const;
  /// Without \p Settings, removes the entry. All other lines stay as they are.
  void set(const FunctionName &Name, llvm::ArrayRef<Setting> Settings);
  std::string text() const;

private:
  explicit Choices(llvm::StringRef Path);
  llvm::Error parseLine(llvm::StringRef Line, bool &HasVersion);
  std::string relativePathOf(const FunctionName &Name) const;

  std::string Path;
  /// The real path of the file's folder, where the entries' paths start.
  std::string Folder;
  /// Each with its line ending. One that was removed is empty.
  std::vector<std::string> Lines;
  std::map<FunctionName, Choice> Entries;
};

} // namespace unrecurse

#endif // UNRECURSE_SETTINGS_CHOICES_H
