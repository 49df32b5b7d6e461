// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a cycle's virtual calls can be told apart by their vtable slots,
/// and spells the look-ups.

#include "unrecurse/Analysis/Body/AddedCalls.h"
#include "unrecurse/Analysis/Body/BlankObjects.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Lowering/CycleLayout.h"
#include "unrecurse/Source/Refusal.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

using ir::Primitive;

/// Null if \p Method overrides functions of unrelated bases.
static const CXXMethodDecl *findRoot(const CXXMethodDecl *Method) {
  Method = Method->getCanonicalDecl();
  auto Roots = llvm::map_range(Method->overridden_methods(), findRoot);
  return Roots.empty()            ? Method
         : llvm::all_equal(Roots) ? *Roots.begin()
                                  : nullptr;
}

/// The same, as the text of \p Target can name it.
static const CXXMethodDecl *findWrittenRoot(const CXXMethodDecl *Target) {
  const CXXMethodDecl *Root = findRoot(Target);
  return Root && Target->isTemplateInstantiation() &&
                 haveSameTemplateArguments(Root, Target)
             ? cast<CXXMethodDecl>(patternOf(Root))
             : Root;
}

void CycleLayout::findRoots() {
  for (const CallEdge &Edge : C.Edges) {
    std::optional<unsigned> Index = indexOf(Edge.Callee);
    if (!Index || Edge.Kind != CallKind::Virtual)
      continue;
    const auto *Target = cast<CXXMethodDecl>(Edge.Callee);
    const CXXMethodDecl *Root = Roots[*Index] =
        C.IsByInstance ? findRoot(Target) : findWrittenRoot(Target);
    if (Root && Target->getParent()->getNumVBases() != 0)
      RootsInVirtualBases.insert(Root);
  }
}

QualType CycleLayout::objectOf(const CXXMethodDecl *Declared,
                               unsigned Index) const {
  if (!takesWholeObject(Index))
    return Declared->getThisType();
  return Context.getPointerType(Declared->isConst() ? Context.VoidTy.withConst()
                                                    : Context.VoidTy);
}

/// Whether this file has all that the vtable of \p Class points to.
static bool definesItsVirtuals(const CXXRecordDecl *Class) {
  return llvm::all_of(Class->methods(),
                      [](const CXXMethodDecl *Method) {
                        return !Method->isVirtual() ||
                               Method->isPureVirtual() || Method->isDefined() ||
                               Method->isDefaulted() ||
                               !Method->hasAttr<CUDADeviceAttr>();
                      }) &&
         llvm::all_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return definesItsVirtuals(Base.getType()->getAsCXXRecordDecl());
         });
}

static bool derivesPublicly(const CXXRecordDecl *Class,
                            const CXXRecordDecl *Base) {
  if (declaresSameEntity(Class, Base))
    return true;
  CXXBasePaths Paths;
  return Class->isDerivedFrom(Base, Paths) &&
         !Paths.isAmbiguous(Class->getASTContext().getCanonicalTagType(Base)) &&
         Paths.front().Access == AS_public;
}

static bool sharesVtable(const CXXRecordDecl *Class,
                         const CXXRecordDecl *Base) {
  while (Class && !declaresSameEntity(Class, Base))
    Class = Class->getASTContext().getASTRecordLayout(Class).getPrimaryBase();
  return Class != nullptr;
}

std::string spaceOf(const FunctionDecl *Function) {
  auto IsWritten = [](const Attr *Mark) { return Mark && !Mark->isImplicit(); };
  if (!Function->getLangOpts().CUDA ||
      !IsWritten(Function->getAttr<CUDADeviceAttr>()))
    return "";
  return IsWritten(Function->getAttr<CUDAHostAttr>()) ? "__host__ __device__ "
                                                      : "__device__ ";
}

