// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a cycle's calls can all stay in one loop, and spells what its
/// functions must know of each other.

#include "unrecurse/Lowering/CycleLayout.h"
#include "unrecurse/Analysis/Body/Access.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Lowering/BodySet.h"
#include "unrecurse/Lowering/Lower.h"
#include "unrecurse/Source/Refusal.h"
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
  // Only some instantiation would give a template's member a full name.
  bool IsInTemplate =
      !Type->isDependentType() && Alias &&
      Alias->getDecl()->getDeclContext()->isDependentContext() &&
      Alias->getDecl()->isCXXClassMember();
  if (IsInTemplate && Named == Type)
    return printType(Type.getSingleStepDesugaredType(Context), Context);
  if (!Type->isDependentType() &&
      (IsInTemplate || isa<DecltypeType, DeducedType>(Named.getTypePtr()) ||
       (Alias && llvm::is_contained({AS_private, AS_protected},
                                    Alias->getDecl()->getAccess()))))
    Type = Type.getCanonicalType();

  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  if (Type->isDependentType())
    return Type.getAsString(Policy);
  std::string Text =
      TypeName::getFullyQualifiedName(Type, Context, Policy,
                                      /*WithGlobalNsPrefix=*/true);
  // An anonymous namespace within another leaves an empty name.
  for (size_t At; (At = Text.find("::::")) != std::string::npos;)
    Text.erase(At, 2);
  return Text;
}

bool surroundsName(StringRef Type) {
  return Type.ends_with(")") || Type.ends_with("]") || Type.contains("::*)");
}

const ir::Expr *typeId(ir::Function &F, StringRef Type) {
  return surroundsName(Type) ? F.primitive(ir::Primitive::TypeId, F.text(Type))
                             : F.text(Type);
}

static bool isTemplate(const CycleMember &Member) {
  return Member.Definition->isDependentContext();
}

CycleLayout::CycleLayout(const Cycle &C, const CycleFacts &Facts,
                         const BuildFacts &Build, const Configurations &Configs,
                         ir::Convention Preferred)
    : CycleMap(C, Facts), Build(Build), Configs(Configs),
      Context(C.Members.front().Definition->getASTContext()),
      Varying(C.IsByInstance ? std::nullopt : Variants::find(C)),
      CallsBySignature(Preferred == ir::Convention::Signatures ||
                       C.Members.size() > 1 || Varying || namesInstances()) {
  findRoots();
  CallsBySignature |= !RootsInVirtualBases.empty();
  // Only a machine converts a covariant result.
  for (auto [Index, Root] : Roots)
    CallsBySignature |=
        Root && isCovariant(ownResultOf(Index), Root->getReturnType());
  const SourceManager &SM = Context.getSourceManager();
  auto Start = [&](const CycleMember &Member) {
    return SM.getDecomposedExpansionLoc(Member.Definition->getBeginLoc());
  };
  for (const CycleMember &Member : C.Members) {
    auto [File, Begin] = Start(Member);
    StringRef Text = SM.getBufferData(File).slice(
        Begin,
        SM.getFileOffset(SM.getExpansionLoc(Member.Definition->getEndLoc())));
    SourceLocation Own = Member.Definition->getLocation(),
                   First = C.Members.front().Definition->getLocation();
    IsSpread |= CallsBySignature &&
                (File != Start(C.Members.front()).first ||
                 Text.contains("#if") || Configs.isConditional(Own, First) ||
                 Configs.isConditional(First, Own));
  }

  // A split loop has an ordinary call for each function that may be absent.
  bool MayCall = Build.Target->AllowsRecursion || !Facts.OnDevice;
  IsSplit = IsSpread && MayCall && !(needsAllMembers() && comesWhole());
  ComparesClasses = shouldCompareClasses();
}

/// Whether some call has no ordinary one to fall back on, or its callee may be
/// instantiated too late to be asked for.
bool CycleLayout::needsAllMembers() const {
  return C.IsByInstance || llvm::any_of(C.Edges, [](const CallEdge &Edge) {
           return Edge.Kind == CallKind::Relayed ||
                  (isa<CXXConstructorDecl>(Edge.Callee) &&
                   Edge.Callee != Edge.Caller);
         });
}

