// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Arithmetic promotes a bit-field by its width, and a variable by its type. So
/// a variable that stands for a bit-field needs the promoted type.

#include "TypeSpeller.h"

using namespace clang;

namespace unrecurse {

bool TypeSpeller::promotesOperands(const Expr *Parent) const {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Parent);
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(Parent);
  if (Binary ? Binary->getOpcode() == BO_Assign
             : !Call || !Call->isTypeDependent() || !Call->isInfixBinaryOp() ||
                   Call->getOperator() == OO_Equal)
    return false;
  return !Parent->isTypeDependent() || Layout.isSharedWithOtherFiles() ||
         !factsOf(Parent).IsOverloadedOperator;
}

const ir::Expr *TypeSpeller::promotedTypeOf(const Expr *E, const Expr *Parent) {
  const Expr *Member = valueSource(asWritten(E));
  if (E->isTypeDependent()) {
    bool MayBeBitField =
        Layout.isSharedWithOtherFiles()
            ? isa<MemberExpr, CXXDependentScopeMemberExpr>(Member)
            : factsOf(E).IsBitField;
    if (!MayBeBitField || !promotesOperands(Parent))
      return nullptr;
    const ir::Expr *Text = unevaluated(E);
    return typeOf(F->primitive(Primitive::Promote,
                               {typeOf(Text, /*Parenthesized=*/true), Text}));
  }

  const FieldDecl *Field = Member->getSourceBitField();
  if (!Field || Member->isTypeDependent())
    return nullptr;
  QualType Promoted = Context.isPromotableBitField(const_cast<Expr *>(Member));
  // Clang does not say, if the object's value depends on a template argument.
  if ((Promoted.isNull() && !Member->isValueDependent()) ||
      Field->getType()->isEnumeralType() ||
      Context.isPromotableIntegerType(Field->getType()) ||
      !(promotesOperands(Parent) ||
        (!Promoted.isNull() && Context.hasSameType(E->getType(), Promoted))))
    return nullptr;
  // The compiler decides: Clang does not promote `field++`, and nvcc does.
  return typeOf(F->text({"+(", ")"}, unevaluated(E)));
}

} // namespace unrecurse