static llvm::SetVector<const CXXMethodDecl *>
pureFunctionsOf(const CXXRecordDecl *Class) {
  CXXFinalOverriderMap Overriders;
  Class->getFinalOverriders(Overriders);
  llvm::SetVector<const CXXMethodDecl *> Pure;
  for (const auto &[Overridden, BySubobject] : Overriders)
    for (const auto &[Subobject, Final] : BySubobject)
      if (const CXXMethodDecl *Method = Final.front().Method;
          Method->isPureVirtual() && !isa<CXXDestructorDecl>(Method))
        Pure.insert(Method);
  return Pure;
}

/// Whether the runtime can make an object of the class of \p Target by itself.
bool CycleLayout::isOwnPrototype(const CXXMethodDecl *Target) const {
  const CXXRecordDecl *Class = Target->getParent();
  return !Class->isAbstract() &&
         (canCopyZeros(Target) ||
          makesBlank(Class, Making::Move, Target, Build, Configs) ||
          findBlankConstructor(Class, Target, Build, Configs));
}

bool CycleLayout::canCopyZeros(const CXXMethodDecl *Target) const {
  const CXXRecordDecl *Class = Target->getParent();
  return Class->getNumVBases() == 0 &&
         ((copiesOnlyBytes(Class) && mayCopy(Target, Class, Build)) ||
          makesBlank(Class, Making::Copy, Target, Build, Configs));
}

/// Whether an object that has \p Target in its vtable can be made unnoticed,
/// if need be of a subclass.
bool CycleLayout::hasPrototype(const CXXMethodDecl *Target) const {
  const CXXRecordDecl *Class = Target->getParent();
  if (isOwnPrototype(Target))
    return true;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (Class->isEffectivelyFinal() || Target->isTemplateInstantiation() ||
      (Destructor && Destructor->getAccess() == AS_private))
    return false;
  if (!canCopyZeros(Target)) {
    const CXXConstructorDecl *Storing = findStoringConstructor(Class);
    if (!Storing || !mayCall(Target, Storing, Build))
      return false;
  }
  return llvm::none_of(pureFunctionsOf(Class), [&](const CXXMethodDecl *Pure) {
    return spaceOf(Pure) != spaceOf(Target) || isa<CXXConversionDecl>(Pure) ||
           Pure->isVariadic() || Pure->isVolatile() ||
           Pure->getRefQualifier() != RQ_None;
  });
}

/// Only the host has `typeid`, and no object is of an abstract class.
bool CycleLayout::shouldCompareClasses() const {
  if (Facts.OnDevice || !Context.getLangOpts().RTTI)
    return false;
  bool IsNeeded = false;
  for (const CallEdge &Edge : C.Edges) {
    if (Edge.Kind != CallKind::Virtual)
      continue;
    const auto *Target = cast<CXXMethodDecl>(Edge.Callee);
    if (Target->getParent()->isAbstract())
      return false;
    IsNeeded |= !hasPrototype(Target) ||
                (Target->isTemplateInstantiation() && isSharedWithOtherFiles());
  }
  return IsNeeded;
}

