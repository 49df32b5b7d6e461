// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Splits a full expression at its recursive calls. Each method adds the
/// statements that must run first, and gives back what is left to evaluate
/// straight away.

#ifndef UNRECURSE_LIB_LOWERING_EXPRLOWERER_H
#define UNRECURSE_LIB_LOWERING_EXPRLOWERER_H

#include "Lowerer.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace unrecurse {

/// \p E as a built-in `&&`, `||` or comma, if it is one.
WrittenOperator asSequence(const clang::Expr *E, const OperandFacts &Use);

/// Whether \p Lambda has a copy of \p Var, if it uses it at all.
bool capturesByCopy(const clang::LambdaExpr *Lambda,
                    const clang::ValueDecl *Var);
/// The temporary that the reference argument \p Argument is bound to, if any.
const clang::Expr *temporaryOf(const clang::Expr *Argument);

/// Lives while one full expression is lowered, and ends its temporaries.
class ExprLowerer : public Lowerer {
public:
  ExprLowerer(const Lowerer &L, const clang::Expr *E);
  ExprLowerer(const ExprLowerer &) = delete;
  ExprLowerer &operator=(const ExprLowerer &) = delete;
  ~ExprLowerer() { endTemporaries(); }

  // The whole of it.
  void lowerTest(const clang::Expr *E, ir::Block *True, ir::Block *False);
  /// The value outlasts the temporaries.
  const ir::Expr *lowerLastingValue(const clang::Expr *E);

  // Any part of it.
  const ir::Expr *lowerValue(const clang::Expr *E);
  void lowerInto(const clang::Expr *E, Destination To);
  void discard(const clang::Expr *E);
  bool needsSplit(const clang::Expr *E) const;
  /// Whether the argument \p E is a temporary from which its parameter is
  /// built.
  bool isConvertedLater(const clang::Expr *E) const {
    return Sources.contains(tokensOf(E));
  }
  /// For text that is not evaluated as it is written.
  void forgetTemporaries(TokenRange Tokens);
  bool isResultType(clang::QualType Type, const clang::Expr *E) const;
  const ir::Expr *asOperandOf(const clang::Expr *Parent,
                              const ir::Expr *Operand);

  // KeepOperand.cpp: operands that are evaluated before a later call.
  const ir::Expr *keep(const clang::Expr *E, const clang::Expr *Parent);
  const ir::Expr *store(ir::Variable *Var, const ir::Expr *Value,
                        const clang::Expr *From = nullptr);
  bool isStable(const ir::Expr *E) const;
  void addTemporary(ir::Variable *Var) { Temporaries.push_back(Var); }

  // LowerLambda.cpp: an inner lambda, in place of a call of it.

  /// Copies that the closure holds are temporaries of the call.
  void makeClosure(const clang::LambdaExpr *Lambda);
  /// Without \p Values, the arguments are those that \p Site has.
  void runLambda(const CallSite &Site, TokenRange Call,
                 llvm::ArrayRef<const ir::Expr *> Values, Destination To);

private:
  // LowerExpr.cpp
  void planArgument(const CallSite &Site, unsigned Index, TokenRange Tokens);
  bool isEarly(TokenRange Object, TokenRange Full) const;
  bool isBeforeChoiceEnds(TokenRange Object, const clang::Expr *E) const;
  void checkEarlyObjects(const clang::Expr *Full);
  void endTemporaries();
  bool isPendingTemporary(const clang::Expr *E) const {
    return Pending.contains(tokensOf(E));
  }
  bool lowerChoiceInto(const clang::Expr *E, Destination To);
  void lowerTruth(const clang::Expr *E, Destination To);
  void lowerCondition(const clang::Expr *E, ir::Block *True, ir::Block *False);
  TokenRange withParentheses(TokenRange Tokens) const;
  const ir::Expr *asRvalue(const ir::Expr *Value);
  const ir::Expr *lowerSplitValue(const clang::Expr *E);
  const ir::Expr *lowerChoice(const clang::Expr *E);
  const ir::Expr *lowerOperands(const clang::Expr *E);

  // KeepOperand.cpp
  const ir::Expr *keepEach(const clang::Expr *E);
  const ir::Expr *keepPlace(const clang::Expr *E);
  const ir::Expr *keepValue(const clang::Expr *E, const clang::Expr *Parent,
                            const OperandFacts &Operand);
  bool isLongArithmetic(const clang::Expr *E) const;
  const ir::Expr *keepEither(const clang::Expr *E, const clang::Expr *Parent,
                             const OperandFacts &Operand);
  const ir::Expr *materialize(const clang::Expr *E);
  ir::Variable *addHolder(llvm::StringRef Hint, const clang::Expr *E,
                          const OperandFacts &Operand,
                          const clang::Expr *Parent = nullptr);

  // LowerCall.cpp
  /// \p Into is where the callee builds its result, if it does.
  const ir::Expr *lowerCall(const clang::Expr *E, ir::Variable *Into = nullptr);
  void lowerCallInto(const clang::Expr *E, Destination To);
  const ir::Expr *lowerCallToTemporary(const clang::Expr *E, bool IsUsed);

  // LowerRelay.cpp

  void lowerRelayedCall(const clang::Expr *E, const CallSite &Site,
                        Destination To);

  // LowerLambda.cpp
  void inlineLambda(const clang::Expr *E, const CallSite &Site, Destination To);

  /// Temporaries to build as variables, and the parameter each is for, if any.
  std::map<TokenRange, std::pair<const CallSite *, unsigned>> Pending;
  std::set<TokenRange> Sources;
  std::vector<ir::Variable *> Temporaries;
  llvm::SmallPtrSet<const ir::Variable *, 4> WrittenHere;
  /// An operand is being lowered as a statement of its own.
  bool InChoice = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_EXPRLOWERER_H
