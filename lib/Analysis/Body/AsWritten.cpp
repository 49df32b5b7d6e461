// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sees through the nodes that the compiler puts around an expression.

#include "unrecurse/Analysis/Body/AsWritten.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/IgnoreExpr.h"

using namespace clang;

namespace unrecurse {

const Expr *implicitOperand(const Expr *E) {
  if (const Expr *Inner = IgnoreImplicitSingleStep(const_cast<Expr *>(E));
      Inner != E)
    return Inner;
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return List->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      Construct && !isa<CXXTemporaryObjectExpr>(E) && Construct->getNumArgs() &&
      Construct->getParenOrBraceRange().isInvalid())
    return Construct->getArg(0);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
      Call && isa_and_nonnull<CXXConversionDecl>(Call->getDirectCallee()) &&
      Call->getEndLoc() == Call->getImplicitObjectArgument()->getEndLoc())
    return Call->getImplicitObjectArgument();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_Arrow)
    return Call->getArg(0);
  return nullptr;
}

const Expr *asWritten(const Expr *E) {
  while (const Expr *Inner = implicitOperand(E))
    E = Inner;
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getSyntacticForm())
    return List->getSyntacticForm();
  return E;
}

const Expr *valueSource(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->isIncrementDecrementOp())
    return valueSource(Unary->getSubExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && (Binary->isAssignmentOp() || Binary->isCommaOp()))
    return valueSource(Binary->isCommaOp() ? Binary->getRHS()
                                           : Binary->getLHS());
  // A template has this form wherever some such operator is declared.
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->isTypeDependent() &&
      (Call->isAssignmentOp() ||
       llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_Comma},
                          Call->getOperator())))
    return valueSource(Call->getArg(Call->getOperator() == OO_Comma));
  return E;
}

} // namespace unrecurse
