// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads constructors and destructors. Whatever is not plainly harmless counts
/// as an effect.

#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Analysis/Graph/LinkType.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace unrecurse {

static bool hasEmptyBody(const FunctionDecl *Function) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Function->getBody());
  return Body && Body->body_empty();
}

static bool hasOwnDestructor(const CXXRecordDecl *Class) {
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return Destructor && Destructor->isUserProvided() &&
         !hasEmptyBody(Destructor);
}

static bool onlyStores(const CXXConstructorDecl *Constructor);

/// Whether \p S is made of constants and parameters, with no operation on them.
static bool isStoredValue(const Stmt *S) {
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    return isStoredValue(Default->getExpr());
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return isa<ParmVarDecl, EnumConstantDecl>(Name->getDecl());
  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  const auto *List = dyn_cast<InitListExpr>(S);
  if (List && List->hasArrayFiller() && !isStoredValue(List->getArrayFiller()))
    return false;
  return (Construct ? onlyStores(Construct->getConstructor())
                    : isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
                          CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitCastExpr,
                          ImplicitValueInitExpr, InitListExpr>(S)) &&
         llvm::all_of(S->children(), isStoredValue);
}

static bool onlyStores(const CXXConstructorDecl *Constructor) {
  if (Constructor->isTrivial())
    return true;
  const auto *Definition =
      cast_or_null<CXXConstructorDecl>(Constructor->getDefinition());
  return Definition && hasEmptyBody(Definition) &&
         llvm::all_of(Definition->inits(), [](const CXXCtorInitializer *Init) {
           return isStoredValue(Init->getInit());
         });
}

const CXXConstructorDecl *findStoringConstructor(const CXXRecordDecl *Class) {
  for (const CXXConstructorDecl *Constructor : Class->ctors())
    if (Constructor->getAccess() != AS_private && !Constructor->isDeleted() &&
        llvm::all_of(Constructor->parameters(),
                     [](auto *P) { return P->getType()->isScalarType(); }) &&
        onlyStores(Constructor))
      return Constructor;
  return nullptr;
}

/// As in ".e[2]", if \p E is a part of \p Object; null stands for `*this`.
static std::optional<std::string> pathOf(const Expr *E,
                                         const ParmVarDecl *Object) {
  E = asWritten(E)->IgnoreParenImpCasts();
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && Call->isCallToStdMove())
    return pathOf(Call->getArg(0), Object);
  if (const auto *Cast = dyn_cast<CXXStaticCastExpr>(E);
      Cast && Cast->isXValue() && Cast->getCastKind() == CK_NoOp)
    return pathOf(Cast->getSubExpr(), Object);
  std::optional<std::string> Whole;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl() == Object ? std::optional("") : std::nullopt;
  if (isa<CXXThisExpr>(E) && !Object)
    return "";
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && (Whole = pathOf(Member->getBase(), Object)))
    return *Whole + "." + Member->getMemberDecl()->getNameAsString();
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
  const auto *Index =
      Element ? dyn_cast<IntegerLiteral>(Element->getIdx()->IgnoreImpCasts())
              : nullptr;
  if (Index && Element->getBase()->IgnoreImpCasts()->getType()->isArrayType() &&
      (Whole = pathOf(Element->getBase(), Object)))
    return *Whole + "[" + llvm::utostr(Index->getValue().getZExtValue()) + "]";
  return std::nullopt;
}

static bool hasNoFields(const CXXRecordDecl *Class) {
  return Class->field_empty() &&
         Class->forallBases(std::mem_fn(&CXXRecordDecl::field_empty));
}

