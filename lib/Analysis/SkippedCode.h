// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The names in code that the AST may lack: `#if` branches not taken, and lines
/// with errors. The real compiler may launch kernels and call functions there.

#ifndef UNRECURSE_LIB_ANALYSIS_SKIPPEDCODE_H
#define UNRECURSE_LIB_ANALYSIS_SKIPPEDCODE_H

#include "unrecurse/Support/BuildFacts.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

namespace unrecurse {

bool isSkipped(clang::SourceLocation Loc, const BuildFacts &Build);

class SkippedCode {
public:
  SkippedCode(const clang::ASTContext &Context, const BuildFacts &Build);

  /// Whether its name occurs in skipped code outside its own definition.
  bool refersTo(const clang::FunctionDecl &Function) const;
  bool hasSharedMemoryIn(const clang::FunctionDecl &Function) const;

private:
  void index(clang::SourceRange Range, const clang::ASTContext &Context);
  llvm::ArrayRef<clang::SourceLocation> usesOf(llvm::StringRef Name) const;

  llvm::StringMap<std::vector<clang::SourceLocation>> Uses;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_SKIPPEDCODE_H
