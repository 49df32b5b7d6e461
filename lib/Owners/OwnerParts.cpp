// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The text of a class is also compiled in other files and with other macros,
/// where the types of its members may not be what the AST shows.
///
/// Follows a member's type as it is written, down to all that dies with it.

#include "Checks.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unrecurse {

static bool isUsers(const Decl &D) {
  return D.getLocation().isValid() && !isInSystemHeader(D);
}

namespace {

/// The user's classes and aliases that make up a type, short of its owner.
class Parts {
public:
  Parts(QualType Whole, const CXXRecordDecl &Owner) : Owner(Owner) {
    add(Whole, /*IsElement=*/false);
  }

  llvm::SetVector<const NamedDecl *> All;
  /// The classes among them that a template of the library holds.
  llvm::SetVector<const CXXRecordDecl *> Elements;

private:
  void add(QualType Type, bool IsElement) {
    const auto *Written = dyn_cast<TemplateSpecializationType>(Type);
    if (const auto *Alias = dyn_cast<TypedefType>(Type))
      addName(Alias->getDecl());
    if (Written) {
      addName(Written->getTemplateName().getAsTemplateDecl());
      addArguments(Written->template_arguments());
    }
    if (QualType Next = Type->getLocallyUnqualifiedSingleStepDesugaredType();
        Next.getTypePtr() != Type.getTypePtr())
      add(Next, IsElement);
    else if (const auto *Array = dyn_cast<ArrayType>(Type))
      add(Array->getElementType(), IsElement);
    else if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
      addClass(*Class, IsElement);
  }

  void addName(const NamedDecl *Name) {
    if (Name && isUsers(*Name) &&
        !declaresSameEntity(Name, Owner.getDescribedClassTemplate()))
      All.insert(Name);
  }

  void addArguments(ArrayRef<TemplateArgument> Arguments) {
    for (QualType Argument : typesAmong(Arguments))
      add(Argument, /*IsElement=*/true);
  }

  void addClass(const CXXRecordDecl &Class, bool IsElement) {
    if (declaresSameEntity(&Class, &Owner))
      return;
    if (!isUsers(Class)) {
      if (const auto *Holder =
              dyn_cast<ClassTemplateSpecializationDecl>(&Class))
        addArguments(Holder->getTemplateArgs().asArray());
      return;
    }
    if (IsElement)
      Elements.insert(&Class);
    if (!All.insert(&Class) || !Class.hasDefinition())
      return;
    for (QualType Part : subobjectsOf(Class))
      add(Part, /*IsElement=*/false);
  }

  const CXXRecordDecl &Owner;
};

} // namespace

/// Whether a branch that was not taken defines the macro \p Name.
static bool hasSkippedDefinition(StringRef Name, const SkippedCode &Skipped,
                                 const SourceManager &SM) {
  return llvm::any_of(Skipped.usesOf(Name), [&](SourceLocation Use) {
    auto [File, Offset] = SM.getDecomposedLoc(Use);
    return SM.getBufferData(File).take_front(Offset).rtrim().ends_with(
        "define");
  });
}

/// Whether a macro at \p Loc has no say in what the destructor of \p D does.
static bool isBesideThePoint(SourceLocation Loc, const Decl &D) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  const auto *Class = dyn_cast<CXXRecordDecl>(&D);
  return Class && llvm::any_of(Class->decls(), [&](const Decl *Member) {
           if (Member->isImplicit() || isa<CXXDestructorDecl>(Member) ||
               !(isa<FieldDecl>(Member) || Member->getAsFunction()))
             return false;
           // What follows a field's name is a size or a value.
           SourceLocation Begin = isa<FieldDecl>(Member)
                                      ? Member->getLocation()
                                      : Member->getBeginLoc();
           return encloses({Begin, Member->getEndLoc()}, Loc, SM);
         });
}

SourceLocation findConditionalIn(const Decl &D, const SkippedCode &Skipped) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  for (RawLexer Raw(SM.getExpansionRange(D.getSourceRange()).getAsRange(), SM,
                    D.getLangOpts());
       Raw.next();) {
    SourceLocation Loc = Raw.location();
    if (Raw.token().is(tok::hash) && !SM.getBufferData(SM.getFileID(Loc))
                                          .substr(Raw.offset() + 1)
                                          .ltrim()
                                          .starts_with("pragma"))
      return Loc;
    if (hasSkippedDefinition(Raw.word(), Skipped, SM) &&
        !isBesideThePoint(Loc, D))
      return Loc;
  }
  return {};
}

static SourceLocation findOtherConfiguration(const NamedDecl &Part,
                                             const SkippedCode &Skipped) {
  if (Part.getIdentifier() && !Skipped.usesOf(Part.getName()).empty())
    return Skipped.usesOf(Part.getName()).front();
  const auto *Class = dyn_cast<CXXRecordDecl>(&Part);
  if (!Class)
    return findConditionalIn(Part, Skipped);
  if (SourceLocation Loc = findConditionalIn(writtenForm(*Class), Skipped);
      Loc.isValid() || !Class->hasDefinition())
    return Loc;
  const FunctionDecl *Destructor = Class->getDestructor();
  if (Destructor && Destructor->isUserProvided() &&
      Destructor->isDefined(Destructor))
    return findConditionalIn(writtenForm(*Destructor), Skipped);
  return {};
}

SourceLocation findOtherConfiguration(QualType Part, const CXXRecordDecl &Owner,
                                      const SkippedCode &Skipped) {
  for (const NamedDecl *Named : Parts(Part, Owner).All)
    if (SourceLocation Loc = findOtherConfiguration(*Named, Skipped);
        Loc.isValid())
      return Loc;
  return {};
}

const CXXRecordDecl *findIncompleteElement(QualType Part,
                                           const CXXRecordDecl &Owner) {
  if (!Part.isDestructedType())
    return nullptr;
  const SourceManager &SM = Owner.getASTContext().getSourceManager();
  SourceLocation End = Owner.getBraceRange().getEnd();
  for (const CXXRecordDecl *Element : Parts(Part, Owner).Elements) {
    const CXXRecordDecl &Written = writtenForm(*Element);
    SourceLocation Defined = SM.getExpansionLoc(Written.getLocation());
    // Other files may include only a header that declares it.
    bool DependsOnIncludes =
        isInHeader(Owner) &&
        Written.getFirstDecl() != Written.getMostRecentDecl() &&
        !SM.isWrittenInSameFile(Defined, End);
    if (DependsOnIncludes || SM.isBeforeInTranslationUnit(End, Defined))
      return Element;
  }
  return nullptr;
}

} // namespace unrecurse
