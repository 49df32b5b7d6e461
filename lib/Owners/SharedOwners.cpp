// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A `shared_ptr` does not show in its type what it runs when its object dies.
/// That is decided wherever one is made.
///
/// Looks at which of the library's functions were instantiated, rather than at
/// calls, as `emplace_back` and the pointer casts make theirs out of sight.

#include "Checks.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {
namespace {

class Search {
public:
  Search(const CXXRecordDecl &Class, const StdType &Pointer,
         SourceLocation Member, Refusal &Refuse)
      : Class(Class), Context(Class.getASTContext()),
        Std(*Pointer.Template->getDeclContext()->getRedeclContext()),
        Member(Member), Refuse(Refuse) {}

  void run() {
    for (StringRef Name : {"shared_ptr", "weak_ptr"})
      for (const CXXRecordDecl *Pointer : instancesForClass(Name))
        checkMembers(*Pointer);
    // Any shared_ptr, of whatever type, may set the pointer in this base.
    for (const ClassTemplateSpecializationDecl *Base :
         instancesForClass("enable_shared_from_this"))
      refuse(Base->getPointOfInstantiation(),
             "'enable_shared_from_this' may hand out nodes that have a deleter "
             "of their own",
             "pass the shared_ptr instead");
    for (StringRef Name : {"allocate_shared", "allocate_shared_for_overwrite"})
      for (const NamedDecl *Found : lookUp(Name))
        if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Found))
          for (const FunctionDecl *Instance : Template->specializations())
            checkAllocation(*Instance);
    checkImports(*Context.getTranslationUnitDecl());
  }