/// Whether a file that compiles one of the functions is sure to have them all.
bool CycleLayout::comesWhole() const {
  const SourceManager &SM = Context.getSourceManager();
  auto FileOf = [&](const Decl *D) {
    return SM.getFileID(SM.getExpansionLoc(D->getLocation()));
  };
  const FunctionDecl *First = C.Members.front().Definition;
  // Only this file's commands compile the launcher's copies.
  return llvm::all_of(C.Members, [&](const CycleMember &Member) {
    const FunctionDecl *Own = Member.Definition;
    return !Configs.isConditional(Own->getLocation(), First->getLocation()) &&
           !Configs.isConditional(First->getLocation(), Own->getLocation()) &&
           (Build.MarksLines || FileOf(Own) == FileOf(First) ||
            (FileOf(Own) == FileOf(Own->getFirstDecl()) && C.Components == 1 &&
             llvm::none_of(C.Edges, [](const CallEdge &Edge) {
               return isIndirect(Edge.Kind);
             })));
  });
}

const ir::Expr *CycleLayout::spell(QualType Type, ir::Function &F) const {
  return typeId(F, printType(withoutLaterAlias(Type, F.Index), Context));
}

bool CycleLayout::hasDelete() const {
  return llvm::any_of(C.Edges, [](const CallEdge &Edge) {
    return isa_and_nonnull<CXXDeleteExpr>(Edge.Site);
  });
}

/// A caller spells the signature of the function that it calls.
static std::optional<ir::Obstacle> checkAccess(const CallEdge &Edge) {
  const FunctionDecl *Callee =
      Edge.Kind == CallKind::Virtual && isa<CallExpr>(Edge.Site)
          ? cast<CallExpr>(Edge.Site)->getDirectCallee()
          : Edge.Callee;
  // A virtual destructor is called by its base.
  if (Edge.Kind == CallKind::Virtual && isa<CXXDestructorDecl>(Edge.Callee))
    return std::nullopt;
  // A lambda is refused for a plainer reason.
  if (isLambdaCallOperator(Callee))
    return std::nullopt;
  SmallVector<QualType> Types = {Callee->getReturnType()};
  for (const ParmVarDecl *Parameter : Callee->getFirstDecl()->parameters())
    Types.push_back(Parameter->getType());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && Method->isImplicitObjectMemberFunction())
    Types.push_back(Method->getThisType());
  for (QualType Type : Types)
    if (const TagDecl *Private = findPrivateType(Type, Edge.Caller))
      return obstacle(Edge.Loc,
                      "this call needs the type '" +
                          Private->getQualifiedNameAsString() +
                          "', which the caller may not name",
                      Private->getIdentifier() ? "make the type public"
                                               : "give the type a name");
  return std::nullopt;
}

static bool isNoexcept(const FunctionDecl *Function) {
  const auto *Type = Function->getType()->castAs<FunctionProtoType>();
  return !isUnresolvedExceptionSpec(Type->getExceptionSpecType()) &&
         Type->isNothrow();
}

/// Of a loop's functions, only the one that was entered can stop an exception.
std::optional<ir::Obstacle> CycleLayout::checkExceptions() const {
  if (!Facts.OnHost || !Context.getLangOpts().CXXExceptions)
    return std::nullopt;
  for (const CallEdge &Edge : C.Edges)
    if (isa<CXXConstructorDecl>(Edge.Callee) && !isNoexcept(Edge.Callee))
      return obstacle(Edge.Loc,
                      "an exception would leave this object half built",
                      "make the constructor 'noexcept'");
    else if (isNoexcept(Edge.Callee) && !isNoexcept(ownerOf(Edge.Caller)))
      return obstacle(Edge.Loc,
                      "this call goes to a 'noexcept' function, and the loop "
                      "would let an exception pass it",
                      "make all of the functions 'noexcept', or none");
  return std::nullopt;
}

