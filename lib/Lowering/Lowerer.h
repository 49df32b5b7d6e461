// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the lowerers of statements, expressions and calls work with, and the
/// ways from one into another.

#ifndef UNRECURSE_LIB_LOWERING_LOWERER_H
#define UNRECURSE_LIB_LOWERING_LOWERER_H

#include "VariableMaker.h"

namespace unrecurse {

/// What a return statement does, in the function or in an inner lambda.
struct ReturnTarget {
  Destination To;
  JumpTarget Next;
  bool IsNonTrivial = false;
};

/// What an inner lambda sees from where it is written.
struct Closure {
  CharRange Body;
  VariableMap Variables;
  const Scope *InScope = nullptr;
  bool WasInlined = false;
};

/// A view, like its base. Each method starts a lowerer that has the state for
/// its construct, and ends with it.
struct Lowerer : Subject {
  Builder &B;
  TextLowerer &Texts;
  TypeSpeller &Types;
  VariableMaker &Vars;
  /// By call operator. Only LowerLambda.cpp uses them.
  llvm::DenseMap<const clang::FunctionDecl *, Closure> &Closures;
  /// The functions that a call keeps in use. Only LowerCall.cpp uses them.
  llvm::DenseSet<unsigned> &Referenced;

  // CheckSignature.cpp
  void checkSignature();

  // Pragmas.cpp
  /// Refuses for what no part of a body may have.
  void checkPositionalText();
  /// For the pragmas before and in \p Statements, which stay in one piece.
  void checkKeptPragmas(TokenRange Statements);
  /// For the pragmas before \p Token, which starts a statement that is taken
  /// apart, or ends such a block. Says whether they are hints for a loop, which
  /// go with the loop.
  bool checkLoosePragmas(unsigned Token);
  /// Writes out the literals that come from `__LINE__`, to keep their values.
  void keepLineNumbers();
  // LowerSignature.cpp
  /// \p Into is what Sig refers to.
  void lowerSignature(Interface &Into);

  // LowerOutermost.cpp
  void keepOutermostBody();
  /// Whether a function object can take the place of `object->name` in \p Call.
  bool canRedirect(TokenRange Call, const CallSite &Site) const;

  // CopyLevels.cpp
  void describeCopies();

  // Constructors.cpp
  void lowerInitializers(const Shell &Opening);

  // Destructors.cpp

  /// What follows the body of a destructor.
  void lowerDestruction();
  /// Refuses if another configuration may give the class other members.
  void checkMembersAreFixed();

  // CheckRelay.cpp
  void checkRelay(const CallSite &Site);

  // LowerRelay.cpp

  /// Whether \p Var is a closure that is made where a dispatcher takes it.
  bool isRelayedClosure(const clang::VarDecl *Var);

  // LowerStmt.cpp
  void lowerBody(const clang::Stmt *Body, const ReturnTarget &Returning);

  // LowerExpr.cpp: full expressions.
  void lowerFull(const clang::Expr *E, Destination To);
  void lowerFullCondition(const clang::Expr *E, ir::Block *True,
                          ir::Block *False);
  const ir::Expr *lowerFullValue(const clang::Expr *E);

  // LowerLambda.cpp
  void declareClosure(const clang::VarDecl *Var,
                      const clang::LambdaExpr *Lambda);

  // MoveDecl.cpp
  bool moveBeforeLoop(const clang::DeclStmt *S);
  std::optional<Hole> moveTypeBeforeLoop(const clang::TagDecl *Tag);

  // SameCallee.cpp
  void assertSameCallee(const CallSite &Site,
                        llvm::ArrayRef<const clang::Expr *> Arguments);
  void assumeQuietCopy();
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_LOWERER_H
