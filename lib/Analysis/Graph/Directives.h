// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the `unrecurse:` comments and ties them to functions.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_DIRECTIVES_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_DIRECTIVES_H

#include "Declarations.h"
#include "unrecurse/Analysis/Graph/Cycles.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace unrecurse {

/// One `key` or `key=value` of a directive.
struct Setting {
  llvm::StringRef Key;
  /// A count, or a StackKind.
  unsigned Value;
  llvm::StringRef Text;
  clang::SourceLocation Loc;
};

class Directives {
public:
  Directives(const clang::ASTContext &Context, const UserDeclarations &User,
             const BuildFacts &Build, std::vector<DirectiveError> &Errors);

  /// Overrides \p Options by the directives of \p Functions, which must agree.
  CycleOptions apply(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                     CycleOptions Options);
  bool skips(const clang::FunctionDecl &Function) const;

private:
  std::vector<DirectiveError> &Errors;
  /// By canonical declaration. A class stands for its implicit destructor.
  llvm::DenseMap<const clang::Decl *, std::vector<Setting>> Settings;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_DIRECTIVES_H