static ir::Obstacle describeImplicitCall(const CallEdge &Edge) {
  const auto *New = dyn_cast_or_null<CXXNewExpr>(Edge.Site);
  const auto *Delete = dyn_cast_or_null<CXXDeleteExpr>(Edge.Site);
  if (Delete && Delete->isArrayForm())
    return obstacle(Edge.Loc, "it goes through 'delete[]'",
                    "hold each element by a pointer of its own");
  if (isLambdaCallOperator(Edge.Callee))
    return obstacle(Edge.Loc,
                    "it goes through a lambda that becomes a function pointer",
                    "make the lambda a named function");
  if (isa<CXXConstructorDecl>(Edge.Callee) && !New)
    return obstacle(Edge.Loc,
                    "it goes through the constructor of something that is not "
                    "one object made by 'new' in the function's text",
                    "move the recursion out of that constructor");
  if (isa<CXXDestructorDecl>(Edge.Callee))
    return obstacle(Edge.Loc,
                    "it goes through the destructor of a local or a temporary",
                    "move the recursion out of that destructor");
  return obstacle(Edge.Loc,
                  "it goes through a default value, or another call that is "
                  "not written here",
                  "write the call out in the function");
}

std::optional<ir::Obstacle> CycleLayout::checkCall(const CallEdge &Edge) const {
  if (Edge.Kind == CallKind::Pointer)
    if (std::optional<ir::Obstacle> Why = checkPointerCall(Edge))
      return Why;
  if (Edge.Kind == CallKind::Implicit)
    return describeImplicitCall(Edge);
  if (!indexOf(Edge.Callee) && isa<CXXDestructorDecl>(Edge.Callee))
    return obstacle(Edge.Loc, "it goes through a destructor of a system header",
                    "hold the children by pointers, and delete them");
  if (!indexOf(Edge.Callee))
    return obstacle(Edge.Loc, "it goes through a function of a system header",
                    "make the recursive call directly");
  if (isInnerLambda(Edge.Callee) && Edge.Callee->getPrimaryTemplate())
    return obstacle(patternOf(Edge.Callee)->getLocation(),
                    "it goes through a generic lambda that has more to do than "
                    "return a call for a dispatcher",
                    "make its body a function template that takes references");
  if (isInnerLambda(Edge.Callee) &&
      indexOf(Edge.Callee) != indexOf(Edge.Caller))
    return obstacle(patternOf(Edge.Callee)->getLocation(),
                    "it goes through a lambda that another function calls, and "
                    "then goes on",
                    "make the lambda a class with an 'operator()'");
  if (indexOf(Edge.Caller) != indexOf(Edge.Callee) ||
      Edge.Kind == CallKind::Pointer)
    return checkAccess(Edge);
  return std::nullopt;
}

std::optional<ir::Obstacle> CycleLayout::findObstacle() const {
  for (const CycleMember &Member : C.Members)
    if (Member.Definition->isMain())
      return obstacle(Member.Definition->getLocation(),
                      "C++ does not allow calls of 'main'",
                      "move its body into a function of another name");
    else if (isKeptForConstants(Member.Definition) && Facts.OnDevice &&
             !Build.Target->AllowsRecursion)
      return obstacle(
          Member.Definition->getLocation(),
          "it is constexpr, so its recursion would have to stay beside the "
          "loop, where the compiler rejects it",
          "remove 'constexpr', and give constants a copy of their own");
  for (const CallEdge &Edge : C.Edges)
    if (std::optional<ir::Obstacle> Why = checkCall(Edge))
      return Why;
  BodySet Bodies(Context.getSourceManager());
  FunctionSet Seen;
  for (const CycleMember &Member : C.Members) {
    if (!Seen.insert(Member.Definition).second)
      continue;
    if (std::optional<ir::Obstacle> Why = Bodies.findOverlap(Member))
      return Why;
    Bodies.add(Member);
  }
  for (const CallEdge &Edge : C.Edges)
    if (Edge.Kind == CallKind::Virtual)
      if (std::optional<ir::Obstacle> Why = checkVirtualCall(Edge))
        return Why;
  if (std::optional<ir::Obstacle> Why = checkExceptions())
    return Why;

  if (IsSplit && needsAllMembers())
    return obstacle(C.Edges.front().Loc,
                    "another file or configuration may have only some of its "
                    "functions",
                    "define them all in one file and outside conditionals, or "
                    "build with the launcher");
  if (IsSplit && !Context.getLangOpts().CPlusPlus14)
    return obstacle(C.Edges.front().Loc,
                    "its functions are in several files or have conditionals, "
                    "and C++11 cannot tell which are present",
                    "compile as C++14 or later");
  return checkTemplates();
}

