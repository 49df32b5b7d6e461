// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The names in code that the AST may lack: `#if` branches not taken, and lines
/// with errors. The real compiler may launch kernels and call functions there.

#ifndef UNRECURSE_SOURCE_SKIPPEDCODE_H
#define UNRECURSE_SOURCE_SKIPPEDCODE_H

#include "unrecurse/Source/BuildFacts.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

namespace unrecurse {

class SkippedCode {
public:
  SkippedCode(const clang::ASTContext &Context, const BuildFacts &Build);

  llvm::ArrayRef<clang::SourceLocation> usesOf(llvm::StringRef Name) const;
  /// Whether skipped code outside its own definition may name it.
  bool refersTo(const clang::FunctionDecl &Function) const;
  /// Whether the main file names \p Function nowhere else, such as in a macro's
  /// unused argument or a discarded branch of `if constexpr`.
  bool isNamedOnlyAt(const clang::FunctionDecl &Function,
                     llvm::ArrayRef<clang::SourceLocation> Calls) const;
  bool hasBranchIn(const clang::FunctionDecl &Function) const;
  bool hasWordIn(const clang::FunctionDecl &Function,
                 llvm::StringRef Word) const;

private:
  using NameIndex = llvm::StringMap<std::vector<clang::SourceLocation>>;

  static void index(clang::SourceRange Range, const clang::ASTContext &Context,
                    NameIndex &Into);

  llvm::ArrayRef<clang::SourceRange> Branches;
  NameIndex Uses, InMainFile;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_SKIPPEDCODE_H
