// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells types in the user's words. A type that nobody wrote is spelled with
/// `decltype`, so that it too follows typedefs, macros and template arguments.

#ifndef UNRECURSE_LIB_LOWERING_TYPESPELLER_H
#define UNRECURSE_LIB_LOWERING_TYPESPELLER_H

#include "TextLowerer.h"

namespace unrecurse {

/// A declaration's tokens: specifiers, declarator, then initialiser.
struct Declarator {
  TokenRange Specifiers;
  unsigned First, Name, Last;
  ir::InitStyle Style = ir::InitStyle::Default;
  /// The name for a type that the specifiers define.
  std::optional<Hole> DefinedType;
};

/// Adds no code to any block, but may declare an alias before the loop.
class TypeSpeller : Subject {
public:
  TypeSpeller(const Subject &S, Builder &B, TextLowerer &Texts)
      : Subject(S), B(B), Texts(Texts) {}

  /// The names that declarations had to give up to move before the loop.
  llvm::StringSet<> Renamed;
  /// The last long operand that was kept, and the variable that has its type.
  struct {
    const clang::Expr *Source = nullptr;
    TokenRange Tokens = {};
    ir::Variable *Holder = nullptr;
  } LongOperand;

  // Of declarations.
  Declarator splitDeclaration(const clang::VarDecl *Var,
                              const clang::VarDecl *FirstOfGroup);
  void spellType(ir::Variable &Made, const clang::VarDecl *Var,
                 const Declarator &Parts, const ir::Expr *Init);
  const ir::Expr *withoutConst(const clang::VarDecl *Var,
                               const Declarator &Parts);
  void guardType(ir::Variable &Var, clang::QualType Type) const;
  void checkSpellable(ir::Variable &Var) const;

  // Of expressions.
  const ir::Expr *print(clang::QualType Type);
  /// \p E for use in a type, where recursive calls stand for their result.
  const ir::Expr *unevaluated(const clang::Expr *E);
  /// An expression from which a variable's type is deduced; null if there is
  /// none. \p Brackets are those of its initialiser.
  const ir::Expr *deducedFrom(const clang::VarDecl *Var,
                              const Declarator &Parts,
                              std::optional<TokenRange> Brackets);
  /// An lvalue like \p Var, for use in a type.
  const ir::Expr *standIn(ir::Variable *Var);
  /// `decltype(E)`, or `decltype((E))`.
  const ir::Expr *typeOf(const ir::Expr *E, bool Parenthesized = false);
  const ir::Expr *autoTypeOf(const ir::Expr *E) {
    return F->primitive(Primitive::Decayed, typeOf(E));
  }
  const ir::Expr *referentOf(const ir::Expr *Reference);
  const ir::Expr *valueTypeOf(const clang::Expr *E,
                              const clang::Expr *Parent = nullptr);
  /// The type that holds the operand \p E if a variable of its own type might
  /// not be promoted as it is; or null.
  const ir::Expr *promotedTypeOf(const clang::Expr *E,
                                 const clang::Expr *Parent);

  // Of results.
  const ir::Expr *spellResultType();
  /// Null if void.
  const ir::Expr *resultTypeOf(const CallSite &Site);

private:
  static bool isQualifier(const clang::Token &Tok);
  /// A lambda or statement expression in \p S that stays as it is written.
  const clang::Stmt *findLambda(const clang::Stmt *S,
                                const clang::Stmt *Except = nullptr) const;
  const ir::Expr *unevaluated(TokenRange Tokens, const clang::Stmt *Lambda);
  std::optional<TokenRange> deducedTemplate(const clang::VarDecl *Var);
  const ir::Expr *spellPrefix(const Declarator &Parts,
                              llvm::ArrayRef<Hole> Holes = {});
  const ir::Expr *spellAuto(const clang::VarDecl *Var, const Declarator &Parts,
                            const ir::Expr *Init);
  bool promotesOperands(const clang::Expr *Parent) const;
  const ir::Expr *spellDeducedResult();
  const ir::Expr *spellLambdaResult(const CallSite &Site);
  const clang::ReturnStmt *findDeducingReturn(const clang::Stmt *Body) const;
  std::optional<std::string> declarationsFor(const clang::Expr *Value);

  Builder &B;
  TextLowerer &Texts;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_TYPESPELLER_H
