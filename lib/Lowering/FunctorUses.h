// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Whether a dispatcher could tell a functor from the relay that stands for it.

#ifndef UNRECURSE_LIB_LOWERING_FUNCTORUSES_H
#define UNRECURSE_LIB_LOWERING_FUNCTORUSES_H

#include "unrecurse/Analysis/Graph/Cycles.h"

namespace unrecurse {

/// Whether \p Type is \p Class, or is made from it as a wrapper is.
bool isMadeFrom(clang::QualType Type, const clang::CXXRecordDecl *Class);

class FunctorUses {
public:
  /// \p First is a call that is relayed to \p Class, by way of some \p Hops.
  FunctorUses(const CallEdge &First, const clang::CXXRecordDecl *Class,
              llvm::ArrayRef<CallEdge> Hops)
      : First(First), Class(Class), Hops(Hops) {}

  bool isMentionedBy(const clang::TemplateArgument &Argument) const;
  bool isToldApartBy(const clang::FunctionDecl *Function) const;

private:
  bool looksAtType(const clang::FunctionDecl *Function) const;
  bool canForward(const clang::CallExpr &S) const;
  bool letsGo(const clang::Stmt *S) const;

  const CallEdge &First;
  const clang::CXXRecordDecl *Class;
  llvm::ArrayRef<CallEdge> Hops;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_FUNCTORUSES_H