std::optional<ir::Obstacle>
CycleLayout::checkVirtualCall(const CallEdge &Edge) const {
  const auto *Target = cast<CXXMethodDecl>(Edge.Callee);
  const CXXRecordDecl *Class = Target->getParent();
  const CXXMethodDecl *Root = findRoot(Target);
  auto Because = [&](const Twine &Why, const Twine &Remedy) {
    return obstacle(Edge.Loc,
                    "this virtual call may go to '" +
                        Target->getQualifiedNameAsString() + "', " + Why,
                    Remedy);
  };
  if (!Root || !derivesPublicly(Class, Root->getParent()))
    return Because("which does not override one function of one public base",
                   "simplify the hierarchy");
  // Each side then names the function as its own class has it.
  const auto *Named =
      cast_or_null<CXXMethodDecl>(invocationOf(Edge.Site).Callee);
  if (Root->getAccess() != AS_public && !isa<CXXDestructorDecl>(Root) &&
      (Target->isTemplateInstantiation() ||
       Named->getParent() != Root->getParent() ||
       !declaresSameEntity(dyn_cast<CXXRecordDecl>(Edge.Caller->getParent()),
                           Root->getParent()) ||
       !sharesVtable(Class, Root->getParent())))
    return Because("which overrides a function that is not public",
                   "make the base's function public");
  if (!Context.hasSameType(Root->getReturnType(), Target->getReturnType())) {
    const CXXRecordDecl *Returned =
        Target->getReturnType()->getPointeeCXXRecordDecl();
    if (Returned->getNumVBases() != 0 ||
        (Target->isTemplateInstantiation() && !C.IsByInstance) ||
        !derivesPublicly(Returned,
                         Root->getReturnType()->getPointeeCXXRecordDecl()))
      return Because("whose covariant result has a virtual or non-public base",
                     "return the base's type");
  }
  if (const CXXMethodDecl *Written = findWrittenRoot(Target);
      !C.IsByInstance &&
      (Written != rootOf(indexOf(Target).value_or(0)) ||
       (Written != Root && (keyOf(Written).empty() ||
                            keyOf(Written) != keyOf(patternOf(Target))))))
    return Because(
        "whose base is a template with other parameters",
        "give both templates the same parameters, by the same names");
  if (!Build.RelocatableDeviceCode && !definesItsVirtuals(Class))
    return Because("whose class has virtual functions that this file lacks",
                   "define them in this file");
  // A subclass would have another vtable.
  bool IsExact =
      isa<CXXDestructorDecl>(Target) || RootsInVirtualBases.contains(Root);
  if (IsExact && Class->isAbstract())
    return Because("whose class is abstract, and has a virtual base beside it",
                   "override the function in each class that is built");
  if (!ComparesClasses &&
      (IsExact ? !isOwnPrototype(Target) : !hasPrototype(Target)))
    return Because(
        "whose vtable cannot be looked up, as no object of its "
        "class can be made without effects",
        "give it a constructor that only stores pointers or numbers");
  // The caller names the base's function, which a template may come before.
  const SourceManager &SM = Context.getSourceManager();
  if (C.IsByInstance && !isa<CXXDestructorDecl>(Root) &&
      SM.isBeforeInTranslationUnit(Edge.Loc, Root->getParent()->getLocation()))
    return Because("whose base is defined after this template",
                   "define the template after the base");
  return std::nullopt;
}

static std::string printClassOf(const CXXMethodDecl *Method) {
  return printType(
      Method->getFunctionObjectParameterType().getLocalUnqualifiedType(),
      Method->getASTContext());
}

const ir::Expr *pointerTo(const CXXMethodDecl *Method, ir::Function &F) {
  const ir::Expr *Pointer =
      F.text("&" + printClassOf(Method) + "::" + Method->getNameAsString());
  if (Method->getParent()->lookup(Method->getDeclName()).isSingleResult())
    return Pointer;
  const ir::Expr *Type = F.primitive(
      Primitive::MemberPointer,
      {F.text(printClassOf(Method)),
       typeId(F, printType(Method->getType(), Method->getASTContext()))});
  return F.text({"static_cast<", ">(", ")"}, {Type, Pointer});
}

const ir::Expr *CycleLayout::memberPointer(unsigned Index,
                                           ir::Function &F) const {
  const CXXMethodDecl *Root = rootOf(Index);
  if (ComparesClasses)
    return F.primitive(Primitive::ByClass);
  return isa<CXXDestructorDecl>(Root) || takesWholeObject(Index)
             ? F.primitive(Primitive::ByVtable, F.text(printClassOf(Root)))
             : pointerTo(Root, F);
}

