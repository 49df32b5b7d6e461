// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sorts types by what the loop may do with a variable that has one.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

ir::TypeKind Lowerer::kindOf(QualType Type) {
  using ir::TypeKind;
  if (Type->isVoidType())
    return TypeKind::Void;
  if (Type->isReferenceType())
    return TypeKind::Reference;
  if (Type->isPointerType())
    return TypeKind::Pointer;
  if (Type->isArrayType())
    return TypeKind::Array;
  if (Type->isEnumeralType())
    return TypeKind::OtherScalar;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if ((Type->isDependentType() || Type->isUndeducedType()) &&
      !(Record && Record->isLambda()))
    return TypeKind::Dependent;
  if (Record)
    return TypeKind::Class;
  if (Type->isBooleanType())
    return TypeKind::Bool;
  if (Type->isIntegerType())
    return TypeKind::Integer;
  return Type->isRealFloatingType() ? TypeKind::Floating
                                    : TypeKind::OtherScalar;
}

/// Whether `T x = {}; x = e;` does the same as `T x = e;`.
bool Lowerer::isAssignable(QualType Type) const {
  if (Type.hasQualifiers() || Type->isReferenceType() || Type->isArrayType() ||
      kindOf(Type) == ir::TypeKind::Dependent)
    return false;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record)
    return true;
  Record = Record->getDefinition();
  if (!Record || !Record->isAggregate() || !Record->isTriviallyCopyable() ||
      Record->hasInClassInitializer() || Record->getNumBases() != 0 ||
      Record->hasUserDeclaredConstructor())
    return false;
  return llvm::none_of(Record->decls(),
                       [](const Decl *Member) {
                         const FunctionDecl *Method = Member->getAsFunction();
                         return Method && !Method->isImplicit() &&
                                Method->getOverloadedOperator() == OO_Equal;
                       }) &&
         llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
           return isAssignable(Context.getBaseElementType(Field->getType()));
         });
}

ObjectFacts Lowerer::describeType(QualType Type) const {
  if (Type->isReferenceType() || Type->isDependentType() ||
      Type->isIncompleteType())
    return {.IsAlwaysScalar = false,
            .IsMovable = false,
            .IsReference = !Type->isPointerType(),
            .Bytes = sizeof(void *),
            .Alignment = sizeof(void *)};
  return {.NeedsDestructor = Type.isDestructedType() != QualType::DK_none,
          .IsAlwaysScalar = Type->isScalarType(),
          .IsMovable = false,
          .Bytes = unsigned(Context.getTypeSizeInChars(Type).getQuantity()),
          .Alignment =
              unsigned(Context.getTypeAlignInChars(Type).getQuantity())};
}

void Lowerer::apply(const ObjectFacts &Object, ir::Variable &To) const {
  To.Ty.Bytes = Object.Bytes;
  To.IsMovable = Object.IsMovable && Object.Bytes != 0;
  To.Ty.Alignment = Object.Alignment;
  To.Escapes = Object.Escapes;
  To.NeedsDestructor = Object.NeedsDestructor;
  // Records that several functions share have one size, whatever the
  // instantiation.
  To.Saving = Layout.callsBySignature() ? ir::Savable::Never : Object.Saving;
  if (Layout.callsBySignature() && Object.Bytes == 0)
    To.Ty.Bytes = To.Ty.Alignment = sizeof(void *);
  To.IsSeenPinned =
      Object.IsNonTrivial || Object.Saving == ir::Savable::Never ||
      (Object.Saving == ir::Savable::IfScalar && !Object.IsAlwaysScalar);
}

/// Where every instantiation was seen, a variable of dependent type gets one
/// home that suits them all. An assertion stops a later one that it would not.
void Lowerer::settle(ir::Variable &Var, const ObjectFacts &Object,
                     QualType Type, bool CanAssign) {
  Var.Ty.Number = numberOf(Type);
  if (Var.Ty.Kind != ir::TypeKind::Dependent ||
      Input.Layout.isSharedWithOtherFiles() || Object.IsReference ||
      Object.Bytes == 0)
    return;
  Var.MayBeReference = false;
  Var.IsMovable = false;
  Var.Ty.Kind =
      Object.IsAlwaysScalar ? ir::TypeKind::OtherScalar : ir::TypeKind::Class;
  Var.NeedsDestructor |= Object.IsNonTrivial;
  if (!Object.IsNonTrivial)
    Var.Assumed =
        Object.IsAlwaysScalar ? ir::Savable::IfScalar : ir::Savable::IfTrivial;
  if (Object.IsAlwaysScalar && CanAssign && !Object.IsQualified &&
      !Type.hasQualifiers())
    Var.AssignablePrefix = Var.Ty.Prefix;
}

} // namespace unrecurse
