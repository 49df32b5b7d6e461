// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Takes a member's type apart, in a template as in its instantiations.

#include "unrecurse/Analysis/Graph/LinkType.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

static bool isStandard(const Decl &D) {
  return D.isInStdNamespace() && isInSystemHeader(D);
}

StdType StdType::of(QualType Type) {
  if (const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type->getAsCXXRecordDecl());
      Class && isStandard(*Class))
    return {Class->getSpecializedTemplate(),
            Class->getTemplateArgs().asArray()};
  const auto *Dependent =
      dyn_cast<TemplateSpecializationType>(Type.getCanonicalType());
  if (const TemplateDecl *Template =
          Dependent ? Dependent->getTemplateName().getAsTemplateDecl()
                    : nullptr;
      Template && isStandard(*Template) &&
      llvm::none_of(Dependent->template_arguments(),
                    [](const TemplateArgument &Argument) {
                      return Argument.isPackExpansion();
                    }))
    return {Template, Dependent->template_arguments()};
  return {};
}

bool StdType::is(std::initializer_list<StringRef> Names) const {
  return Template && llvm::is_contained(Names, Template->getName());
}

bool StdType::isFor(const CXXRecordDecl &Class) const {
  return declaresSameEntity(argument(0)->getAsCXXRecordDecl(), &Class);
}

bool hasCustomDeleter(const StdType &Pointer) {
  if (!Pointer.is({"unique_ptr"}))
    return false;
  StdType Deleter = StdType::of(Pointer.Arguments.back().getAsType());
  return !Deleter.is({"default_delete"}) ||
         Deleter.argument(0) != Pointer.argument(0);
}

std::optional<LinkType> LinkType::of(QualType Type, const ASTContext &Context) {
  LinkType Link;
  for (;;) {
    Type = Context.getBaseElementType(Type);
    Link.IsConst |= Type.isConstQualified() || Type.isVolatileQualified();
    StdType Holder = StdType::of(Type);
    if (Holder.is({"unique_ptr", "shared_ptr"})) {
      Link.Pointer = Holder;
      return Link;
    }
    bool IsMap =
        Holder.is({"map", "multimap", "unordered_map", "unordered_multimap"});
    if (!IsMap &&
        !Holder.is({"array", "vector", "deque", "list", "forward_list"}))
      return std::nullopt;

    unsigned Element = IsMap ? 1 : 0;
    Type = Holder.argument(Element);
    if (Holder.is({"array"}))
      continue;
    unsigned Allocator = Holder.Arguments.size() - 1;
    Link.HasCustomAllocator |=
        !StdType::of(Holder.argument(Allocator)).is({"allocator"});
    for (unsigned Index = 0; Index != Allocator; ++Index)
      if (Index != Element)
        Link.Others.push_back(Holder.argument(Index));
  }
}

bool hasSmartPointers(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.fields(), [&](const FieldDecl *Field) {
    return LinkType::of(Field->getType(), Class.getASTContext()).has_value();
  });
}

} // namespace unrecurse
