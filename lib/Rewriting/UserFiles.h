// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the edits need to know of each file, read once however many functions
/// it has.

#ifndef UNRECURSE_LIB_REWRITING_USERFILES_H
#define UNRECURSE_LIB_REWRITING_USERFILES_H

#include "IncludePlaces.h"
#include "unrecurse/Source/BuildFacts.h"
#include "unrecurse/Source/Files.h"
#include "clang/Tooling/Core/Replacement.h"
#include <map>

namespace unrecurse {

struct UserFile {
  llvm::StringRef RealPath, Text, IndentUnit;
  bool HasReturns = false;
  IncludePlaces Includes;
  /// The offset of a carriage return that ends a line by itself, or npos.
  size_t LoneReturnAt = llvm::StringRef::npos;

  /// Replaces characters by \p New, given the file's line endings.
  clang::tooling::Replacement replace(unsigned Offset, unsigned Length,
                                      llvm::StringRef New) const;
};

class UserFiles {
public:
  UserFiles(const clang::SourceManager &Sources,
            const clang::LangOptions &Language, const BuildFacts &Build)
      : Sources(Sources), Language(Language), Build(Build) {}

  const UserFile &operator[](clang::FileID File);

private:
  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  const BuildFacts &Build;
  std::map<clang::FileID, UserFile> Files;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_REWRITING_USERFILES_H
