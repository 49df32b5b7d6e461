// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a cycle's virtual calls can be told apart by their vtable slots,
/// and spells the look-ups.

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
  while (Method->size_overridden_methods() == 1)
    Method = *Method->begin_overridden_methods();
  return Method->size_overridden_methods() == 0 ? Method : nullptr;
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
  for (const CallEdge &Edge : C.Edges)
    if (std::optional<unsigned> Index = indexOf(Edge.Callee);
        Index && Edge.Kind == CallKind::Virtual)
      Roots[*Index] = findWrittenRoot(cast<CXXMethodDecl>(Edge.Callee));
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
  auto Leads = [&](const CXXBaseSpecifier &Direct) {
    const CXXRecordDecl *Next = Direct.getType()->getAsCXXRecordDecl();
    return declaresSameEntity(Next, Base) || Next->isDerivedFrom(Base);
  };
  const auto *Path = llvm::find_if(Class->bases(), Leads);
  return llvm::count_if(Class->bases(), Leads) == 1 &&
         Path->getAccessSpecifier() == AS_public &&
         derivesPublicly(Path->getType()->getAsCXXRecordDecl(), Base);
}

static bool sharesVtable(const CXXRecordDecl *Class,
                         const CXXRecordDecl *Base) {
  while (Class && !declaresSameEntity(Class, Base))
    Class = Class->getASTContext().getASTRecordLayout(Class).getPrimaryBase();
  return Class != nullptr;
}

static std::string spaceOf(const FunctionDecl *Function) {
  auto IsWritten = [](const Attr *Mark) { return Mark && !Mark->isImplicit(); };
  if (!IsWritten(Function->getAttr<CUDADeviceAttr>()))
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

/// Whether the runtime can make an object of \p Class by itself.
static bool isOwnPrototype(const CXXRecordDecl *Class) {
  return !Class->isAbstract() && copiesOnlyBytes(Class);
}

/// Whether an object that has \p Target in its vtable can be made unnoticed,
/// if need be of a subclass.
static bool hasPrototype(const CXXMethodDecl *Target) {
  const CXXRecordDecl *Class = Target->getParent();
  if (isOwnPrototype(Class))
    return true;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (Class->isEffectivelyFinal() || Target->isTemplateInstantiation() ||
      (Destructor && Destructor->getAccess() == AS_private))
    return false;
  if (!copiesOnlyBytes(Class)) {
    const CXXConstructorDecl *Storing = findStoringConstructor(Class);
    if (!Storing || (Storing->isUserProvided() && spaceOf(Storing).empty() &&
                     !spaceOf(Target).empty()))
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
  if (!Root || Class->getNumVBases() != 0 ||
      !derivesPublicly(Class, Root->getParent()))
    return Because("which does not override one function of one public, "
                   "non-virtual base",
                   "simplify the hierarchy");
  // Each side then names the function as its own class has it.
  const auto *Named =
      cast<CXXMethodDecl>(cast<CallExpr>(Edge.Site)->getDirectCallee());
  if (Root->getAccess() != AS_public &&
      (Target->isTemplateInstantiation() ||
       Named->getParent() != Root->getParent() ||
       !declaresSameEntity(dyn_cast<CXXRecordDecl>(Edge.Caller->getParent()),
                           Root->getParent()) ||
       !sharesVtable(Class, Root->getParent())))
    return Because("which overrides a function that is not public",
                   "make the base's function public");
  if (!Context.hasSameType(Root->getReturnType(), Target->getReturnType()))
    return Because("whose return type is covariant", "return the base's type");
  if (const CXXMethodDecl *Written = findWrittenRoot(Target);
      Written != rootOf(indexOf(Target).value_or(0)) ||
      (Written != Root &&
       (keyOf(Written).empty() || keyOf(Written) != keyOf(patternOf(Target)))))
    return Because(
        "whose base is a template with other parameters",
        "give both templates the same parameters, by the same names");
  if (!Build.RelocatableDeviceCode && !definesItsVirtuals(Class))
    return Because("whose class has virtual functions that this file lacks",
                   "define them in this file");
  if (!ComparesClasses && !hasPrototype(Target))
    return Because("whose vtable cannot be looked up, as no object of its "
                   "class can be made without effects",
                   "leave its copy constructor implicit, and define its pure "
                   "virtual functions");
  return std::nullopt;
}

static std::string printClassOf(const CXXMethodDecl *Method) {
  return printType(
      Method->getFunctionObjectParameterType().getLocalUnqualifiedType(),
      Method->getASTContext());
}

static const ir::Expr *pointerTo(const CXXMethodDecl *Method, ir::Function &F) {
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
  return ComparesClasses ? F.primitive(Primitive::ByClass)
                         : pointerTo(rootOf(Index), F);
}

/// A subclass of \p Base that shares the slot of \p Target, is not abstract,
/// and is harmless to copy.
static const ir::Expr *definePrototype(const CXXMethodDecl *Target,
                                       const std::string &Base,
                                       ir::Function &F) {
  const CXXRecordDecl *Class = Target->getParent();
  auto Print = [&](QualType Type) {
    return typeId(F, printType(Type, Class->getASTContext()));
  };
  SmallVector<const ir::Expr *> Members;
  if (!copiesOnlyBytes(Class)) {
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

ir::Override CycleLayout::describeOverride(unsigned Index,
                                           ir::Function &F) const {
  const CycleMember &Member = C.Members[Index];
  const auto *Target = cast<CXXMethodDecl>(Member.Instances.front());
  const ir::Expr *Slot =
      ComparesClasses || rootOf(Index)->getAccess() == AS_public
          ? memberPointer(Index, F)
          : pointerTo(Target, F);
  std::string Class = printClassOf(cast<CXXMethodDecl>(Member.Definition));
  if (ComparesClasses || isOwnPrototype(Target->getParent()))
    return {F.text(Class), Slot};
  return {F.text("ur_Prototype"), Slot, definePrototype(Target, Class, F)};
}

bool CycleLayout::mayHaveLeaves(unsigned Index) const {
  const CXXMethodDecl *Root = rootOf(Index);
  return Facts.OnDevice && Root->getAccess() == AS_public &&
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
         definesItsVirtuals(Class) && isOwnPrototype(Class) && IsFixed(Class) &&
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
        isSureLeaf(Leaf, Root, Configs))
      Lists[printClassOf(Root)].insert(printClassOf(Leaf));
  return Lists;
}

} // namespace unrecurse
