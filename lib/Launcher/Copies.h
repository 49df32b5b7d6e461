// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The copies that stand in for a source and its headers in one compilation.

#ifndef UNRECURSE_LIB_LAUNCHER_COPIES_H
#define UNRECURSE_LIB_LAUNCHER_COPIES_H

#include "IncludeGraph.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/BitVector.h"

namespace unrecurse {

/// A file is copied if it changes, or leads to one that does. The copies name
/// each other by path, so the compiler's search for headers stays as it was.
class Copies {
public:
  /// \p ForcedIncludes are those that the launcher can replace in the command.
  static llvm::Expected<Copies> plan(IncludeGraph Graph,
                                     const SourceSet &Sources,
                                     llvm::ArrayRef<std::string> ForcedIncludes,
                                     llvm::StringRef RuntimeDir);

  struct Layout {
    std::vector<FileContents> Files;
    /// For each of Files, the name of what it stands for.
    std::vector<std::string> Originals;
    std::string MainFile;
    /// By their spelling in the command.
    std::map<std::string, std::string> ForcedIncludes;
  };
  llvm::Expected<Layout> layOut(llvm::StringRef Folder) const;

private:
  llvm::Error chooseFiles();
  std::string pathOf(unsigned Index, llvm::StringRef Folder) const;
  llvm::Error addCopy(unsigned Index, llvm::StringRef Folder,
                      Layout &Result) const;

  IncludeGraph Graph;
  /// By index in the graph.
  std::map<unsigned, std::set<TextEdit>> Edits;
  llvm::BitVector IsCopied;
  std::string RuntimeDir;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_COPIES_H
