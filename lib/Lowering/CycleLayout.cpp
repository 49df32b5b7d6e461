// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a cycle's calls can all stay in one loop, and spells what its
/// functions must know of each other.

#include "unrecurse/Lowering/CycleLayout.h"
#include "Refusal.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

std::string printType(QualType Type, const ASTContext &Context) {
  QualType Named = Type;
  while (isa<PointerType, ReferenceType>(Named.getTypePtr()))
    Named = Named->getPointeeType();
  const auto *Alias = Named->getAs<TypedefType>();
  if (!Type->isDependentType() &&
      (isa<DecltypeType, DeducedType>(Named.getTypePtr()) ||
       (Alias && llvm::is_contained({AS_private, AS_protected},
                                    Alias->getDecl()->getAccess()))))
    Type = Type.getCanonicalType();

  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text =
      Type->isDependentType()
          ? Type.getAsString(Policy)
          : TypeName::getFullyQualifiedName(Type, Context, Policy,
                                            /*WithGlobalNsPrefix=*/true);
  // Such a type is spelled around a name, not before it.
  if (StringRef(Text).ends_with(")") || StringRef(Text).ends_with("]"))
    return "unrecurse::Same<" + Text + ">";
  return Text;
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    return Pattern;
  return Function->getDefinition() ? Function->getDefinition() : Function;
}

/// Null if \p Method overrides functions of unrelated bases.
static const CXXMethodDecl *findRoot(const CXXMethodDecl *Method) {
  Method = Method->getCanonicalDecl();
  while (Method->size_overridden_methods() == 1)
    Method = *Method->begin_overridden_methods();
  return Method->size_overridden_methods() == 0 ? Method : nullptr;
}

CycleLayout::CycleLayout(const Cycle &C, const CycleFacts &Facts,
                         const BuildFacts &Build)
    : C(C), Facts(Facts), Build(Build),
      Context(C.Members.front().Definition->getASTContext()) {
  const SourceManager &SM = Context.getSourceManager();
  auto Start = [&](const CycleMember &Member) {
    return SM.getDecomposedExpansionLoc(Member.Definition->getBeginLoc());
  };
  for (auto [Index, Member] : llvm::enumerate(C.Members)) {
    Indices[Member.Definition] = Index;
    auto [File, Begin] = Start(Member);
    StringRef Text = SM.getBufferData(File).slice(
        Begin,
        SM.getFileOffset(SM.getExpansionLoc(Member.Definition->getEndLoc())));
    IsSplit |= needsMachine() &&
               (File != Start(C.Members.front()).first || Text.contains("#if"));
  }
  for (const CallEdge &Edge : C.Edges)
    if (std::optional<unsigned> Index = indexOf(Edge.Callee);
        Index && Edge.Kind == CallKind::Virtual)
      Roots[*Index] = findRoot(cast<CXXMethodDecl>(Edge.Callee));
}

bool CycleLayout::isSharedWithOtherFiles() const {
  // Only the function around a lambda can instantiate it.
  const FunctionDecl *First = C.Members.front().Definition;
  const DeclContext *Enclosing = isLambdaCallOperator(First)
                                     ? First->getParentFunctionOrMethod()
                                     : nullptr;
  return Facts.SharedWithOtherFiles &&
         (!Enclosing || Enclosing->isDependentContext());
}

std::optional<unsigned>
CycleLayout::indexOf(const FunctionDecl *Function) const {
  auto It = Indices.find(patternOf(Function));
  return It == Indices.end() ? std::nullopt : std::optional(It->second);
}

std::optional<ir::Obstacle> CycleLayout::findObstacle() const {
  for (const CallEdge &Edge : C.Edges) {
    if (Edge.Kind == CallKind::Pointer)
      return obstacle(Edge.Loc, "it goes through a function pointer",
                      "call the function by its name");
    if (Edge.Kind == CallKind::Implicit)
      return obstacle(
          Edge.Loc, "it goes through a constructor, a destructor or a default",
          "move the recursion into a function that calls itself");
    if (!indexOf(Edge.Callee))
      return obstacle(Edge.Loc, "it goes through a function of a system header",
                      "make the recursive call directly");
  }
  for (const CallEdge &Edge : C.Edges)
    if (Edge.Kind == CallKind::Virtual)
      if (std::optional<ir::Obstacle> Why = checkVirtualCall(Edge))
        return Why;
  if (IsSplit && !Context.getLangOpts().CPlusPlus14)
    return obstacle(C.Edges.front().Loc,
                    "its functions are in several files or have conditionals, "
                    "and C++11 cannot tell which are present",
                    "compile as C++14 or later");
  return checkTemplates();
}

