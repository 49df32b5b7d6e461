// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the `unrecurse:` comments and ties them to functions.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_DIRECTIVES_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_DIRECTIVES_H

#include "Declarations.h"
#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/Settings/Setting.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace unrecurse {

struct PlacedSetting : Setting {
  clang::SourceLocation Loc;
};

class Directives {
public:
  Directives(const clang::ASTContext &Context, const UserDeclarations &User,
             const BuildFacts &Build, std::vector<DirectiveError> &Errors);

  /// Overrides \p Options by the choices file, and that by the directives of
  /// \p Functions, which must agree.
  CycleOptions apply(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                     CycleOptions Options);
  bool isDirected(const clang::FunctionDecl &Function) const;
  bool skips(const clang::FunctionDecl &Function) const;

private:
  const BuildFacts &Build;
  std::vector<DirectiveError> &Errors;
  /// By canonical declaration. A class stands for its implicit destructor.
  llvm::DenseMap<const clang::Decl *, std::vector<PlacedSetting>> Settings;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_DIRECTIVES_H
