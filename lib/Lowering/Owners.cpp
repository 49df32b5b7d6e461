// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The loop frees nodes in another order than the recursion did. So a class
/// qualifies only if nothing that a program can see happens while they die.

#include "unrecurse/Lowering/Owners.h"
#include "ImplicitMembers.h"
#include "SharedOwners.h"
#include "SpecialMembers.h"
#include "unrecurse/Analysis/LinkType.h"
#include "unrecurse/Analysis/SkippedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unrecurse {

static constexpr StringRef ByHand =
    "write a destructor that frees the nodes in a loop";

/// The class whose destructor \p Function is, if the compiler writes that.
static const CXXRecordDecl *classDestroyedBy(const FunctionDecl &Function) {
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function);
  return Destructor && Destructor->isDefaulted() ? Destructor->getParent()
                                                 : nullptr;
}

static std::string quoted(const NamedDecl &D) {
  return "'" + D.getNameAsString() + "'";
}

static std::optional<LinkType> linkToOwnKind(const FieldDecl &Field) {
  std::optional<LinkType> Link =
      LinkType::of(Field.getType(), Field.getASTContext());
  if (Link && !Link->Pointer.isFor(*cast<CXXRecordDecl>(Field.getParent())))
    return std::nullopt;
  return Link;
}

static bool hasEffects(QualType Type) {
  return Type.isDestructedType() && !diesUnnoticed(Type);
}

/// One that the user wrote, in \p Scope or a base of it.
static const NamedDecl *findOperatorDelete(const DeclContext &Scope) {
  ASTContext &Context = Scope.getParentASTContext();
  const auto *Class = dyn_cast<CXXRecordDecl>(&Scope);
  for (const NamedDecl *Found :
       Scope.lookup(Context.DeclarationNames.getCXXOperatorName(OO_Delete))) {
    if (Class)
      return Found;
    const auto *Function = dyn_cast<FunctionDecl>(Found);
    const FunctionDecl *Definition =
        Function ? Function->getDefinition() : nullptr;
    if (Definition && Function->isReplaceableGlobalAllocationFunction() &&
        !Context.getSourceManager().isInSystemHeader(Definition->getLocation()))
      return Definition;
  }
  if (Class)
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const NamedDecl *Found =
              findOperatorDelete(*Base.getType()->getAsCXXRecordDecl()))
        return Found;
  return nullptr;
}

namespace {

class OwnerChecker {
public:
  OwnerChecker(const FunctionDecl &Destructor, const CycleAnalysis &Unit,
               const BuildFacts &Build, Refusal &Refuse)
      : Class(writtenForm(*classDestroyedBy(Destructor))),
        Context(Class.getASTContext()), Unit(Unit), Build(Build),
        Refuse(Refuse), IsOpen(llvm::any_of(Class.redecls(), [](const Decl *D) {
          return isInHeader(*D);
        })) {
    Result.Class = &Class;
    if (!Destructor.isImplicit())
      Result.Defaulted = &Destructor;
  }

  Owner run() && {
    findInstances();
    findLinks();
    if (Result.Links.empty())
      return std::move(Result);
    checkText();
    for (const CXXRecordDecl *Instance : Instances) {
      checkDeletion(*Instance);
      checkParts(*Instance);
    }
    if (IsOpen && Class.isDependentContext())
      findOpenMembers();
    checkSkippedCode();
    Result.KeptMembers = membersToKeep(Class, Instances.getArrayRef(), Refuse);
    return std::move(Result);
  }

private:
  /// Each instantiation of an implicit destructor is in a cycle of its own, but
  /// they share the text of their class.
  void findInstances() {
    for (auto [C, Facts] : llvm::zip(Unit.Cycles, Unit.Facts.Cycles))
      for (const CycleMember &Member : C.Members) {
        const CXXRecordDecl *Destroyed = classDestroyedBy(*Member.Definition);
        if (!Destroyed || &writtenForm(*Destroyed) != &Class)
          continue;
        for (const FunctionDecl *Instance : Member.Instances)
          Instances.insert(cast<CXXMethodDecl>(Instance)->getParent());
        if (Facts.HasDeviceCaller || Facts.OnDevice)
          Refuse(Class.getLocation(), "device code destroys it too",
                 "destroy it only in host code");
      }
  }

  void findLinks() {
    for (const FieldDecl *Field : Class.fields())
      if (linkToOwnKind(*Field))
        Result.Links.push_back(Field);
  }

