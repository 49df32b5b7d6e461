// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Where a function's text names its own variables, and `this`.

#ifndef UNRECURSE_ANALYSIS_BODY_MENTIONS_H
#define UNRECURSE_ANALYSIS_BODY_MENTIONS_H

#include "unrecurse/Analysis/Body/InstanceFacts.h"

namespace unrecurse {

struct Mention {
  const clang::ValueDecl *Decl = nullptr;
  /// The members that are selected from it, and the size of the last.
  std::string Path;
  unsigned Bytes = 0;
  bool Reads = true, MayWrite = false, Overwrites = false;
};

class Mentions {
public:
  Mentions(const clang::FunctionDecl *Pattern, const BodyTokens &Source,
           const InstanceFacts &Facts);

  /// By token. A declaration's own name has a mention with no Decl.
  llvm::DenseMap<unsigned, Mention> ByToken;
  /// The names of everything declared in the function, and how often.
  llvm::StringMap<unsigned> LocalNames;
  /// The tokens with each of those names that are not after `.`, `->` or `::`.
  llvm::StringMap<std::vector<unsigned>> Unqualified;
  /// The tokens that name each local variable and alias.
  llvm::DenseMap<const clang::Decl *, std::vector<unsigned>> UsesOf;
  /// The first place where a variable is part of a type or a constant.
  llvm::DenseMap<const clang::Decl *, clang::SourceLocation> InType, InDecltype;
  /// Where a constant expression names a variable, outside `sizeof` and the
  /// like.
  llvm::DenseMap<const clang::Decl *, std::vector<unsigned>> InConstant;
  /// Arguments of calls that other instantiations may resolve to anything.
  llvm::DenseSet<const clang::Decl *> GivenToUnknownCode;

  struct UseOfThis {
    unsigned Token;
    /// The token names a member, with no `this->` before it.
    bool IsImplicit;
    bool NeedsTemplateKeyword;
  };
  std::vector<UseOfThis> UsesOfThis;
  /// The `&` of each lambda that captures `this` without saying so.
  std::vector<unsigned> DefaultCaptures;
  /// A lambda that captures `this` in a way that a variable cannot imitate.
  clang::SourceLocation AwkwardCapture;

  /// A `__func__` that is not part of a failed assertion's message.
  clang::SourceLocation OwnName;

  /// The outermost expression that has exactly these tokens.
  std::map<TokenRange, const clang::Expr *> Expressions;
  std::vector<unsigned> Labels;
  /// The inner lambdas, by their call operator.
  llvm::DenseMap<const clang::FunctionDecl *, const clang::LambdaExpr *>
      Lambdas;
  /// The first construct that no loop can imitate, and what it is.
  std::optional<std::pair<clang::SourceLocation, llvm::StringRef>> Unsupported;
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_MENTIONS_H
