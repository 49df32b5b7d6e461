// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A declared destructor takes away the implicit moves, and declaring those
/// takes away the copies and the default constructor.
///
/// Members that would be deleted are left out: that comes to the same, and
/// Clang warns of them. In a template they are declared, and draw no warning.

#include "Checks.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace unrecurse {

/// Clang declares this constructor only on demand. A doubt counts as "no".
static bool lacksDefaultConstructor(const CXXRecordDecl *Class) {
  if (!Class || Class->isUnion())
    return false;
  if (!Class->needsImplicitDefaultConstructor())
    return llvm::all_of(Class->decls(), [](const Decl *D) {
      const auto *Constructor =
          dyn_cast_or_null<CXXConstructorDecl>(D->getAsFunction());
      return !Constructor || Constructor->isDeleted() ||
             Constructor->getMinRequiredArguments() != 0;
    });
  auto IsLeftUnset = [](const FieldDecl *Field) {
    QualType Type = Field->getASTContext().getBaseElementType(Field->getType());
    const CXXRecordDecl *Part = Type->getAsCXXRecordDecl();
    return !Field->hasInClassInitializer() && !Field->isUnnamedBitField() &&
           (Type->isReferenceType() || lacksDefaultConstructor(Part) ||
            (Type.isConstQualified() &&
             !(Part && Part->allowConstDefaultInit())));
  };
  return llvm::any_of(Class->fields(), IsLeftUnset) ||
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return lacksDefaultConstructor(Base.getType()->getAsCXXRecordDecl());
         });
}

/// Clang has declared an implicit member unless it is plain without overload
/// resolution whether it is deleted, which \p IsSimple then tells.
static bool isAvailable(const CXXRecordDecl &Class, bool IsAssignment,
                        bool IsMove, bool IsSimple) {
  for (const CXXMethodDecl *Method : Class.methods()) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (IsAssignment
            ? (IsMove ? Method->isMoveAssignmentOperator()
                      : Method->isCopyAssignmentOperator())
            : Constructor && (IsMove ? Constructor->isMoveConstructor()
                                     : Constructor->isCopyConstructor()))
      return !Method->isDeleted();
  }
  return IsSimple;
}

std::vector<std::string>
membersToKeep(const CXXRecordDecl &Class,
              ArrayRef<const CXXRecordDecl *> Instances, Refusal &Refuse) {
  if (Class.hasUserDeclaredDestructor() ||
      Class.hasUserDeclaredCopyConstructor() ||
      Class.hasUserDeclaredCopyAssignment() ||
      Class.hasUserDeclaredMoveOperation())
    return {};

  std::string Name = Class.getNameAsString();
  if (Class.getLangOpts().CPlusPlus20 && Class.isAggregate())
    Refuse(Class.getLocation(),
           "the class is an aggregate, and since C++20 one with a destructor "
           "cannot keep its move constructor",
           "give it a constructor, such as '" + Name + "() = default;'");
  if (Class.isLocalClass() && Class.isDependentContext())
    Refuse(Class.getLocation(),
           "the class is local to a template, where GCC rejects defaulted "
           "members that cannot be compiled",
           "move the class out of the function");
  for (const CXXRecordDecl *Instance : Instances)
    if (!Instance->implicitCopyConstructorHasConstParam() ||
        !Instance->implicitCopyAssignmentHasConstParam())
      Refuse(Class.getLocation(),
             "a part of the class is copied from a non-const reference",
             "declare the copy and move operations of '" + Name + "'");
  for (const FieldDecl *Field : Class.fields())
    if (Field->getIdentifier() == Class.getIdentifier())
      Refuse(Field->getLocation(),
             "a member has the name of its class, which rules out constructors",
             "rename the member");

  std::vector<std::string> Kept;
  bool IsTemplate = Class.isDependentContext();
  if (!Class.hasUserDeclaredConstructor() &&
      (IsTemplate || !lacksDefaultConstructor(&Class)))
    Kept.push_back(Name + "()");
  auto Keep = [&](bool IsAssignment, bool IsMove, bool IsSimple) {
    if (IsTemplate || isAvailable(Class, IsAssignment, IsMove, IsSimple))
      Kept.push_back(Name + (IsAssignment ? " &operator=(" : "(") +
                     (IsMove ? Name + " &&)" : "const " + Name + " &)"));
  };
  Keep(/*IsAssignment=*/false, /*IsMove=*/false,
       Class.hasSimpleCopyConstructor());
  Keep(/*IsAssignment=*/false, /*IsMove=*/true,
       Class.hasSimpleMoveConstructor());
  Keep(/*IsAssignment=*/true, /*IsMove=*/false,
       Class.hasSimpleCopyAssignment());
  Keep(/*IsAssignment=*/true, /*IsMove=*/true, Class.hasSimpleMoveAssignment());
  return Kept;
}

} // namespace unrecurse
