// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A cycle whose templates do not all have the same arguments. Each
/// instantiation in it gets a loop of its own, under a test of its arguments.

#include "unrecurse/Analysis/Body/Access.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Lowering/CycleLayout.h"
#include "unrecurse/Lowering/Lower.h"
#include "unrecurse/Source/Refusal.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// Each is a copy of the template's text.
static constexpr unsigned MaxInstances = 64;

std::optional<Cycle> splitByInstance(const Cycle &C) {
  auto IsTemplate = [](const CycleMember &Member) {
    return Member.Definition->isDependentContext();
  };
  auto IsLocal = [](const CycleMember &Member) {
    return isLambdaCallOperator(Member.Definition) ||
           Member.Definition->getParentFunctionOrMethod();
  };
  // Only `if constexpr` keeps one instantiation's loop from the others.
  if (!C.Members.front().Definition->getLangOpts().CPlusPlus17 ||
      llvm::none_of(C.Members, IsTemplate) || llvm::any_of(C.Members, IsLocal))
    return std::nullopt;

  FunctionSet Recursive;
  for (const CallEdge &Edge : C.Edges)
    Recursive.insert(Edge.Caller);
  Cycle Split = C;
  Split.IsByInstance = true;
  llvm::append_range(Split.Edges, C.Crossings);
  Split.Members.clear();
  for (const CycleMember &Member : C.Members) {
    // Every file must number them alike.
    std::multimap<std::string, const FunctionDecl *> ByName;
    for (const FunctionDecl *Instance : Member.Instances)
      if (Recursive.contains(Instance))
        ByName.emplace(fullNameOf(*Instance), Instance);
    for (const FunctionDecl *Instance : llvm::make_second_range(ByName))
      Split.Members.push_back(
          {Member.Definition, {Instance}, Member.InnerLambdas});
  }
  return Split;
}

/// In the order of templateParameters().
static SmallVector<TemplateArgument> argumentsOf(const FunctionDecl *Instance) {
  SmallVector<TemplateArgument> Arguments;
  if (const TemplateArgumentList *Own =
          Instance->getTemplateSpecializationArgs())
    llvm::append_range(Arguments, Own->asArray());
  for (const DeclContext *Scope = Instance->getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
        Class && !Class->isExplicitSpecialization())
      llvm::append_range(Arguments,
                         Class->getTemplateInstantiationArgs().asArray());
  return Arguments;
}

static bool isSmallInteger(const TemplateArgument &Argument) {
  return Argument.getKind() == TemplateArgument::Integral &&
         Argument.getAsIntegral().isRepresentableByInt64() &&
         Argument.getAsIntegral().getExtValue() != INT64_MIN;
}

static bool hasOnlyTypes(const TemplateArgument &Argument) {
  return Argument.getKind() == TemplateArgument::Pack
             ? llvm::all_of(Argument.pack_elements(), hasOnlyTypes)
             : Argument.getKind() == TemplateArgument::Type;
}

/// Whether the body can tell that \p Parameter is \p Argument. One that has no
/// name is left to areAllNamed().
static bool canTest(const NamedDecl *Parameter,
                    const TemplateArgument &Argument) {
  if (Parameter->isImplicit())
    return false;
  const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
  return !Parameter->getIdentifier() || hasOnlyTypes(Argument) ||
         (isSmallInteger(Argument) &&
          !Value->getType()->getContainedDeducedType());
}

/// Whether the body of \p Definition knows by name all that tells \p Instance
/// from others. A parameter that never changes, as for `enable_if`, does not.
static bool areAllNamed(const FunctionDecl *Definition,
                        const FunctionDecl *Instance) {
  SmallVector Written = templateParameters(Definition);
  SmallVector Arguments = argumentsOf(Instance);
  const FunctionTemplateDecl *Own = Instance->getPrimaryTemplate();
  unsigned Count = Own ? Own->getTemplateParameters()->size() : 0;
  for (unsigned Index : llvm::seq(Count))
    if (!Written[Index]->getIdentifier() &&
        llvm::any_of(Own->specializations(), [&](const FunctionDecl *Other) {
          return !argumentsOf(Other)[Index].structurallyEquals(
              Arguments[Index]);
        }))
      return false;
  // The class is spelt with the names that it declares.
  SmallVector Declared = templateParameters(Definition->getFirstDecl());
  return llvm::equal(llvm::drop_begin(Written, Count),
                     llvm::drop_begin(Declared, Count),
                     [](const NamedDecl *One, const NamedDecl *Other) {
                       return One->getIdentifier() &&
                              One->getIdentifier() == Other->getIdentifier();
                     });
}