/// A subclass of \p Base that shares the slot of \p Target, is not abstract,
/// and is harmless to copy.
static const ir::Expr *definePrototype(const CXXMethodDecl *Target,
                                       const std::string &Base, bool CanCopy,
                                       ir::Function &F) {
  const CXXRecordDecl *Class = Target->getParent();
  auto Print = [&](QualType Type) {
    return typeId(F, printType(Type, Class->getASTContext()));
  };
  SmallVector<const ir::Expr *> Members;
  if (!CanCopy) {
    const FunctionDecl *Storing = findStoringConstructor(Class);
    SmallVector<const ir::Expr *> Zeros;
    for (const ParmVarDecl *Parameter : Storing->parameters())
      Zeros.push_back(
          F.text({"", "()"},
                 F.primitive(Primitive::TypeId, Print(Parameter->getType()))));
    Members.push_back(
        F.text({"  " + spaceOf(Storing->isUserProvided() ? Storing : Target) +
                    "ur_Prototype(const ur_Prototype &) : " + Base + "(",
                ") {}\n"},
               F.join(Zeros, ", ")));
  }
  for (const CXXMethodDecl *Pure : pureFunctionsOf(Class)) {
    SmallVector<const ir::Expr *> Types;
    for (const ParmVarDecl *Parameter : Pure->parameters())
      Types.push_back(Print(Parameter->getType()));
    Members.push_back(
        F.text({"  " + spaceOf(Pure), " " + Pure->getNameAsString() + "(",
                std::string(Pure->isConst() ? ") const" : ")") +
                    " noexcept override { __builtin_unreachable(); }\n"},
               {Print(Pure->getReturnType()), F.join(Types, ", ")}));
  }
  return F.text({"struct ur_Prototype final : " + Base + " {\n", "};"},
                F.join(Members));
}

std::optional<ir::Override>
CycleLayout::describePrototype(const CXXMethodDecl *Target,
                               ir::Function &F) const {
  std::string Class = printClassOf(
      C.IsByInstance ? Target : cast<CXXMethodDecl>(patternOf(Target)));
  // With a dependent type, the class need not be complete until it is used.
  if (C.IsByInstance && indexOf(Target) == F.Index)
    Class = printClassOf(cast<CXXMethodDecl>(patternOf(Target)));
  const CXXRecordDecl *Seen = Target->getParent();
  if (!hasPrototype(Target))
    return std::nullopt;
  if (!isOwnPrototype(Target))
    return ir::Override{
        F.text("ur_Prototype"), nullptr,
        definePrototype(Target, Class, canCopyZeros(Target), F)};
  if (canCopyZeros(Target))
    return ir::Override{F.text(Class)};
  if (makesBlank(Seen, Making::Move, Target, Build, Configs))
    return ir::Override{F.text(Class + " &&")};
  SmallVector<const ir::Expr *> Types = {F.text(Class)};
  for (const ParmVarDecl *Parameter :
       patternOf(findBlankConstructor(Seen, Target, Build, Configs))
           ->parameters())
    Types.push_back(spell(Parameter->getType().getUnqualifiedType(), F));
  return ir::Override{F.primitive(Primitive::Zeroed, F.join(Types, ", "))};
}

ir::Override CycleLayout::describeOverride(unsigned Index,
                                           ir::Function &F) const {
  const CycleMember &Member = C.Members[Index];
  const auto *Target = cast<CXXMethodDecl>(Member.Instances.front());
  const ir::Expr *Slot =
      ComparesClasses || rootOf(Index)->getAccess() == AS_public ||
              isa<CXXDestructorDecl>(Target) || takesWholeObject(Index)
          ? memberPointer(Index, F)
          : pointerTo(Target, F);
  ir::Override Own =
      ComparesClasses ? ir::Override{F.text(printClassOf(
                            cast<CXXMethodDecl>(Member.Definition)))}
                      : describePrototype(Target, F).value_or(ir::Override());
  Own.Slot = Slot;
  return Own;
}

