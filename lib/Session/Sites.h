// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the places in the user's files that Emission will fill.

#ifndef UNRECURSE_LIB_SESSION_SITES_H
#define UNRECURSE_LIB_SESSION_SITES_H

#include "IncludePlaces.h"
#include "Summary.h"
#include "unrecurse/Lowering/Lower.h"

namespace unrecurse {

/// What the edits need to know of a file, read once however many functions it
/// has.
struct UserFile {
  llvm::StringRef RealPath, Text, IndentUnit;
  bool HasReturns = false;
  /// The offset of a carriage return that ends a line by itself, or npos.
  size_t LoneReturnAt;
  IncludePlaces Includes;

  EditSite site(size_t Offset, size_t Length) const {
    return {RealPath.str(), Offset, Length, HasReturns};
  }
  /// For text that goes before a declaration. It takes in a character, as an
  /// include may be inserted at the same place.
  EditSite siteBefore(size_t Offset) const {
    return {RealPath.str(), Offset, 1, HasReturns, {Text[Offset]}};
  }
};

class SiteFinder {
public:
  SiteFinder(const PreprocessorLog &Log, const BuildFacts &Build,
             IncludeMacros &Includes);

  const UserFile &file(clang::FileID File);
  /// \p Lowered are the functions of a cycle that have this text.
  BodySite body(const clang::FunctionDecl &Function,
                llvm::ArrayRef<LoweredFunction> Lowered);
  /// Absent if the text may mean something else elsewhere, or cannot change.
  std::optional<EntrySite> entry(const Alternatives &Choice,
                                 const CycleMap &Map,
                                 const Configurations &Configs);
  void kernel(const clang::FunctionDecl &Function, const Options &Opts,
              KernelSite &Site);
  /// Where \p Edited needs the runtime; absent if it is included already.
  std::optional<EditSite> include(const clang::Decl &Edited);

private:
  void findText(const clang::FunctionDecl &Function,
                const LoweredFunction &Lowered, BodySite &Site);
  void findClassEnd(const clang::CXXRecordDecl &Class, BodySite &Site);
  ShellSite shell(const clang::FunctionDecl &Constructor, const Shell &Opening);
  std::vector<llvm::StringRef> runtimeMacrosAt(clang::SourceLocation Loc) const;

  const PreprocessorLog &Log;
  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  const BuildFacts &Build;
  IncludeMacros &Includes;
  std::map<clang::FileID, UserFile> Files;
  /// The invocations of macros that an edit replaces whole.
  llvm::DenseSet<clang::SourceLocation> Expanded;
  /// The macros that a generated name could clash with, once they are needed.
  std::optional<std::vector<llvm::StringRef>> RivalMacros;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_SITES_H
