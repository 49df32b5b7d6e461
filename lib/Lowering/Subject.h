// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The function that is being lowered, and what is known about it.

#ifndef UNRECURSE_LIB_LOWERING_SUBJECT_H
#define UNRECURSE_LIB_LOWERING_SUBJECT_H

#include "SourceText.h"
#include "unrecurse/Analysis/Body/Mentions.h"
#include "unrecurse/Lowering/Lower.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace unrecurse {

using ir::Primitive;
using Role = ir::Variable::Role;

/// The variables through which the function is called and answers.
struct Interface {
  /// One for each parameter before a pack.
  std::vector<ir::Variable *> Parameters;
  /// Stands for `this`, if the recursion moves to other objects.
  ir::Variable *Self = nullptr;
  /// The values of a pack that changes from call to call.
  ir::Variable *PackValues = nullptr;
  /// Where to build a result that is not trivially copyable, and its type. The
  /// pointer is null for the outermost call's.
  ir::Variable *Out = nullptr;
  const ir::Expr *OutType = nullptr;
  /// Of a destructor: whether the loop is to destroy the subobjects too, and
  /// then to free the memory.
  ir::Variable *IsWhole = nullptr, *Frees = nullptr;
  /// By the name of its type, for calls of functions that return something
  /// else.
  llvm::StringMap<ir::Variable *> OtherResults;
};

/// The recursive calls, by their nodes in the pattern.
using CallMap = llvm::DenseMap<const clang::Expr *, const CallSite *>;

/// A view, which every part of lowering inherits. Its answers do not depend on
/// how far lowering has come.
struct Subject {
  const LoweringInput &Input;
  Refusal &Refuse;
  SourceText &Source;
  const InstanceFacts &Facts;
  const Mentions &Names;
  const CallMap &Calls;
  const Interface &Sig;
  ir::Function *F;
  const CycleLayout &Layout = Input.Layout;
  const clang::FunctionDecl *Pattern = Input.member().Definition;
  clang::ASTContext &Context = Pattern->getASTContext();
  /// What is left of a void call.
  const ir::Expr *NoValue = F->text("void()");

  /// False for a destructor that the compiler writes.
  bool hasText() const { return !Pattern->isDefaulted(); }
  /// What the loop returns for the function, and for a call.
  clang::QualType resultType() const;
  clang::QualType resultType(const CallSite &Site) const;

  TokenRange tokensOf(const clang::Expr *E) const;
  TokenRange tokensOf(const clang::Stmt *S) const;
  OperandFacts factsOf(const clang::Expr *E) const {
    return Facts.operand(tokensOf(E));
  }
  bool isList(const clang::Expr *E) const {
    return Source[tokensOf(E).First].is(clang::tok::l_brace);
  }
  /// Those that only another configuration compiles.
  auto unparsedWords() const {
    return Source.layout().unparsedWordsIn({0, UINT_MAX});
  }
  std::string freshName(llvm::StringRef Hint) const;

  /// The recursive call that \p E is, if it is one.
  const CallSite *callAt(const clang::Expr *E) const {
    return Calls.lookup(asWritten(E));
  }
  /// The same, in any parentheses.
  const CallSite *asCall(const clang::Expr *E) const {
    return callAt(asWritten(E)->IgnoreParens());
  }
  /// Even in a template, a recursive call's type is known.
  clang::QualType typeAsWritten(const clang::Expr *E) const;
  bool isBuiltByCaller(const CallSite &Site, unsigned Index) const {
    return Layout.isBuiltByCaller(Site.Targets.front(), Index);
  }
  bool buildsResultInPlace(const CallSite &Site) const {
    return Site.IsLambda || Site.isRelayed() ||
           Layout.buildsResultInPlace(Site.Targets.front());
  }
  bool sharesResult(const CallSite &Site) const;
  ir::Variable *resultOf(const CallSite &Site) const;
  /// A pointer to the object that \p Value gives to `->` or to `.`.
  const ir::Expr *objectPointer(const ir::Expr *Value, bool IsArrow) const {
    return F->primitive(IsArrow ? Primitive::Arrow : Primitive::AddressOf,
                        Value);
  }

  /// A statement that has the compiler see \p Call, and does nothing.
  const ir::Expr *keptInUse(const ir::Expr *Call) const {
    if (!Input.Build.Target->AllowsRecursion)
      return F->text(
          {"(void)[&] { (void)", "; }; // Keeps the function in use."}, Call);
    return F->text(
        {"false ? (void)", " : void(); // Keeps the function in use."}, Call);
  }
  /// An inner lambda's parameters are as good as locals.
  bool isOwnParameter(const clang::ValueDecl *D) const {
    return llvm::is_contained(Pattern->parameters(), D);
  }
  const clang::LambdaExpr *asInnerLambda(const clang::Expr *E) const;
  /// Whether a second copy of the body might not share a variable with it.
  bool mayHaveStatic(bool CountsConstants) const;
  void assume(Primitive Condition, const llvm::Twine &Type) const {
    F->Assumptions.push_back(F->primitive(Condition, F->text(Type.str())));
  }
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_SUBJECT_H