private:
  DeclContextLookupResult lookUp(StringRef Name) const {
    return Std.lookup(&Context.Idents.get(Name));
  }

  bool isClass(const TemplateArgument &Argument) const {
    return Argument.getKind() == TemplateArgument::Type &&
           declaresSameEntity(Argument.getAsType()->getAsCXXRecordDecl(),
                              &Class);
  }

  SmallVector<const ClassTemplateSpecializationDecl *>
  instancesForClass(StringRef Name) const {
    SmallVector<const ClassTemplateSpecializationDecl *> Instances;
    if (const auto *Template = lookUp(Name).find_first<ClassTemplateDecl>())
      for (const auto *Instance : Template->specializations())
        if (Instance->hasDefinition() &&
            isClass(Instance->getTemplateArgs()[0]))
          Instances.push_back(Instance);
    return Instances;
  }

  /// A library may keep some of the public members in a base.
  void checkMembers(const CXXRecordDecl &Pointer, bool IsBase = false) {
    for (const Decl *D : Pointer.getDefinition()->decls()) {
      const FunctionDecl *Function = D->getAsFunction();
      if (!Function || D->getAccess() != AS_public)
        continue;
      bool SetsOwner =
          plainName(Function) == "reset" ||
          (!IsBase && (isa<CXXConstructorDecl>(Function) ||
                       Function->getOverloadedOperator() == OO_Equal));
      if (!SetsOwner)
        continue;
      if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
        for (const FunctionDecl *Instance : Template->specializations())
          checkSource(*Instance);
      else
        checkSource(*Function);
    }
    for (const CXXBaseSpecifier &Base : Pointer.bases())
      checkMembers(*Base.getType()->getAsCXXRecordDecl(), /*IsBase=*/true);
  }

  void checkSource(const FunctionDecl &Function) {
    if (!Function.isUsed() || Function.param_empty())
      return;
    SourceLocation Use = Function.getPointOfInstantiation();
    QualType Source = Function.getParamDecl(0)->getType().getNonReferenceType();
    StdType Smart = StdType::of(Source);
    bool IsSmart = Smart.is({"shared_ptr", "weak_ptr", "unique_ptr"});
    if (Function.getNumParams() > 1 && IsSmart)
      return refuse(Use,
                    "a shared_ptr to it is made by a pointer cast or the "
                    "aliasing constructor, so it may own something else",
                    "make every node with 'make_shared' or 'new'");
    if (Function.getNumParams() > 1 || hasCustomDeleter(Smart))
      return refuse(Use,
                    "a shared_ptr to it is given a deleter, which would run in "
                    "another order",
                    "make every node with 'make_shared' or 'new'");
    if (!Source->isNullPtrType() && !(IsSmart && Smart.isFor(Class)) &&
        !declaresSameEntity(Source->getPointeeCXXRecordDecl(), &Class))
      refuse(Use,
             "a pointer to it is converted from '" +
                 Source.getUnqualifiedType().getAsString(
                     Context.getPrintingPolicy()) +
                 "', so another destructor may run",
             "link only nodes of the class itself");
  }

  /// Some libraries write `make_shared` in these terms.
  void checkAllocation(const FunctionDecl &Function) {
    if (Function.isUsed() &&
        isClass(Function.getTemplateSpecializationArgs()->get(0)) &&
        !StdType::of(Function.getParamDecl(0)->getType().getNonReferenceType())
             .is({"allocator"}))
      refuse(Function.getPointOfInstantiation(),
             "its nodes have an allocator, which would get them back in "
             "another order",
             "make every node with 'make_shared' or 'new'");
  }

  /// Whether a pointer to the class can be handed over through \p Type.
  bool carriesPointer(QualType Type) const {
    Type = Context.getBaseElementType(Type);
    if (!Type->getPointeeType().isNull())
      return carriesPointer(Type->getPointeeType());
    if (const auto *Function = Type->getAs<FunctionProtoType>())
      return carriesPointer(Function->getReturnType()) ||
             llvm::any_of(Function->param_types(),
                          [&](QualType T) { return carriesPointer(T); });
    if (StdType Pointer = StdType::of(Type);
        Pointer.is({"shared_ptr", "weak_ptr"}) && Pointer.isFor(Class))
      return true;
    const auto *Holder = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Type->getAsCXXRecordDecl());
    return Holder &&
           llvm::any_of(typesAmong(Holder->getTemplateArgs().asArray()),
                        [&](QualType T) { return carriesPointer(T); });
  }

  /// Another file needs only `struct Node;` to make a pointer with a deleter.
  void checkImports(const DeclContext &Scope) {
    for (const Decl *D : Scope.decls()) {
      if (isInSystemHeader(*D))
        continue;
      if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
        for (const FunctionDecl *Instance : Template->specializations())
          checkImport(*Instance);
      else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
        for (const CXXRecordDecl *Instance : Template->specializations())
          checkImports(*Instance);
      else
        checkImport(*D);
    }
  }

  void checkImport(const Decl &D) {
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    const auto *Variable = dyn_cast<VarDecl>(&D);
    bool IsImported = Function ? !Function->isDefined()
                               : Variable && !Variable->hasDefinition();
    if (IsImported && D.isUsed() &&
        carriesPointer(cast<ValueDecl>(D).getType()))
      refuse(D.getLocation(),
             "another file defines '" + cast<ValueDecl>(D).getNameAsString() +
                 "', and may give a shared_ptr to it a deleter",
             "define that in this file, or use unique_ptr");
    if (const auto *Inner = dyn_cast<DeclContext>(&D))
      checkImports(*Inner);
  }

  void refuse(SourceLocation Use, const Twine &Why, const Twine &Remedy) {
    bool IsUsers =
        Use.isValid() && !Context.getSourceManager().isInSystemHeader(Use);
    Refuse(IsUsers ? Use : Member, Why, Remedy);
  }

  const CXXRecordDecl &Class;
  const ASTContext &Context;
  const DeclContext &Std;
  SourceLocation Member;
  Refusal &Refuse;
};

} // namespace

void refuseHiddenDeleters(const CXXRecordDecl &Class, const StdType &Pointer,
                          SourceLocation Member, Refusal &Refuse) {
  Search(Class, Pointer, Member, Refuse).run();
}

} // namespace unrecurse