/// Whether copying an object of this class runs none of the user's code.
static bool copiesQuietly(const CXXRecordDecl *Class) {
  if (!Class || Class->hasTrivialCopyConstructor())
    return !Class || Class->hasSimpleCopyConstructor() ||
           llvm::any_of(Class->ctors(), [](const CXXConstructorDecl *C) {
             return C->isCopyConstructor() && !C->isDeleted() &&
                    C->getAccess() == AS_public;
           });
  if (!Class->hasSimpleCopyConstructor() ||
      Class->hasUserDeclaredMoveOperation())
    return false;
  return llvm::all_of(Class->bases(),
                      [](const CXXBaseSpecifier &Base) {
                        return copiesQuietly(
                            Base.getType()->getAsCXXRecordDecl());
                      }) &&
         llvm::all_of(Class->fields(), [](const FieldDecl *Field) {
           return copiesQuietly(Field->getType()
                                    ->getBaseElementTypeUnsafe()
                                    ->getAsCXXRecordDecl());
         });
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
  // Each entry would bring a stack of its own, and soon fill the native one.
  if (Build.RelocatableDeviceCode && Facts.MayBeReentered)
    return Because("or under -rdc to another file's function that calls back",
                   "compile without -rdc, or put the classes in an anonymous "
                   "namespace");
  if (!Root || Class->getNumVBases() != 0 ||
      !derivesPublicly(Class, Root->getParent()) ||
      Root->getAccess() != AS_public)
    return Because("which does not override one public function of one public, "
                   "non-virtual base",
                   "simplify the hierarchy");
  if (!Context.hasSameType(Root->getReturnType(), Target->getReturnType()))
    return Because("whose return type is covariant", "return the base's type");
  if (patternOf(Target) != Target || patternOf(Edge.Caller) != Edge.Caller)
    return Because("and one of the two is a template",
                   "move the recursion to a base class that is not a template");
  if (Class->isAbstract() || !copiesQuietly(Class) ||
      !definesItsVirtuals(Class))
    return Because(
        "whose vtable cannot be looked up, as its class is abstract, "
        "has its own copy constructor, or is partly defined elsewhere",
        "leave the copy constructor implicit, and define the virtual "
        "functions in this file");
  return std::nullopt;
}

static SmallVector<const NamedDecl *>
templateParameters(const FunctionDecl *F) {
  SmallVector<const NamedDecl *> Parameters;
  auto Add = [&](const TemplateParameterList *List) {
    if (List)
      llvm::append_range(Parameters, *List);
  };
  Add(F->getDescribedTemplateParams());
  for (unsigned Level = F->getNumTemplateParameterLists(); Level-- != 0;)
    Add(F->getTemplateParameterList(Level));
  for (const DeclContext *Scope = F->getLexicalParent(); Scope;
       Scope = Scope->getLexicalParent())
    Add(cast<Decl>(Scope)->getDescribedTemplateParams());
  return Parameters;
}