bool CycleLayout::mayHaveLeaves(unsigned Index) const {
  const CXXMethodDecl *Root = rootOf(Index);
  return Facts.OnDevice && Root->getAccess() == AS_public &&
         !isa<CXXDestructorDecl>(Root) && !takesWholeObject(Index) &&
         !Root->isTemplated() && Root->getRefQualifier() == RQ_None &&
         !Root->isVolatile() && !Root->getMethodQualifiers().hasRestrict() &&
         !Root->isVariadic();
}

/// Whether the name of \p Class still stands for it at the end of the file.
static bool hasPlainName(const CXXRecordDecl *Class,
                         const PreprocessorLog &Log) {
  const DeclContext *Scope = Class->getDeclContext();
  std::string Name = Class->getQualifiedNameAsString();
  return Class->getIdentifier() && !Class->isInAnonymousNamespace() &&
         !Class->isDeprecated() && Scope->isFileContext() &&
         !isa<ClassTemplateSpecializationDecl>(Class) &&
         Scope->lookup(Class->getDeclName()).isSingleResult() &&
         llvm::none_of(llvm::split(Name, "::"),
                       [&](StringRef Word) { return Log.isEverMacro(Word); });
}

/// Whether the vtable of \p Leaf can be looked up in every configuration.
static bool isSureLeaf(const CXXMethodDecl *Leaf, const CXXMethodDecl *Root,
                       const Configurations &Configs) {
  const CXXRecordDecl *Class = Leaf->getParent();
  const ASTContext &Context = Class->getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  SourceLocation End = SM.getLocForEndOfFile(SM.getMainFileID());
  auto IsFixed = [&](const CXXRecordDecl *Part) {
    return !Configs.isConditional(Part->getLocation(), End) &&
           !Configs.hiddenIn(Part->getSourceRange()).Exists;
  };
  return Class->getNumVBases() == 0 &&
         derivesPublicly(Class, Root->getParent()) &&
         ASTContext::hasSameType(Root->getReturnType(),
                                 Leaf->getReturnType()) &&
         definesItsVirtuals(Class) && !Class->isAbstract() &&
         copiesOnlyBytes(Class) && IsFixed(Class) &&
         Class->forallBases(IsFixed) &&
         !Configs.hasOtherSpecialMembers(Context.getCanonicalTagType(Class),
                                         Leaf);
}

ir::LeafLists CycleLayout::listLeaves(const Configurations &Configs,
                                      const PreprocessorLog &Log) const {
  ir::LeafLists Lists;
  llvm::DenseSet<const CXXMethodDecl *> Callable;
  for (auto [Index, Root] : Roots)
    if (Root && mayHaveLeaves(Index) && hasPlainName(Root->getParent(), Log)) {
      Callable.insert(Root);
      Lists[printClassOf(Root)];
    }
  llvm::DenseSet<SourceLocation> Sites;
  for (const CallEdge &Edge : C.Edges)
    if (Edge.Kind == CallKind::Virtual)
      Sites.insert(Edge.Loc);
  // Each leaf is copied to each call. In many copies, lanes no longer meet.
  constexpr unsigned MaxCopiedCode = 2000;
  uint64_t Copied = 0;
  for (unsigned CodeSize : llvm::make_second_range(C.Leaves))
    Copied += uint64_t(CodeSize) * Sites.size();
  if (Copied > MaxCopiedCode)
    return Lists;
  for (const CXXMethodDecl *Leaf : llvm::make_first_range(C.Leaves))
    if (const CXXMethodDecl *Root = findRoot(Leaf);
        Callable.contains(Root) && hasPlainName(Leaf->getParent(), Log) &&
        isSureLeaf(Leaf, Root, Configs) &&
        mayCopy(Leaf, Leaf->getParent(), Build))
      Lists[printClassOf(Root)].insert(printClassOf(Leaf));
  return Lists;
}

} // namespace unrecurse
