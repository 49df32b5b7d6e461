// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The loop frees nodes in another order than the recursion did. So a class
/// qualifies only if nothing that a program can see happens while they die.

#include "Checks.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unrecurse {

static constexpr StringRef ByHand =
    "write a destructor that frees the nodes in a loop, and mark it with "
    "'// unrecurse: skip'";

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

static bool hasLinks(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.fields(), [](const FieldDecl *Field) {
    return linkToOwnKind(*Field).has_value();
  });
}

static bool isWeakLink(const FieldDecl &Field) {
  StdType Pointer = StdType::of(Field.getType());
  return Pointer.is({"weak_ptr"}) &&
         Pointer.isFor(*cast<CXXRecordDecl>(Field.getParent()));
}

/// Whether template arguments have a say in what dies with \p Field, besides
/// other nodes.
static bool dependsOnArguments(const FieldDecl &Field) {
  QualType Type = Field.getType();
  if (!Type->isDependentType())
    return false;
  if (std::optional<LinkType> Link = linkToOwnKind(Field))
    return hasCustomDeleter(Link->Pointer) || Link->HasCustomAllocator ||
           llvm::any_of(Link->Others,
                        [](QualType T) { return T->isDependentType(); });
  return !Type->isPointerOrReferenceType() && !isWeakLink(Field);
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
        !isInSystemHeader(*Definition))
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
  OwnerChecker(const FunctionDecl &Destructor, const BuildFacts &Build,
               const SkippedCode &Skipped, Refusal &Refuse)
      : Class(writtenForm(*classDestroyedBy(Destructor))),
        Context(Class.getASTContext()), Build(Build), Skipped(Skipped),
        Refuse(Refuse), IsOpen(isDeclaredInHeader(Class)),
        Result{&Class, &Destructor} {}

  Owner run() && {
    llvm::copy_if(
        Class.fields(), std::back_inserter(Result.Links),
        [](auto *Field) { return linkToOwnKind(*Field).has_value(); });
    findInstances();
    checkText();
    for (const CXXRecordDecl *Instance : Instances) {
      checkDeletion(*Instance);
      checkParts(*Instance);
    }
    checkCompleteness();
    checkUnseenParts();
    checkSkippedCode();
    Result.KeptMembers = membersToKeep(Class, Instances.getArrayRef(), Refuse);
    return std::move(Result);
  }