static SmallVector<TemplateArgument> templateArguments(const FunctionDecl *F) {
  SmallVector<TemplateArgument> Arguments;
  if (const TemplateArgumentList *Own = F->getTemplateSpecializationArgs())
    llvm::append_range(Arguments, Own->asArray());
  for (const DeclContext *Scope = F->getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      llvm::append_range(Arguments, Class->getTemplateArgs().asArray());
  return Arguments;
}

/// Empty if a parameter cannot be an argument of the machine.
static std::string keyOf(const FunctionDecl *Function) {
  std::string Key;
  for (const NamedDecl *Parameter : templateParameters(Function)) {
    std::string Name = Parameter->getName().str();
    if (Name.empty() || Parameter->isParameterPack() ||
        isa<TemplateTemplateParmDecl>(Parameter))
      return "";
    Key += isa<TemplateTypeParmDecl>(Parameter)
               ? ", " + Name
               : ", unrecurse::Value<decltype(" + Name + "), " + Name + ">";
  }
  return Key;
}

std::string CycleLayout::templateKey() const {
  return keyOf(C.Members.front().Definition);
}

std::optional<ir::Obstacle> CycleLayout::checkTemplates() const {
  auto IsTemplate = [](const CycleMember &Member) {
    return Member.Definition->isDependentContext();
  };
  for (const CycleMember &Member : C.Members)
    if (needsMachine() && IsTemplate(Member) &&
        Member.Definition->getReturnType()->getContainedDeducedType())
      return obstacle(Member.Definition->getLocation(),
                      "it is a template whose return type is deduced",
                      "write the return type out");
  for (const CallEdge &Edge : C.Edges) {
    if (!llvm::any_of(C.Members, IsTemplate))
      break;
    bool IsAlike = llvm::equal(
        templateArguments(Edge.Caller), templateArguments(Edge.Callee),
        [](const TemplateArgument &A, const TemplateArgument &B) {
          return A.structurallyEquals(B);
        });
    if (!IsAlike)
      return obstacle(Edge.Loc, "it goes through different template arguments",
                      "give all its functions the same template arguments");
    if (needsMachine() && (IsSplit || templateKey().empty() ||
                           keyOf(patternOf(Edge.Callee)) != templateKey()))
      return obstacle(Edge.Loc,
                      "its templates are in several files, or their parameters "
                      "differ or are packs",
                      "define them in one file, with the same parameter names");
  }
  return std::nullopt;
}

bool CycleLayout::isBuiltByCaller(unsigned Index, unsigned Parameter) const {
  const CycleMember &Member = C.Members[Index];
  QualType Written = Member.Definition->getParamDecl(Parameter)->getType();
  if (Written->isReferenceType() || Written->isPointerType() ||
      Written->isEnumeralType())
    return false;
  if (Written->isDependentType() && isSharedWithOtherFiles())
    return true;
  return llvm::any_of(Member.Instances, [&](const FunctionDecl *Instance) {
    QualType Type = Instance->getParamDecl(Parameter)->getType();
    return Type->isRecordType() &&
           !Type.getUnqualifiedType().isTriviallyCopyableType(Context);
  });
}

ir::Callee CycleLayout::describe(unsigned Index) const {
  const FunctionDecl *Definition = C.Members[Index].Definition;
  // Callers may come before the definition, and know only these types.
  const FunctionDecl *Declared = rootOf(Index) ? rootOf(Index)
                                 : Definition->isDependentContext()
                                     ? Definition
                                     : Definition->getFirstDecl();
  std::vector<std::string> Parameters;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
      Method && Method->isImplicitObjectMemberFunction())
    Parameters.push_back(printType(Method->getThisType(), Context));
  for (auto [Number, Parameter] : llvm::enumerate(Declared->parameters()))
    Parameters.push_back(
        isBuiltByCaller(Index, Number)
            ? printType(Definition->getParamDecl(Number)->getType(), Context) +
                  " &"
            : printType(Parameter->getType().getLocalUnqualifiedType(),
                        Context));
  return {Index,
          Definition->getIdentifier() ? Definition->getName().str()
                                      : "operator",
          printType(Declared->getReturnType(), Context) + "(" +
              llvm::join(Parameters, ", ") + ")"};
}

std::string CycleLayout::memberPointer(unsigned Index) const {
  const CXXMethodDecl *Root = rootOf(Index);
  const CXXRecordDecl *Base = Root->getParent();
  std::string Pointer = "&" +
                        printType(Context.getCanonicalTagType(Base), Context) +
                        "::" + Root->getNameAsString();
  if (Base->lookup(Root->getDeclName()).isSingleResult())
    return Pointer;
  return "static_cast<" +
         printType(
             Context.getMemberPointerType(Root->getType(), std::nullopt, Base),
             Context) +
         ">(" + Pointer + ")";
}

} // namespace unrecurse