/// Whether \p S is at most a compile-time check, or a call of such a function
/// of a library. The user's may have other code in another configuration.
static bool doesNothing(const Stmt *S) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return llvm::all_of(Declaration->decls(), llvm::IsaPred<StaticAssertDecl>);
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || Call->getNumArgs() != 0 || isa<CXXMemberCallExpr>(Call))
    return isa<NullStmt>(S);
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreImpCasts());
  if (Member && !Member->isImplicitAccess())
    return false;
  const FunctionDecl *Callee = Call->getDirectCallee();
  const Stmt *Body = Callee ? Callee->getBody() : nullptr;
  return Body && isInSystemHeader(*Callee) &&
         llvm::all_of(Body->children(), [](const Stmt *Inner) {
           return !isa<CallExpr>(Inner) && doesNothing(Inner);
         });
}

namespace {

/// Checks a constructor that the user wrote against the one that the compiler
/// would have.
class MemberwiseCopy {
public:
  explicit MemberwiseCopy(const CXXConstructorDecl *Definition)
      : Definition(Definition), Source(Definition->getParamDecl(0)) {}

  bool holds() {
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Definition->getBody());
    return Body && !Definition->isInvalidDecl() &&
           !Definition->getParent()->isUnion() &&
           llvm::all_of(Definition->inits(),
                        [&](auto *Init) { return initializes(Init); }) &&
           llvm::all_of(
               Body->body(),
               [&](auto *S) { return assigns(S) || doesNothing(S); }) &&
           llvm::all_of(Definition->getParent()->fields(), [&](auto *Field) {
             return covers("." + Field->getNameAsString(), Field->getType());
           });
  }

private:
  bool initializes(const CXXCtorInitializer *Init) {
    const Expr *Value = Init->getInit();
    if (!Init->isWritten())
      return isStoredValue(Value) &&
             (!Init->isBaseInitializer() ||
              hasNoFields(Init->getBaseClass()->getAsCXXRecordDecl()));
    if (Init->isBaseInitializer())
      return copies("", Value);
    return Init->isMemberInitializer() &&
           copies("." + Init->getMember()->getNameAsString(), Value);
  }

  bool assigns(const Stmt *S) {
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    if (!Assignment || Assignment->getOpcode() != BO_Assign)
      return false;
    std::optional<std::string> Path = pathOf(Assignment->getLHS(), nullptr);
    return Path && copies(*Path, Assignment->getRHS());
  }

  bool copies(const std::string &Path, const Expr *Value) {
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Value))
      return Construct->getConstructor()->isCopyOrMoveConstructor() &&
             Construct->getArg(0)->isXValue() ==
                 Definition->isMoveConstructor() &&
             copies(Path, Construct->getArg(0));
    if (const auto *List = dyn_cast<InitListExpr>(Value)) {
      if (!List->getType()->isArrayType())
        return List->isTransparent() && copies(Path, List->getInit(0));
      return llvm::all_of(llvm::seq(List->getNumInits()), [&](unsigned Index) {
        return copies(element(Path, Index), List->getInit(Index));
      });
    }
    Copied.insert(Path);
    return pathOf(Value, Source) == Path;
  }

  bool covers(const std::string &Path, QualType Type) const {
    const ConstantArrayType *Array =
        Definition->getASTContext().getAsConstantArrayType(Type);
    return Copied.contains(Path) ||
           (Array &&
            llvm::all_of(llvm::seq(Array->getZExtSize()), [&](uint64_t Index) {
              return covers(element(Path, Index), Array->getElementType());
            }));
  }

  static std::string element(const std::string &Path, uint64_t Index) {
    return Path + "[" + llvm::utostr(Index) + "]";
  }

  const CXXConstructorDecl *Definition;
  const ParmVarDecl *Source;
  llvm::StringSet<> Copied;
};

enum class Operation { Move, Copy, Destroy };

} // namespace

/// Whether \p Member is a template that may outbid the copy constructor.
static bool mayTakeCopies(const Decl *Member) {
  const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
  const FunctionDecl *Pattern = Template ? Member->getAsFunction() : nullptr;
  if (!isa_and_nonnull<CXXConstructorDecl>(Pattern) || Pattern->param_empty() ||
      Pattern->getMinRequiredArguments() > 1 || isInSystemHeader(*Pattern))
    return false;
  QualType First =
      Pattern->getParamDecl(0)->getType().getNonPackExpansionType();
  return First->isReferenceType() && First->isDependentType() &&
         (First->isRValueReferenceType() ||
          !First->getPointeeType().isConstQualified());
}