  void checkText() {
    const SourceManager &SM = Context.getSourceManager();
    SourceRange Braces = Class.getBraceRange();
    if (Braces.getBegin().isMacroID() || Braces.getEnd().isMacroID() ||
        Class.getLocation().isMacroID())
      return Refuse(Class.getLocation(), "a macro defines its class",
                    "write the class out");
    for (const Decl *Member : Class.decls())
      if (isa<FieldDecl>(Member) && Member->getLocation().isMacroID())
        Refuse(Member->getLocation(), "a macro declares a member of its class",
               "write the member out");

    auto [File, Begin] = SM.getDecomposedLoc(Braces.getBegin());
    StringRef Text = SM.getBufferData(File);
    for (size_t At = Begin, End = SM.getFileOffset(Braces.getEnd()); At < End;
         At = Text.find('\n', At + 1))
      if (StringRef Line = Text.substr(At).ltrim();
          Line.starts_with("#") &&
          !Line.drop_front().ltrim().starts_with("pragma"))
        Refuse(SM.getComposedLoc(File, Line.begin() - Text.begin()),
               "its class has a preprocessor directive in it, so other "
               "configurations may give it other members",
               "move the directive out of the class");
    for (SourceLocation Error : Build.Errors)
      if (Error.isValid() &&
          SM.isPointWithin(SM.getExpansionLoc(Error), Braces.getBegin(),
                           Braces.getEnd()))
        Refuse(Error, "Clang does not understand this part of its class",
               "pass the compiler's flags after '--'");
  }

  void checkDeletion(const CXXRecordDecl &Instance) {
    if (Instance.isPolymorphic())
      Refuse(Class.getLocation(),
             "its class is polymorphic, so a node may have another destructor",
             ByHand);
    if (Instance.isLiteral())
      Refuse(Class.getLocation(),
             "its class may be destroyed in constant expressions", ByHand);
    const DeclContext *Scopes[] = {&Instance, Context.getTranslationUnitDecl()};
    for (const DeclContext *Scope : Scopes)
      if (const NamedDecl *Delete = findOperatorDelete(*Scope))
        Refuse(Delete->getLocation(),
               "this 'operator delete' would get the nodes in another order",
               ByHand);
  }

  void checkParts(const CXXRecordDecl &Instance) {
    for (const FieldDecl *Field : Instance.fields()) {
      StdType Weak = StdType::of(Field->getType());
      // A member that is a link in one instantiation only is not released.
      if (std::optional<LinkType> Link = linkToOwnKind(*Field);
          Link && llvm::any_of(Result.Links, [&](const FieldDecl *Written) {
            return Written->getIdentifier() == Field->getIdentifier();
          }))
        checkLink(*Field, *Link, Instance);
      else if (Weak.is({"weak_ptr"}) && Weak.isFor(Instance))
        checkShared(*Field, Weak, Instance);
      else if (hasEffects(Field->getType()))
        refuseEffects(Field->getLocation(), Field->getType());
    }
    for (const CXXBaseSpecifier &Base : Instance.bases())
      if (hasEffects(Base.getType()))
        refuseEffects(Base.getBeginLoc(), Base.getType());
  }

  void refuseEffects(SourceLocation Loc, QualType Type) {
    Refuse(Loc,
           "destroying a '" + Type.getAsString(Context.getPrintingPolicy()) +
               "' may have effects, which would come in another order",
           ByHand);
  }

  void checkLink(const FieldDecl &Field, const LinkType &Link,
                 const CXXRecordDecl &Instance) {
    SourceLocation Loc = Field.getLocation();
    if (Link.IsConst)
      Refuse(Loc, "the pointer in " + quoted(Field) + " is const",
             "make the pointer non-const; the node may stay const");
    if (hasCustomDeleter(Link.Pointer))
      Refuse(Loc,
             quoted(Field) + " has a deleter, which would run in another order",
             ByHand);
    if (Link.HasCustomAllocator)
      Refuse(Loc,
             quoted(Field) +
                 " has an allocator, which would run in another order",
             ByHand);
    for (QualType Other : Link.Others)
      if (hasEffects(Other))
        refuseEffects(Loc, Other);
    if (Link.isShared())
      checkShared(Field, Link.Pointer, Instance);
  }

  void checkShared(const FieldDecl &Field, const StdType &Pointer,
                   const CXXRecordDecl &Instance) {
    Result.IsShared = true;
    if (IsOpen)
      Refuse(Field.getLocation(),
             "its class is declared in a header, so other files may give a "
             "shared_ptr to it a deleter",
             "use unique_ptr, keep the class to one source file, or " + ByHand);
    else
      refuseHiddenDeleters(Instance, Pointer, Field.getLocation(), Refuse);
  }