private:
  /// All that are destroyed share the new text, also those that are in no
  /// cycle. Each has made an instantiation of its smart pointer.
  void findInstances() {
    const auto *Pointer = cast<ClassTemplateDecl>(
        linkToOwnKind(*Result.Links.front())->Pointer.Template);
    for (const auto *Link : Pointer->specializations()) {
      const CXXRecordDecl *Node =
          Link->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
      if (Node && Node->hasDefinition() && &writtenForm(*Node) == &Class &&
          Node->getDestructor() && Node->getDestructor()->hasBody())
        Instances.insert(Node);
    }
  }

  void checkText() {
    SourceRange Braces = Class.getBraceRange();
    if (Braces.getBegin().isMacroID() || Braces.getEnd().isMacroID() ||
        Class.getLocation().isMacroID())
      return Refuse(Class.getLocation(), "a macro defines its class",
                    "write the class out");
    for (const Decl *Member : Class.decls())
      if (isa<FieldDecl>(Member) && Member->getLocation().isMacroID())
        Refuse(Member->getLocation(), "a macro declares a member of its class",
               "write the member out");

    if (SourceLocation Loc = findConditionalIn(Class, Skipped); Loc.isValid())
      Refuse(Loc,
             "its class has a preprocessor directive or a conditional macro in "
             "it, so other configurations may give it other members",
             "move that out of the class");
    if (auto Error = Build.findErrorIn(Braces, Context.getSourceManager()))
      Refuse(*Error, "Clang does not understand this part of its class",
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
      // A member that is a link in one instantiation only is not released.
      if (std::optional<LinkType> Link = linkToOwnKind(*Field);
          Link && llvm::any_of(Result.Links, [&](const FieldDecl *Written) {
            return Written->getIdentifier() == Field->getIdentifier();
          }))
        checkLink(*Field, *Link, Instance);
      else if (isWeakLink(*Field))
        checkShared(*Field, StdType::of(Field->getType()), Instance);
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

  /// An implicit destructor is compiled where it is used, but one with a body
  /// is compiled with its class, unless that is a template.
  void checkCompleteness() {
    if (Class.isDependentContext() || Result.Destructor->isOutOfLine())
      return;
    auto Check = [&](SourceLocation Loc, QualType Part) {
      if (const CXXRecordDecl *Element = findIncompleteElement(Part, Class))
        Refuse(Loc,
               "a destructor in the class needs the definition of " +
                   quoted(*Element) + ", which a file may not have seen there",
               "define " + quoted(*Element) +
                   " above the class, or declare '~" + Class.getName() +
                   "();' and default it below both");
    };
    for (const CXXBaseSpecifier &Base : Class.bases())
      Check(Base.getBeginLoc(), Base.getType());
    for (const FieldDecl *Field : Class.fields())
      Check(Field->getLocation(), Field->getType());
  }

  /// Code that was not seen may give a part another type. What has effects
  /// cannot be told at compile time, but what has no destructor can.
  void checkUnseenParts() {
    for (const CXXBaseSpecifier &Base : Class.bases())
      refuseIfUnseen(Base.getType(), Base.getType()->isDependentType(),
                     Base.getBeginLoc(), "this base");
    for (const FieldDecl *Field : Class.fields()) {
      QualType Type = Field->getType();
      bool IsPicked = dependsOnArguments(*Field);
      if (llvm::is_contained(Result.Links, Field))
        refuseIfUnseen(Type, IsPicked, Field->getLocation(),
                       "the keys, allocator or deleter of " + quoted(*Field));
      else if (!Field->getIdentifier() || hasDestructorInAnyInstance(*Field))
        refuseIfUnseen(Type, IsPicked, Field->getLocation(),
                       "a type with effects for " + quoted(*Field));
      else if ((IsPicked && hasUnseenInstances()) ||
               findOtherConfiguration(Type, Class, Skipped).isValid())
        Result.OpenMembers.push_back(Field);
    }
  }

  /// \p IsPicked says that template arguments decide \p What.
  void refuseIfUnseen(QualType Part, bool IsPicked, SourceLocation Loc,
                      const Twine &What) {
    if (IsPicked && IsOpen)
      return Refuse(
          Loc, "its template is in a header, and other files may pick " + What,
          "keep the template to one source file, or " + ByHand);
    SourceLocation Other = findOtherConfiguration(Part, Class, Skipped);
    if (Other.isInvalid() && IsPicked && hasUnseenInstances())
      Other = unparsedCode().front();
    if (Other.isValid())
      Refuse(Other, "another configuration of this code may pick " + What,
             "do without the conditional, or " + ByHand);
  }

  bool hasUnseenInstances() const { return IsOpen || !unparsedCode().empty(); }

  /// Where the real compiler may see more than Clang did.
  SmallVector<SourceLocation> unparsedCode() const {
    SmallVector<SourceLocation> Places;
    for (SourceRange Branch : Build.SkippedBranches)
      Places.push_back(Branch.getBegin());
    const SourceManager &SM = Context.getSourceManager();
    for (SourceLocation Error : Build.Errors)
      if (Error.isValid() && !SM.isInSystemHeader(Error))
        Places.push_back(SM.getExpansionLoc(Error));
    return Places;
  }

  bool hasDestructorInAnyInstance(const FieldDecl &Field) const {
    return llvm::any_of(Instances, [&](const CXXRecordDecl *Instance) {
      const auto *Member =
          Instance->lookup(Field.getDeclName()).find_first<FieldDecl>();
      return !Member || Member->getType().isDestructedType();
    });
  }

  /// What was shown of how nodes are freed must hold in other configurations.
  void checkSkippedCode() {
    const SourceManager &SM = Context.getSourceManager();
    SmallVector<SourceLocation> Doubts(Skipped.usesOf("default_delete"));
    for (SourceLocation Use : Skipped.usesOf("operator"))
      if (std::optional<Token> Next =
              Lexer::findNextToken(Use, SM, Context.getLangOpts());
          Next && wordOf(*Next) == "delete")
        Doubts.push_back(Use);
    if (Result.IsShared) {
      for (StringRef Name : {"shared_ptr", "allocate_shared", "reset"})
        llvm::append_range(Doubts, Skipped.usesOf(Name));
      // With `auto` or an alias, code needs none of these names.
      for (SourceLocation Loc : unparsedCode())
        if (SM.isBeforeInTranslationUnit(Class.getFirstDecl()->getLocation(),
                                         Loc))
          Doubts.push_back(Loc);
      llvm::append_range(Doubts, Skipped.usesOf(Class.getName()));
    }
    if (!Doubts.empty())
      Refuse(Doubts.front(),
             "this code was not parsed, and may free nodes in a way that shows "
             "their order",
             "move it out of the conditional, or " + ByHand);
  }

  const CXXRecordDecl &Class;
  const ASTContext &Context;
  const BuildFacts &Build;
  const SkippedCode &Skipped;
  Refusal &Refuse;
  /// Other files can name the class.
  const bool IsOpen;
  llvm::SetVector<const CXXRecordDecl *> Instances;
  Owner Result;
};

} // namespace

