// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a cycle's calls can all stay in one loop, and spells what its
/// functions must know of each other.

#include "unrecurse/Lowering/CycleLayout.h"
#include "unrecurse/Analysis/Body/Access.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Lowering/BodySet.h"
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
  return Type.ends_with(")") || Type.ends_with("]");
}

const ir::Expr *typeId(ir::Function &F, StringRef Type) {
  return surroundsName(Type) ? F.primitive(ir::Primitive::TypeId, F.text(Type))
                             : F.text(Type);
}

CycleLayout::CycleLayout(const Cycle &C, const CycleFacts &Facts,
                         const BuildFacts &Build, const Configurations &Configs,
                         ir::Convention Preferred)
    : CycleMap(C, Facts), Build(Build),
      Context(C.Members.front().Definition->getASTContext()),
      Varying(Variants::find(C)),
      CallsBySignature(Preferred == ir::Convention::Signatures ||
                       C.Members.size() > 1 || Varying) {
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
    IsSplit |= CallsBySignature &&
               (File != Start(C.Members.front()).first ||
                Text.contains("#if") || Configs.isConditional(Own, First) ||
                Configs.isConditional(First, Own));
  }

  findRoots();
  ComparesClasses = shouldCompareClasses();
}

/// A caller spells the signature of the function that it calls.
static std::optional<ir::Obstacle> checkAccess(const CallEdge &Edge) {
  const auto *Call = dyn_cast<CallExpr>(Edge.Site);
  const FunctionDecl *Callee = Edge.Kind == CallKind::Pointer ? Edge.Callee
                               : Call ? Call->getDirectCallee()
                                      : nullptr;
  // A lambda is refused for a plainer reason.
  if (!Callee || isLambdaCallOperator(Callee))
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
    if (isNoexcept(Edge.Callee) && !isNoexcept(ownerOf(Edge.Caller)))
      return obstacle(Edge.Loc,
                      "this call goes to a 'noexcept' function, and the loop "
                      "would let an exception pass it",
                      "make all of the functions 'noexcept', or none");
  return std::nullopt;
}

std::optional<ir::Obstacle> CycleLayout::findObstacle() const {
  for (const CycleMember &Member : C.Members)
    if (Member.Definition->isMain())
      return obstacle(Member.Definition->getLocation(),
                      "C++ does not allow calls of 'main'",
                      "move its body into a function of another name");
  for (const CallEdge &Edge : C.Edges) {
    if (Edge.Kind == CallKind::Pointer)
      if (std::optional<ir::Obstacle> Why = checkPointerCall(Edge))
        return Why;
    if (Edge.Kind == CallKind::Implicit || isa<CXXDestructorDecl>(Edge.Callee))
      return obstacle(
          Edge.Loc,
          "it goes through a constructor, a destructor or a default value",
          "move the recursion into a function that calls itself");
    if (!indexOf(Edge.Callee))
      return obstacle(Edge.Loc, "it goes through a function of a system header",
                      "make the recursive call directly");
    if (isInnerLambda(Edge.Callee) &&
        (indexOf(Edge.Callee) != indexOf(Edge.Caller) ||
         Edge.Callee->getPrimaryTemplate()))
      return obstacle(patternOf(Edge.Callee)->getLocation(),
                      "it goes through a lambda that is generic, or that "
                      "another function calls",
                      "make the lambda a named function");
    if (indexOf(Edge.Caller) != indexOf(Edge.Callee) ||
        Edge.Kind == CallKind::Pointer)
      if (std::optional<ir::Obstacle> Why = checkAccess(Edge))
        return Why;
  }
  BodySet Bodies(Context.getSourceManager());
  for (const CycleMember &Member : C.Members) {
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
  return IsSplit || llvm::any_of(C.Members, [](const CycleMember &Member) {
           return !Member.Definition->isExternallyVisible();
         });
}

void CycleLayout::describe(ir::Cycle &Into) const {
  if (!CallsBySignature)
    return;
  Into.Passing = ir::Convention::Signatures;
  Into.Instances = Varying ? Varying->count() : C.Members.size();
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
  auto IsTemplate = [](const CycleMember &Member) {
    return Member.Definition->isDependentContext();
  };
  for (const CycleMember &Member : C.Members)
    if (CallsBySignature && IsTemplate(Member) &&
        Member.Definition->getReturnType()->getContainedDeducedType())
      return obstacle(Member.Definition->getLocation(),
                      "it is a template whose return type is deduced",
                      "write the return type out");
  if (llvm::none_of(C.Members, IsTemplate))
    return std::nullopt;
  for (const CallEdge &Edge : C.Edges) {
    if (isInnerLambda(Edge.Callee))
      continue;
    if (!Varying &&
        !haveSameTemplateArguments(ownerOf(Edge.Caller), Edge.Callee))
      return obstacle(Edge.Loc, "it goes through different template arguments",
                      "let only integer arguments change, and none that the "
                      "signature uses");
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

ir::Signature CycleLayout::describe(unsigned Index, ir::Function &F,
                                    const FunctionDecl *AsCalled) const {
  const FunctionDecl *Definition = C.Members[Index].Definition;
  // Callers may come before the definition, and know only these types.
  const FunctionDecl *Declared = AsCalled        ? AsCalled
                                 : rootOf(Index) ? rootOf(Index)
                                 : Definition->isDependentContext()
                                     ? Definition
                                     : Definition->getFirstDecl();
  auto Print = [&](QualType Type) {
    return typeId(F, printType(Type, Context));
  };
  SmallVector<const ir::Expr *> Parameters;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
      Method && Method->isImplicitObjectMemberFunction())
    Parameters.push_back(Print(Method->getThisType()));
  for (auto [Number, Parameter] : llvm::enumerate(Declared->parameters()))
    Parameters.push_back(
        isBuiltByCaller(Index, Number)
            ? F.text({"", " &"},
                     Print((AsCalled ? Parameter
                                     : Definition->getParamDecl(Number))
                               ->getType()))
            : Print(Parameter->getType().getLocalUnqualifiedType()));
  return {Index,
          Definition->getIdentifier() ? Definition->getName().str()
                                      : "operator",
          Print(Declared->getReturnType()),
          Parameters,
          buildsResultInPlace(Index),
          Varying ? Varying->ownNumber(Definition) : llvm::utostr(Index),
          rootOf(Index) ? memberPointer(Index, F) : nullptr};
}

} // namespace unrecurse