SmallVector<const NamedDecl *> templateParameters(const FunctionDecl *F) {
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

/// Empty if a parameter cannot be named as one argument.
std::vector<ir::TemplateParameter>
CycleLayout::keyOf(const FunctionDecl *Function, ArrayRef<unsigned> Omitted) {
  std::vector<ir::TemplateParameter> Key;
  for (auto [Position, Parameter] :
       llvm::enumerate(templateParameters(Function))) {
    std::string Name = Parameter->getName().str();
    if (Name.empty() || Parameter->isParameterPack() ||
        isa<TemplateTemplateParmDecl>(Parameter))
      return {};
    if (!llvm::is_contained(Omitted, Position))
      Key.push_back({Name, isa<TemplateTypeParmDecl>(Parameter)});
  }
  return Key;
}

bool CycleLayout::isPerFile() const {
  return IsSpread || (C.IsByInstance && Build.MarksLines) ||
         llvm::any_of(C.Members, [](const CycleMember &Member) {
           return !Member.Definition->isExternallyVisible();
         });
}

void CycleLayout::describe(ir::Cycle &Into) const {
  if (!CallsBySignature)
    return;
  Into.Passing = ir::Convention::Signatures;
  Into.Instances = Varying ? Varying->count() : C.Members.size();
  Into.HasTemplates = llvm::any_of(C.Members, isTemplate);
  if (!C.IsByInstance)
    Into.TemplateKey =
        keyOf(C.Members.front().Definition,
              Varying ? Varying->positions() : ArrayRef<unsigned>());
  Into.IsSplit = IsSplit;
  Into.IsPerFile = isPerFile();
}

/// The loop runs all of its functions, but only an instantiation defines one.
static std::optional<ir::Obstacle> findLoneInstance(const CycleMember &Member,
                                                    const CycleMember &Other) {
  for (const FunctionDecl *Instance : Member.Instances) {
    if (llvm::any_of(Other.Instances, [&](const FunctionDecl *Match) {
          return haveSameTemplateArguments(Instance, Match);
        }))
      continue;
    return obstacle(Other.Definition->getLocation(),
                    "'" + fullNameOf(*Instance) +
                        "' is instantiated, and this function is not",
                    "give '" + fullNameOf(*Instance) +
                        "' an explicit specialisation");
  }
  return std::nullopt;
}

std::optional<ir::Obstacle> CycleLayout::checkTemplates() const {
  if (C.IsByInstance)
    return checkInstances();
  for (const CycleMember &Member : C.Members)
    if (CallsBySignature && isTemplate(Member) &&
        Member.Definition->getReturnType()->getContainedDeducedType())
      return obstacle(Member.Definition->getLocation(),
                      "it is a template whose return type is deduced",
                      "write the return type out");
  if (llvm::none_of(C.Members, isTemplate))
    return std::nullopt;
  for (const CallEdge &Edge : C.Edges) {
    if (Edge.Kind == CallKind::Relayed || Edge.Kind == CallKind::Subobject)
      return obstacle(Edge.Loc,
                      "a template makes this call by way of a dispatcher, or "
                      "of a member's or a base's destructor",
                      "compile as C++17 or later");
    if (isInnerLambda(Edge.Callee))
      continue;
    if (!Varying &&
        !haveSameTemplateArguments(ownerOf(Edge.Caller), Edge.Callee))
      return obstacle(Edge.Loc, "it goes through different template arguments",
                      "compile as C++17 or later");
    std::vector Key = keyOf(C.Members.front().Definition);
    if (CallsBySignature &&
        (IsSplit || Key.empty() || keyOf(patternOf(Edge.Callee)) != Key))
      return obstacle(
          Edge.Loc,
          "its templates are in several files or have conditionals, "
          "or their parameters differ or are packs",
          "define them all as templates in one file, with the same "
          "parameter names");
  }
  // If each has the arguments of the one before it, all have the same.
  for (size_t Index = 0; !Varying && Index != C.Members.size(); ++Index)
    if (std::optional<ir::Obstacle> Why = findLoneInstance(
            C.Members[Index], C.Members[(Index + 1) % C.Members.size()]))
      return Why;
  return std::nullopt;
}

static bool isNonTrivialClass(QualType Type) {
  return Type->isRecordType() && !isPlainValue(Type);
}

bool CycleLayout::buildsResultInPlace(unsigned Index) const {
  return llvm::any_of(C.Members[Index].Instances, [&](auto *Instance) {
    return isNonTrivialClass(Instance->getReturnType());
  });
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
    return isNonTrivialClass(Instance->getParamDecl(Parameter)->getType());
  });
}