/// In any of its instantiations, each of which may be a cycle of its own.
static bool isDestroyedOnDevice(const CXXRecordDecl &Class,
                                const CycleAnalysis &Unit) {
  for (auto [C, Facts] : llvm::zip(Unit.Cycles, Unit.Facts.Cycles))
    for (const CycleMember &Member : C.Members)
      if (const CXXRecordDecl *Destroyed = classDestroyedBy(*Member.Definition);
          Destroyed && &writtenForm(*Destroyed) == &Class &&
          (Facts.HasDeviceCaller || Facts.OnDevice))
        return true;
  return false;
}

static bool callsReleaseLinks(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee &&
         Callee->getQualifiedNameAsString() == "unrecurse::releaseLinks";
}

static bool isRewrittenDestructor(const CycleMember &Member) {
  return isa<CXXDestructorDecl>(Member.Definition) &&
         anyNode(Member.Instances.front()->getBody(), callsReleaseLinks);
}

bool goesThroughOwner(const Cycle &C) {
  return llvm::any_of(C.Members, [](const CycleMember &Member) {
    const CXXRecordDecl *Class = classDestroyedBy(*Member.Definition);
    return Class ? hasSmartPointers(*Class) : isRewrittenDestructor(Member);
  });
}

std::variant<std::vector<Owner>, Obstacle>
findOwners(const Cycle &C, const CycleAnalysis &Unit, const BuildFacts &Build) {
  SkippedCode Skipped(C.Members.front().Definition->getASTContext(), Build);
  std::vector<Owner> Owners;
  // What is wrong with an owner tells more than what else is in its cycle.
  Refusal Refuse, Stranger;
  for (const CycleMember &Member : C.Members) {
    const FunctionDecl &Function = *Member.Definition;
    const CXXRecordDecl *Class = classDestroyedBy(Function);
    if (Class && hasLinks(writtenForm(*Class))) {
      if (isDestroyedOnDevice(writtenForm(*Class), Unit))
        Refuse(Class->getLocation(), "device code destroys it too",
               "destroy it only in host code");
      Owners.push_back(OwnerChecker(Function, Build, Skipped, Refuse).run());
    } else if (!isInRuntime(Function) && !isRewrittenDestructor(Member) &&
               !isBystander(Member, C)) {
      Stranger(Function.getLocation(),
               Class
                   ? quoted(*Class) + " has no smart pointer to a single "
                                      "object of its own kind"
                   : "it goes through '" + Function.getQualifiedNameAsString() +
                         "', which the compiler does not write",
               ByHand);
    }
  }
  if (std::optional<Obstacle> Why =
          Refuse.reason() ? Refuse.reason() : Stranger.reason())
    return *Why;
  return Owners;
}

} // namespace unrecurse