/// Adds what the name of \p Type is made of, and says whether that is all.
static bool findTags(QualType Type, llvm::SetVector<const TagDecl *> &Tags) {
  Type = Type.getCanonicalType();
  auto Add = [&](QualType Part) { return findTags(Part, Tags); };
  if (Type->isPointerOrReferenceType())
    return Add(Type->getPointeeType());
  if (Type->isArrayType())
    return Add(Type->castAsArrayTypeUnsafe()->getElementType());
  if (const auto *Function = Type->getAs<FunctionProtoType>())
    return Add(Function->getReturnType()) &&
           llvm::all_of(Function->param_types(), Add);
  const TagDecl *Tag = Type->getAsTagDecl();
  if (!Tag)
    return Type->isBuiltinType();
  Tags.insert(Tag);
  // A function or a variable hides a class of its name.
  if (!Tag->hasNameForLinkage() || Tag->getParentFunctionOrMethod() ||
      llvm::any_of(
          Tag->getDeclContext()->getRedeclContext()->lookup(Tag->getDeclName()),
          llvm::IsaPred<ValueDecl, FunctionTemplateDecl>))
    return false;
  const ASTContext &Context = Tag->getASTContext();
  if (const auto *Outer = dyn_cast<TagDecl>(Tag->getDeclContext());
      Outer && !Add(Context.getCanonicalTagType(Outer)))
    return false;
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  return !Class ||
         llvm::all_of(Class->getTemplateArgs().asArray(),
                      [&](const TemplateArgument &Argument) {
                        return isSmallInteger(Argument)
                                   ? Add(Argument.getIntegralType())
                                   : hasOnlyTypes(Argument) &&
                                         llvm::all_of(typesAmong(Argument),
                                                      Add);
                      });
}

/// In a member's test, and in the signatures that it spells.
llvm::SetVector<const TagDecl *>
CycleLayout::namedClasses(unsigned Index, bool &AreAllNamed) const {
  llvm::SetVector<const TagDecl *> Tags;
  auto AddSignature = [&](unsigned Of) {
    const FunctionDecl *Function =
        rootOf(Of) ? rootOf(Of) : C.Members[Of].Instances.front();
    AreAllNamed &= findTags(Function->getType(), Tags);
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
        Method && Method->isInstance())
      AreAllNamed &= findTags(Method->getThisType(), Tags);
  };
  for (QualType Type :
       typesAmong(argumentsOf(C.Members[Index].Instances.front())))
    AreAllNamed &= findTags(Type, Tags);
  AddSignature(Index);
  for (const CallEdge *Edge : edgesFrom(Index))
    if (!isInnerLambda(Edge->Callee))
      AddSignature(indexOf(Edge->Callee).value_or(Index));
  return Tags;
}

static const Decl *declarationOf(const TagDecl *Tag) {
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  return Class ? cast<Decl>(Class->getSpecializedTemplate()) : Tag;
}

static bool isVisible(const TagDecl *Tag, const FunctionDecl *User) {
  // A member's body sees the whole of its class.
  const Decl *Outermost = User;
  while (const auto *Class =
             dyn_cast<CXXRecordDecl>(Outermost->getLexicalDeclContext()))
    Outermost = Class;
  const SourceManager &SM = User->getASTContext().getSourceManager();
  return llvm::any_of(declarationOf(Tag)->redecls(), [&](const Decl *D) {
    return !D->getFriendObjectKind() &&
           (D->getLocation().isInvalid() ||
            SM.isBeforeInTranslationUnit(D->getLocation(),
                                         Outermost->getEndLoc()));
  });
}

/// The alias that \p Type is, or points or refers to; or null.
static const TypedefNameDecl *aliasIn(QualType Type) {
  while (isa<PointerType, ReferenceType>(Type.getTypePtr()))
    Type = Type->getPointeeType();
  const auto *Alias = dyn_cast<TypedefType>(Type.getTypePtr());
  return Alias ? Alias->getDecl() : nullptr;
}