bool isCovariant(QualType Own, QualType Travelling) {
  return !Own->isDependentType() && !Travelling->isDependentType() &&
         !ASTContext::hasSameType(Own, Travelling);
}

QualType CycleLayout::ownResultOf(unsigned Index) const {
  const CycleMember &Member = C.Members[Index];
  return (C.IsByInstance ? Member.Instances.front() : Member.Definition)
      ->getReturnType();
}

QualType CycleLayout::resultOf(unsigned Index) const {
  const CycleMember &Member = C.Members[Index];
  return (rootOf(Index)      ? rootOf(Index)
          : namesInstances() ? Member.Instances.front()
                             : Member.Definition)
      ->getReturnType();
}

static std::string hintFor(const FunctionDecl *Function) {
  if (Function->getIdentifier())
    return Function->getName().str();
  return isa<CXXConstructorDecl>(Function)  ? "construct"
         : isa<CXXDestructorDecl>(Function) ? "destroy"
                                            : "operator";
}

ir::Signature CycleLayout::describe(unsigned Index, ir::Function &F,
                                    const FunctionDecl *AsCalled) const {
  const FunctionDecl *Definition = C.IsByInstance
                                       ? C.Members[Index].Instances.front()
                                       : C.Members[Index].Definition;
  // Callers may come before the definition, and know only these types.
  const FunctionDecl *Declared = AsCalled        ? AsCalled
                                 : rootOf(Index) ? rootOf(Index)
                                 : Definition->isDependentContext()
                                     ? Definition
                                     : Definition->getFirstDecl();
  auto Print = [&](QualType Type) { return spell(Type, F); };
  SmallVector<const ir::Expr *> Parameters;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
      Method && Method->isImplicitObjectMemberFunction())
    Parameters.push_back(Print(objectOf(Method, Index)));
  for (auto [Number, Parameter] : llvm::enumerate(Declared->parameters()))
    Parameters.push_back(
        isBuiltByCaller(Index, Number)
            ? F.text({"", " &"},
                     Print((AsCalled ? Parameter
                                     : Definition->getParamDecl(Number))
                               ->getType()))
            : Print(Parameter->getType().getLocalUnqualifiedType()));
  // Whether it goes on to the subobjects, and then frees the memory.
  if (isa<CXXDestructorDecl>(Definition))
    Parameters.append(hasDelete() ? 2 : 1, F.text("bool"));
  return {Index,
          hintFor(Definition),
          Print(Declared->getReturnType()),
          Parameters,
          buildsResultInPlace(Index),
          Varying ? Varying->ownNumber(Definition) : llvm::utostr(Index),
          rootOf(Index) ? memberPointer(Index, F) : nullptr};
}

} // namespace unrecurse