/// Whether \p Class can be copied, and its own code for that adds nothing.
static bool copiesMemberwise(const CXXRecordDecl *Class) {
  bool CanCopy = Class->hasSimpleCopyConstructor();
  for (const CXXConstructorDecl *Constructor : Class->ctors()) {
    if (!Constructor->isCopyConstructor())
      continue;
    const auto *Definition =
        cast_or_null<CXXConstructorDecl>(Constructor->getDefinition());
    if (Constructor->isDeleted() || Constructor->isExplicit() ||
        Constructor->getAccess() != AS_public ||
        (Constructor->isUserProvided() &&
         !(Definition && MemberwiseCopy(Definition).holds())))
      return false;
    CanCopy = true;
  }
  return CanCopy && Class->hasCopyConstructorWithConstParam() &&
         llvm::none_of(Class->decls(), mayTakeCopies);
}

bool isPlainValue(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class || !Class->hasDefinition())
    return !Class;
  return Class->isTriviallyCopyable() && copiesMemberwise(Class) &&
         llvm::none_of(Class->ctors(), [](const CXXConstructorDecl *C) {
           return C->isMoveConstructor() && C->isDeletedAsWritten();
         });
}

bool hasExplicitConstructor(const CXXRecordDecl *Record) {
  return Record && llvm::any_of(Record->decls(), [](const Decl *Member) {
           const auto *Constructor =
               dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
           return Constructor && Constructor->isExplicit();
         });
}

bool needsBraces(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Type.isDestructedType() &&
         !Class->hasNonTrivialDefaultConstructor() &&
         !Class->hasNonTrivialCopyConstructor() &&
         !Class->hasNonTrivialMoveConstructor();
}

bool copiesOnlyBytes(const CXXRecordDecl *Class) {
  return !Class || (copiesMemberwise(Class) &&
                    llvm::all_of(subobjectsOf(*Class), [](QualType Part) {
                      return copiesOnlyBytes(classOf(Part));
                    }));
}

static bool isContainer(const CXXRecordDecl *Class) {
  return llvm::is_contained({"vector", "basic_string", "list", "forward_list",
                             "deque", "set", "map", "multiset", "multimap",
                             "unordered_set", "unordered_map", "valarray"},
                            Class->getName());
}

/// It runs the user's code, though its own destructor may be trivial.
static bool
hasCustomAllocator(const ClassTemplateSpecializationDecl *Container) {
  const TemplateArgument &Last = Container->getTemplateArgs().asArray().back();
  return Container->getName() != "valarray" &&
         (Last.getKind() != TemplateArgument::Type ||
          !StdType::of(Last.getAsType()).is({"allocator"}));
}

