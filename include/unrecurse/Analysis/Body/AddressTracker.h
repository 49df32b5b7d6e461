// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Follows an object's address through expressions and into callees, to learn
/// whether anything writes the object or keeps the address.

#ifndef UNRECURSE_ANALYSIS_BODY_ADDRESSTRACKER_H
#define UNRECURSE_ANALYSIS_BODY_ADDRESSTRACKER_H

#include "clang/AST/ParentMap.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <memory>

namespace clang {
class CallExpr;
class CXXRecordDecl;
class Decl;
class Expr;
class FunctionDecl;
class QualType;
} // namespace clang

namespace unrecurse {

class Configurations;

struct AddressUse {
  bool Writes = false;
  bool Escapes = false;
  /// The function gives the address back to its caller.
  bool IsReturned = false;
  /// It may be used to reach the object's neighbours, as in `(&v.x)[axis]`.
  bool Strays = false;

  static AddressUse unknown() {
    return {.Writes = true, .Escapes = true, .Strays = true};
  }
  AddressUse &operator|=(const AddressUse &Other) {
    Writes |= Other.Writes;
    Escapes |= Other.Escapes;
    IsReturned |= Other.IsReturned;
    Strays |= Other.Strays;
    return *this;
  }
};

/// Works on bodies whose types are all known.
class AddressTracker {
public:
  /// \p IsSplit tells the expressions of \p Function that the loop cuts in two.
  /// An address computed in the first half has to outlast the cut.
  /// \p Copied are its reference parameters that will be given copies.
  /// \p RelayingClosures are made, called and gone within one step.
  AddressTracker(
      const clang::FunctionDecl *Function, const Configurations &Configs,
      llvm::function_ref<bool(const clang::Expr *)> IsSplit,
      llvm::SmallBitVector Copied,
      llvm::DenseSet<const clang::Stmt *> RecursiveCalls,
      llvm::DenseSet<const clang::CXXRecordDecl *> RelayingClosures = {})
      : Root(Function), Configs(Configs), IsSplit(IsSplit),
        Copied(std::move(Copied)), RecursiveCalls(std::move(RecursiveCalls)),
        RelayingClosures(std::move(RelayingClosures)) {}

  /// What becomes of the object that the glvalue \p E of the function names.
  AddressUse follow(const clang::Expr *E);
  /// Where the function's own text, not its lambdas', names \p Variable.
  llvm::ArrayRef<const clang::Expr *> references(const clang::Decl *Variable);
  /// Whether \p E is only there to have its value read.
  bool isLoaded(const clang::Expr *E);
  bool isDiscarded(const clang::Expr *E);
  /// Whether building an object of this type can give its address away.
  bool keepsOwnAddress(clang::QualType Type);

private:
  struct Body {
    std::unique_ptr<clang::ParentMap> Parents;
    /// `this` is under null.
    llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::Expr *>>
        References;
  };
  static constexpr int This = -1;

  Body &bodyOf(const clang::FunctionDecl *Function);
  AddressUse follow(const clang::FunctionDecl *Function, const clang::Expr *E);
  AddressUse followAlias(const clang::FunctionDecl *Function,
                         const clang::Decl *Alias);
  AddressUse ofArgument(const clang::Expr *Call, const clang::Expr *Argument);
  AddressUse ofParameter(const clang::FunctionDecl *Callee, int Index);
  bool hasHiddenUse(const clang::FunctionDecl *Definition, int Index) const;

  const clang::FunctionDecl *Root;
  const Configurations &Configs;
  llvm::function_ref<bool(const clang::Expr *)> IsSplit;
  llvm::SmallBitVector Copied;
  llvm::DenseSet<const clang::Stmt *> RecursiveCalls;
  llvm::DenseSet<const clang::CXXRecordDecl *> RelayingClosures;
  std::map<const clang::FunctionDecl *, Body> Bodies;
  llvm::DenseMap<std::pair<const clang::Decl *, int>, AddressUse> Summaries;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> KeepsAddress;
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_ADDRESSTRACKER_H