QualType CycleLayout::withoutLaterAlias(QualType Type, unsigned Index) const {
  if (!C.IsByInstance || Type->isDependentType())
    return Type;
  const TypedefNameDecl *Alias = aliasIn(Type);
  return Alias && Alias->getDeclContext()->isFileContext() &&
                 Context.getSourceManager().isBeforeInTranslationUnit(
                     Alias->getLocation(),
                     C.Members[Index].Definition->getEndLoc())
             ? Type
             : Type.getCanonicalType();
}

/// Another configuration must not change which instantiation a call goes to, or
/// a type that only one side spells by its alias.
std::optional<ir::Obstacle>
CycleLayout::checkAliases(const CallEdge &Edge) const {
  SmallVector<QualType> Deciding;
  const FunctionDecl *Callee = Edge.Callee;
  auto AddIfLost = [&](QualType Type) {
    if (withoutLaterAlias(Type, indexOf(Edge.Caller).value_or(0)) != Type)
      Deciding.push_back(Type);
  };
  AddIfLost(Callee->getReturnType());
  for (const ParmVarDecl *Parameter : Callee->parameters())
    AddIfLost(Parameter->getType());
  if (const auto *Call =
          dyn_cast_or_null<CallExpr>(Edge.Last ? Edge.Last : Edge.Site);
      Call && Callee->getPrimaryTemplate()) {
    for (auto [Argument, Parameter] : llvm::zip(
             invocationOf(Call).Arguments, patternOf(Callee)->parameters()))
      if (Parameter->getType()->isDependentType())
        Deciding.push_back(asWritten(Argument)->getType());
    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts()))
      for (const TemplateArgumentLoc &Written : Name->template_arguments())
        llvm::append_range(Deciding, typesAmong(Written.getArgument()));
  }
  for (QualType Type : Deciding)
    if (const TypedefNameDecl *Alias = aliasIn(Type);
        Alias && !Build.MarksLines && Configs.mayBeReplaced(Alias, Edge.Caller))
      return obstacle(Edge.Loc,
                      "this call is for one instantiation, and another "
                      "configuration may give '" +
                          Alias->getName() + "' another type",
                      "build with the launcher");
  return std::nullopt;
}

/// An indirect call does not instantiate its target, and the loop needs that.
std::optional<ir::Obstacle>
CycleLayout::checkIndirectInstance(const CallEdge &Edge) const {
  if (Build.MarksLines || !isIndirect(Edge.Kind) ||
      Edge.Callee == Edge.Caller || !Edge.Callee->isTemplateInstantiation() ||
      !(Facts.SharedWithOtherFiles || Configs.mainFileVaries()))
    return std::nullopt;
  return obstacle(Edge.Loc,
                  "this call may go to '" + fullNameOf(*Edge.Callee) +
                      "', which another " +
                      (Facts.SharedWithOtherFiles ? "file" : "configuration") +
                      " need not instantiate",
                  "build with the launcher");
}

bool CycleLayout::canName(QualType Type, unsigned Index) const {
  const CycleMember &Member = C.Members[Index];
  llvm::SetVector<const TagDecl *> Tags;
  return findTags(Type, Tags) && llvm::all_of(Tags, [&](const TagDecl *Tag) {
           return isVisible(Tag, Member.Definition) &&
                  !findPrivateType(Context.getCanonicalTagType(Tag),
                                   Member.Instances.front());
         });
}

/// Empty if \p Tag cannot be declared ahead of its definition.
static std::string declareAhead(const TagDecl *Tag) {
  if (Tag->isEnum() || !Tag->getIdentifier() || isInSystemHeader(*Tag))
    return "";
  std::string Text = (Tag->getKindName() + " " + Tag->getName() + ";").str();
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(declarationOf(Tag))) {
    SmallVector<std::string> Kinds;
    for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
      const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
      if (Template->hasAssociatedConstraints() ||
          (Value ? !isa<BuiltinType>(Value->getType())
                 : !isa<TemplateTypeParmDecl>(Parameter)))
        return "";
      Kinds.push_back((Value ? Value->getType().getAsString() : "class") +
                      (Parameter->isParameterPack() ? "..." : ""));
    }
    Text = "template <" + llvm::join(Kinds, ", ") + "> " + Text;
  }
  for (const DeclContext *Scope = Tag->getDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getParent()) {
    const auto *Space = dyn_cast<NamespaceDecl>(Scope);
    if (!Space)
      return "";
    Text = ((Space->isInline() ? "inline namespace " : "namespace ") +
            Space->getName() + " { " + Text + " }")
               .str();
  }
  return Text;
}

