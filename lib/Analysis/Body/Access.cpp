// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Applies the rules of member access to the names in a type.

#include "unrecurse/Analysis/Body/Access.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace unrecurse {

static bool befriends(const CXXRecordDecl *Class, const Decl *Scope) {
  return llvm::any_of(Class->friends(), [&](const FriendDecl *Friend) {
    const TypeSourceInfo *Type = Friend->getFriendType();
    const Decl *Named =
        Type ? Type->getType()->getAsTagDecl() : Friend->getFriendDecl();
    if (const auto *Template = dyn_cast_or_null<TemplateDecl>(Named))
      Named = Template->getTemplatedDecl();
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    const auto *Record = dyn_cast<CXXRecordDecl>(Scope);
    return declaresSameEntity(Named, Scope) ||
           (Function &&
            declaresSameEntity(Named,
                               Function->getTemplateInstantiationPattern())) ||
           (Record && declaresSameEntity(
                          Named, Record->getTemplateInstantiationPattern()));
  });
}

static bool mayName(const Decl *Member, const FunctionDecl *User) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getDeclContext());
  if (!Class || Member->getAccess() == AS_public)
    return true;
  for (const DeclContext *Scope = User; Scope; Scope = Scope->getParent()) {
    const auto *Own = dyn_cast<CXXRecordDecl>(Scope);
    if (declaresSameEntity(Own, Class) || befriends(Class, cast<Decl>(Scope)) ||
        (Own && Member->getAccess() == AS_protected &&
         Own->isDerivedFrom(Class)))
      return true;
  }
  return false;
}

const TagDecl *findPrivateType(QualType Type, const FunctionDecl *User) {
  // A public alias is how such a type is written.
  if (const auto *Alias = dyn_cast<TypedefType>(Type);
      Alias && !llvm::is_contained({AS_private, AS_protected},
                                   Alias->getDecl()->getAccess()))
    return nullptr;
  if (isa<SubstTemplateTypeParmType>(Type))
    return nullptr;
  if (QualType Pointee = Type->getPointeeType(); !Pointee.isNull())
    return findPrivateType(Pointee, User);
  if (const auto *Written = dyn_cast<TemplateSpecializationType>(Type))
    for (const TemplateArgument &Argument : Written->template_arguments())
      if (Argument.getKind() == TemplateArgument::Type)
        if (const TagDecl *Found = findPrivateType(Argument.getAsType(), User))
          return Found;
  for (const TagDecl *Tag = Type->getAsTagDecl(); Tag;
       Tag = dyn_cast<TagDecl>(Tag->getDeclContext()))
    if (!mayName(Tag, User) ||
        (!Tag->hasNameForLinkage() && !User->isTemplateInstantiation()))
      return Tag;
  return nullptr;
}

} // namespace unrecurse