  /// Other files may instantiate the template with anything. What has effects
  /// cannot be told at compile time, but what has no destructor can.
  void findOpenMembers() {
    auto RefuseOpen = [&](SourceLocation Loc, const Twine &Why) {
      Refuse(Loc, "its template is in a header, and " + Why,
             "keep the template to one source file, or " + ByHand);
    };
    for (const CXXBaseSpecifier &Base : Class.bases())
      if (Base.getType()->isDependentType())
        RefuseOpen(Base.getBeginLoc(), "other files may pick this base");
    for (const FieldDecl *Field : Class.fields()) {
      QualType Type = Field->getType();
      if (std::optional<LinkType> Link = linkToOwnKind(*Field)) {
        if (hasCustomDeleter(Link->Pointer) || Link->HasCustomAllocator ||
            llvm::any_of(Link->Others,
                         [](QualType T) { return T->isDependentType(); }))
          RefuseOpen(Field->getLocation(),
                     "other files may pick the keys, allocator or deleter of " +
                         quoted(*Field));
      } else if (Type->isDependentType() && !Type->isPointerOrReferenceType()) {
        if (!Field->getIdentifier() || hasDestructorInAnyInstance(*Field))
          RefuseOpen(Field->getLocation(),
                     "this member's destructor cannot be told from one with "
                     "effects when other files instantiate it");
        Result.OpenMembers.push_back(Field);
      }
    }
  }

  bool hasDestructorInAnyInstance(const FieldDecl &Field) const {
    return llvm::any_of(Instances, [&](const CXXRecordDecl *Instance) {
      const auto *Member =
          Instance->lookup(Field.getDeclName()).find_first<FieldDecl>();
      return !Member || Member->getType().isDestructedType();
    });
  }

  /// What was shown for all uses of the class must hold in other
  /// configurations.
  void checkSkippedCode() {
    bool IsClosedTemplate = !IsOpen && Class.isDependentContext();
    if (!Result.IsShared && !IsClosedTemplate)
      return;
    SmallVector<StringRef> Names;
    if (Result.IsShared)
      Names = {Class.getName(), "shared_ptr", "allocate_shared", "reset"};
    for (const DeclContext *Scope = &Class;
         IsClosedTemplate && Scope->isDependentContext();
         Scope = Scope->getParent())
      if (const auto *Named = dyn_cast<NamedDecl>(Scope);
          Named && Named->getIdentifier())
        Names.push_back(Named->getName());
    SkippedCode Skipped(Context, Build);
    for (StringRef Name : Names)
      for (SourceLocation Use : Skipped.usesOf(Name))
        Refuse(Use,
               "code that was not parsed names '" + Name +
                   "', and may make nodes that have effects",
               "move that out of the conditional, or " + ByHand);
  }

  const CXXRecordDecl &Class;
  const ASTContext &Context;
  const CycleAnalysis &Unit;
  const BuildFacts &Build;
  Refusal &Refuse;
  /// Other files can name the class.
  const bool IsOpen;
  llvm::SetVector<const CXXRecordDecl *> Instances;
  Owner Result;
};

} // namespace

bool goesThroughOwner(const Cycle &C) {
  return llvm::any_of(C.Members, [](const CycleMember &Member) {
    const CXXRecordDecl *Class = classDestroyedBy(*Member.Definition);
    return Class && hasSmartPointers(*Class);
  });
}

std::variant<std::vector<Owner>, ir::Obstacle>
findOwners(const Cycle &C, const CycleAnalysis &Unit, const BuildFacts &Build) {
  // Every shared_ptr seems to call the destructor of every shared object, so
  // one cycle may hold classes that have nothing to do with each other.
  std::vector<Owner> Owners;
  Refusal Refuse, Stranger;
  for (const CycleMember &Member : C.Members) {
    const FunctionDecl &Function = *Member.Definition;
    if (!classDestroyedBy(Function)) {
      Stranger(Function.getLocation(),
               "it goes through '" + Function.getQualifiedNameAsString() +
                   "', which the compiler does not write",
               ByHand);
      continue;
    }
    Owners.push_back(OwnerChecker(Function, Unit, Build, Refuse).run());
    if (Owners.back().Links.empty())
      Stranger(Function.getLocation(),
               quoted(*Owners.back().Class) +
                   " has no smart pointer to a single object of its own kind",
               ByHand);
  }
  if (std::optional<ir::Obstacle> Why =
          Refuse.reason() ? Refuse.reason() : Stranger.reason())
    return *Why;
  return Owners;
}

} // namespace unrecurse