/// \p Open are the classes being asked about, as a node may hold nodes.
static bool isUnnoticed(QualType Type, Operation Kind,
                        SmallVector<const CXXRecordDecl *> Open) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class || llvm::is_contained(Open, Class))
    return true;
  if (!Class->hasDefinition())
    return false;
  Open.push_back(Class);
  if (Kind == Operation::Move && Type.isConstQualified())
    Kind = Operation::Copy;

  // The toolkit copies these as one word.
  if (isInSystemHeader(*Class) && Class->getIdentifier() &&
      llvm::is_contained({"__half2", "__nv_bfloat162"}, Class->getName()))
    return true;
  // The library's classes hand over what they own, which does not lie in them.
  if (const auto *Owner = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Owner && isInSystemHeader(*Class)) {
    if (llvm::is_contained({"unique_ptr", "shared_ptr"}, Class->getName()))
      return Kind == Operation::Move;
    if (Class->getName() == "allocator")
      return true;
    auto AreUnnoticed = [&] {
      return llvm::all_of(
          typesAmong(Owner->getTemplateArgs().asArray()),
          [&](QualType Held) { return isUnnoticed(Held, Kind, Open); });
    };
    if (isContainer(Class))
      return Kind == Operation::Move ||
             (!hasCustomAllocator(Owner) && AreUnnoticed());
    // These hold their values, and add nothing to what those do.
    if (StdType::of(Type).is({"optional", "tuple", "variant"}))
      return AreUnnoticed();
  }

  if (hasOwnDestructor(Class))
    return false;
  auto Move = llvm::find_if(Class->ctors(), [](const CXXConstructorDecl *C) {
    return C->isMoveConstructor() && !C->isImplicit();
  });
  if (Kind == Operation::Move && Move != Class->ctor_end()) {
    const auto *Definition =
        cast_or_null<CXXConstructorDecl>(Move->getDefinition());
    bool IsAccessible = Move->getAccess() == AS_public ||
                        (Move->getAccess() == AS_protected && Open.size() > 1);
    if (Move->isDeleted() ||
        (Move->isUserProvided() &&
         (Move->isExplicit() || !IsAccessible || !Definition ||
          !MemberwiseCopy(Definition).holds())))
      return false;
    // A base that it does not name is built anew.
    if (Move->isUserProvided())
      return llvm::all_of(Definition->inits(), [&](const auto *Init) {
        return isUnnoticed(Init->isBaseInitializer()
                               ? QualType(Init->getBaseClass(), 0)
                               : Init->getAnyMember()->getType(),
                           Init->isWritten() ? Kind : Operation::Destroy, Open);
      });
  } else if (Kind == Operation::Move && !Class->hasSimpleMoveConstructor()) {
    Kind = Operation::Copy;
  }
  return (Kind != Operation::Copy || copiesMemberwise(Class)) &&
         llvm::all_of(subobjectsOf(*Class), [&](QualType Part) {
           return isUnnoticed(Part, Kind, Open);
         });
}

bool movesUnnoticed(QualType Type) {
  return isUnnoticed(Type.getUnqualifiedType(), Operation::Move, {});
}

const CXXConstructorDecl *findMover(const CXXRecordDecl *Class, bool IsConst) {
  const CXXConstructorDecl *Copy = nullptr;
  for (const CXXConstructorDecl *Constructor : Class->ctors()) {
    if (Constructor->isImplicit())
      continue;
    if (Constructor->isMoveConstructor() && !IsConst)
      return Constructor;
    if (Constructor->isCopyConstructor())
      Copy = Constructor;
  }
  return Copy;
}

bool survivesMove(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class)
    return !Type->getBaseElementTypeUnsafe()->isPointerOrReferenceType();
  if (!Class->hasDefinition())
    return false;
  if (isInSystemHeader(*Class) && Type.isDestructedType() &&
      movesUnnoticed(Type))
    return true;
  if (const CXXConstructorDecl *Mover =
          findMover(Class, Type.isConstQualified())) {
    if (Mover->isExplicit() || Mover->isDeleted() ||
        (Mover->isCopyConstructor() &&
         !Class->hasCopyConstructorWithConstParam()))
      return false;
    if (Mover->isUserProvided() &&
        (Mover->isMoveConstructor() || !copiesMemberwise(Class)))
      return true;
  }
  return !hasOwnDestructor(Class) &&
         llvm::all_of(subobjectsOf(*Class), [&](QualType Part) {
           return survivesMove(Part.withCVRQualifiers(Type.getCVRQualifiers()));
         });
}

bool isLibraryValue(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  return !Type.isDestructedType() && survivesMove(Type) &&
         (!Class || (isInSystemHeader(*Class) &&
                     llvm::all_of(subobjectsOf(*Class), isLibraryValue)));
}

bool hasLibraryOwner(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  return Class && Class->hasDefinition() && Type.isDestructedType() &&
         (isInSystemHeader(*Class) ||
          llvm::any_of(subobjectsOf(*Class), hasLibraryOwner));
}

bool diesUnnoticed(QualType Type) {
  return isUnnoticed(Type, Operation::Destroy, {});
}

} // namespace unrecurse