std::vector<std::string>
CycleLayout::forwardDeclarations(unsigned Index) const {
  std::vector<std::string> Declarations;
  if (bool AreAllNamed = true; C.IsByInstance)
    for (const TagDecl *Tag : namedClasses(Index, AreAllNamed))
      if (!isVisible(Tag, C.Members[Index].Definition))
        Declarations.push_back(declareAhead(Tag));
  return Declarations;
}

std::optional<ir::Obstacle> CycleLayout::checkInstances() const {
  const FunctionDecl *First = C.Members.front().Definition;

  if (C.Members.size() > MaxInstances)
    return obstacle(First->getLocation(),
                    "it goes through more than " + Twine(MaxInstances) +
                        " instantiations",
                    "make a template argument an ordinary one");

  for (const CallEdge &Edge : C.Edges) {
    if (std::optional<ir::Obstacle> Why = checkAliases(Edge))
      return Why;
    if (std::optional<ir::Obstacle> Why = checkIndirectInstance(Edge))
      return Why;
  }
  for (auto [Index, Member] : llvm::enumerate(C.Members)) {
    const FunctionDecl *Instance = Member.Instances.front();
    auto Because = [&](const Twine &Why, const Twine &Remedy) {
      return obstacle(Member.Definition->getLocation(),
                      "'" + fullNameOf(*Instance) +
                          "' needs a loop of its own, and " + Why,
                      Remedy);
    };
    if (Member.Definition->isDependentContext()) {
      SmallVector Parameters = templateParameters(Member.Definition);
      SmallVector Arguments = argumentsOf(Instance);
      if (isKeptForConstants(Member.Definition))
        return Because("is constexpr", "remove 'constexpr'");
      if (CallsBySignature &&
          llvm::any_of(Member.Definition->parameters(),
                       std::mem_fn(&ParmVarDecl::isParameterPack)))
        return Because("takes a pack", "put its elements in a struct");
      if (!llvm::equal(Parameters, Arguments, canTest) ||
          !areAllNamed(Member.Definition, Instance))
        return Because("its body cannot test its template arguments",
                       "use only parameters for types and integers, and give "
                       "each one name throughout");
    }
    bool AreAllNamed = true;
    llvm::SetVector Tags = namedClasses(Index, AreAllNamed);
    if (!AreAllNamed)
      return Because("a type that it needs has no name outside its function",
                     "use a class that is declared outside any function");
    for (const TagDecl *Tag : Tags)
      if (findPrivateType(Context.getCanonicalTagType(Tag), Instance) ||
          (!isVisible(Tag, Member.Definition) &&
           (declareAhead(Tag).empty() ||
            !Member.Definition->isDependentContext())))
        return Because(
            "cannot name '" + Tag->getQualifiedNameAsString() + "'",
            "declare that before the function, and outside any class");
  }
  return std::nullopt;
}

const ir::Expr *CycleLayout::testForInstance(unsigned Index,
                                             ir::Function &F) const {
  const CycleMember &Member = C.Members[Index];
  if (!C.IsByInstance || !Member.Definition->isDependentContext())
    return nullptr;
  SmallVector<const ir::Expr *> Tests;
  for (auto [Parameter, Argument] :
       llvm::zip_equal(templateParameters(Member.Definition),
                       argumentsOf(Member.Instances.front()))) {
    if (!Parameter->getIdentifier())
      continue;
    std::string Name = Parameter->getName().str();
    if (!hasOnlyTypes(Argument)) {
      Tests.push_back(F.text(
          "static_cast<long long>(" + Name +
          ") == " + llvm::itostr(Argument.getAsIntegral().getExtValue())));
    } else if (isa<TemplateTypeParmDecl>(Parameter)) {
      auto Types = llvm::map_to_vector(
          typesAmong(Argument), [&](QualType Type) { return spell(Type, F); });
      Tests.push_back(F.primitive(
          ir::Primitive::SameTypes,
          {F.text(Parameter->isParameterPack() ? Name + "..." : Name),
           F.join(Types, ", ")}));
    } else {
      Tests.push_back(F.text("sizeof...(" + Name + ") == 0"));
    }
  }
  return Tests.empty() ? F.text("true") : F.join(Tests, " && ");
}

} // namespace unrecurse
