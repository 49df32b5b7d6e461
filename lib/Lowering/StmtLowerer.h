// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers the statements of a body: the function's, or an inner lambda's.

#ifndef UNRECURSE_LIB_LOWERING_STMTLOWERER_H
#define UNRECURSE_LIB_LOWERING_STMTLOWERER_H

#include "Lowerer.h"
#include <set>

namespace unrecurse {

class StmtLowerer : Lowerer {
public:
  StmtLowerer(const Lowerer &L, const ReturnTarget &Returning)
      : Lowerer(L), Returning(Returning),
        EntryPoints(Names.Labels.begin(), Names.Labels.end()) {}

  /// Lowers the parts of \p S, even if it could stay as text.
  void lowerBroken(const clang::Stmt *S);

private:
  // LowerStmt.cpp
  void lowerStmt(const clang::Stmt *S);
  void lowerBranchBody(const clang::Stmt *S);
  void lowerStatements(llvm::ArrayRef<const clang::Stmt *> Statements);
  bool mustBreak(TokenRange Tokens) const;
  void lowerOpaque(llvm::ArrayRef<const clang::Stmt *> Run);
  void lowerJump(const clang::Stmt *S);
  void lowerReturnValue(const clang::ReturnStmt *Return);

  // LowerControl.cpp
  void lowerIf(const clang::IfStmt *If);
  void lowerLoop(llvm::StringRef Keyword, llvm::function_ref<void()> Body,
                 llvm::function_ref<void(ir::Block *, ir::Block *)> Test,
                 llvm::function_ref<void()> Advance, bool TestsFirst = true);
  void lowerFor(const clang::Stmt *Init, const clang::DeclStmt *Declared,
                const clang::Expr *Condition, const clang::Expr *Increment,
                const clang::Stmt *Body, llvm::StringRef Keyword);
  ir::Variable *lowerRange(const clang::Expr *Init);
  void lowerRangeFor(const clang::CXXForRangeStmt *Loop);
  void lowerSwitch(const clang::SwitchStmt *Choice);
  void lowerCase(const clang::SwitchCase *Case);

  // LowerDecl.cpp
  void lowerDeclaration(const clang::DeclStmt *S);
  void lowerAnonymousUnion(const clang::VarDecl *Var, const ir::Expr *TypeName);
  void lowerVariable(const clang::VarDecl *Var, const Declarator &Parts);

  const ReturnTarget Returning;
  JumpTarget Break, Continue;
  ir::Terminator *Switch = nullptr;
  /// The tokens of labels that are reached from outside their statement.
  std::set<unsigned> EntryPoints;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_STMTLOWERER_H
