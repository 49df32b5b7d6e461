// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns the recursive components of the call graph into cycles of the
/// functions that the user wrote.

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "CallGraph.h"
#include "Directives.h"
#include "Families.h"
#include "Relays.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace unrecurse {

using InstanceMap =
    llvm::DenseMap<const FunctionDecl *, std::vector<const FunctionDecl *>>;

bool Cycle::isSelfRecursion() const {
  return llvm::all_of(Edges, [](const CallEdge &Edge) {
    return Edge.Kind == CallKind::Direct && Edge.Caller == Edge.Callee &&
           !isa<CXXConstructorDecl, CXXDestructorDecl>(Edge.Callee);
  });
}

/// The user's definition behind a node, if there is one.
static const FunctionDecl *memberFor(const CallNode &Node) {
  if (!Node.Function)
    return nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Node.Function);
  if (Method && Method->isLambdaStaticInvoker())
    return nullptr;
  const FunctionDecl &Written = writtenForm(*Node.Function);
  return isInSystemHeader(Written) ? nullptr : &Written;
}

static std::vector<CallEdge> edgesOf(const Component &Group) {
  std::vector<CallEdge> Edges;
  for (const CallNode *Caller : Group.Nodes) {
    if (!Caller->Function)
      continue;
    for (const LinkedCall &Call : Caller->Calls) {
      if (Call.Target->Component != Caller->Component)
        continue;
      for (const LinkedCall &Last : Call.Target->Function
                                        ? ArrayRef(Call)
                                        : ArrayRef(Call.Target->Calls))
        if (Last.Target->Component == Caller->Component)
          Edges.push_back({Caller->Function, Last.Target->Function,
                           Call.Site->Site, Call.Site->Loc, Call.Site->Kind});
    }
  }
  return Edges;
}

static void addCrossings(const Component &Group, Cycle &Into) {
  FunctionSet Recursive;
  for (const CallEdge &Edge : Into.Edges)
    Recursive.insert(Edge.Caller);
  for (const CallNode *Caller : Group.Nodes)
    for (const auto &[Target, Site] : Caller->Calls)
      if (Recursive.contains(Caller->Function) &&
          Recursive.contains(Target->Function) &&
          Target->Component != Caller->Component &&
          Site->Kind != CallKind::Implicit)
        Into.Crossings.push_back({Caller->Function, Target->Function,
                                  Site->Site, Site->Loc, Site->Kind});
}

/// Components that share a definition become one cycle.
static std::vector<Cycle> groupCycles(const CallGraph &Graph,
                                      const InstanceMap &Instances) {
  llvm::EquivalenceClasses<const FunctionDecl *> SameCycle;
  struct Recursion {
    const Component *Group;
    const FunctionDecl *First = nullptr;
    std::vector<CallEdge> Edges, Hops;
  };
  std::vector<Recursion> Recursive;
  for (const Component &Group : Graph.components()) {
    if (!Group.IsRecursive)
      continue;
    Recursion Own = {&Group, nullptr, edgesOf(Group)};
    Own.Hops = findRelays(Own.Edges);
    FunctionSet Relaying;
    for (const CallEdge &Hop : Own.Hops)
      Relaying.insert(Hop.Caller);
    for (const CallNode *Node : Group.Nodes)
      if (const FunctionDecl *Member = memberFor(*Node);
          Member && !Relaying.contains(Node->Function))
        SameCycle.unionSets(Own.First ? Own.First : (Own.First = Member),
                            Member);
    if (Own.First)
      Recursive.push_back(std::move(Own));
  }

  llvm::MapVector<const FunctionDecl *, Cycle> ByLeader;
  for (const Recursion &Own : Recursive) {
    Cycle &Found = ByLeader[SameCycle.getLeaderValue(Own.First)];
    if (Found.Members.empty())
      for (const FunctionDecl *Member : SameCycle.members(Own.First))
        Found.Members.push_back({Member, Instances.lookup(Member)});
    else
      ++Found.Components;
    llvm::append_range(Found.Edges, Own.Edges);
    llvm::append_range(Found.Hops, Own.Hops);
    // Components come after those that they call.
    if (Found.Components > 1)
      addCrossings(*Own.Group, Found);
  }

  std::vector<Cycle> Cycles;
  for (auto &[Leader, Found] : ByLeader)
    Cycles.push_back(std::move(Found));
  return Cycles;
}

static void sortBySource(std::vector<Cycle> &Cycles,
                         const SourceManager &Sources) {
  auto MemberBefore = [&](const CycleMember &A, const CycleMember &B) {
    return isBefore(A.Definition->getLocation(), B.Definition->getLocation(),
                    Sources);
  };
  for (Cycle &Found : Cycles) {
    llvm::sort(Found.Members, MemberBefore);
    llvm::sort(Found.Edges, [&](const CallEdge &A, const CallEdge &B) {
      // A refusal names the first call at fault, and the user's tell most.
      if (Sources.isInSystemHeader(A.Loc) != Sources.isInSystemHeader(B.Loc))
        return Sources.isInSystemHeader(B.Loc);
      if (A.Loc != B.Loc)
        return isBefore(A.Loc, B.Loc, Sources);
      return isBefore(A.Callee->getLocation(), B.Callee->getLocation(),
                      Sources);
    });
  }
  llvm::sort(Cycles, [&](const Cycle &A, const Cycle &B) {
    return MemberBefore(A.Members.front(), B.Members.front());
  });
}

/// A lambda in the text of another member is rewritten as a part of that one.
static void foldLambdas(Cycle &C) {
  auto Outermost = [&](const FunctionDecl *Function) {
    CycleMember *Found = nullptr;
    for (const DeclContext *Scope = Function; isLambdaCallOperator(Scope);) {
      Scope = cast<Decl>(Scope)->getParentFunctionOrMethod();
      for (CycleMember &Member : C.Members)
        if (Member.Definition == Scope)
          Found = &Member;
    }
    return Found;
  };
  llvm::DenseSet<const FunctionDecl *> Folded;
  for (const CycleMember &Member : C.Members)
    if (CycleMember *Owner = Outermost(Member.Definition)) {
      Owner->InnerLambdas.push_back(Member.Definition);
      Folded.insert(Member.Definition);
    }
  llvm::erase_if(C.Members, [&](const CycleMember &Member) {
    return Folded.contains(Member.Definition);
  });
}

/// Whether a template argument just hands on a template parameter.
static bool isHandedOn(const TemplateArgumentLoc &Written) {
  const TemplateArgument &Argument = Written.getArgument();
  if (Argument.getKind() == TemplateArgument::Type)
    return Argument.getAsType()->isTemplateTypeParmType();
  if (Argument.getKind() != TemplateArgument::Expression)
    return true;
  const auto *Name = dyn_cast<DeclRefExpr>(Argument.getAsExpr());
  return Name && isa<NonTypeTemplateParmDecl>(Name->getDecl());
}

/// `f<N - 1>()` and `f(rest...)` call other instantiations, and an unresolved
/// operator is most often a built-in one, so these do not count. Nor does a
/// call that another overload may take.
static bool seemsToCallItself(const FunctionDecl &Pattern,
                              const TargetInfo &Target) {
  bool HasPack = llvm::any_of(Pattern.parameters(), [](const ParmVarDecl *P) {
    return P->isParameterPack();
  });
  auto Calls = scanBody(Pattern, Target).Calls;
  return llvm::any_of(Calls, [&](const ScannedCall &Site) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Site.Site);
    if (!Call || !declaresSameEntity(Site.Callee, &Pattern) ||
        (HasPack && Call->getNumArgs() != Pattern.getNumParams()))
      return false;
    if (llvm::any_of(Calls, [&](const ScannedCall &Other) {
          return Other.Site == Call &&
                 !declaresSameEntity(Other.Callee, &Pattern);
        }))
      return false;
    const auto *Name =
        dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts());
    return !Name || (!isa<CXXOperatorCallExpr>(Call) &&
                     llvm::all_of(Name->template_arguments(), isHandedOn));
  });
}

CycleAnalysis analyzeCycles(ASTContext &Context, const BuildFacts &Build,
                            const Options &Opts, const FunctionSet &Apart) {
  const SourceManager &Sources = Context.getSourceManager();
  UserDeclarations User = findUserDeclarations(Context);
  CallGraph Graph(Context, User, *Build.Target, Opts.Host);
  InstanceMap Instances;
  for (const CallNode &Node : Graph.nodes())
    if (const FunctionDecl *Member = memberFor(Node))
      Instances[Member].push_back(Node.Function);

  CycleAnalysis Result;
  Result.Cycles = groupCycles(Graph, Instances);
  sortBySource(Result.Cycles, Sources);

  Directives Comments(Context, User, Build, Result.DirectiveErrors);
  // A directive is about its own cycle.
  auto MayJoin = [&](const FunctionDecl &Function) {
    return !Apart.contains(&Function) && !Comments.isDirected(Function);
  };
  if (joinFamilies(Graph, Opts, MayJoin, Result.Cycles))
    sortBySource(Result.Cycles, Sources);
  describeSurroundings(Context, Graph, Build, Opts, Result);

  for (Cycle &Found : Result.Cycles) {
    std::vector<const FunctionDecl *> Definitions;
    for (const CycleMember &Member : Found.Members)
      Definitions.push_back(Member.Definition);
    Found.Options = Comments.apply(Definitions, Opts.Defaults);
    foldLambdas(Found);
  }
  if (Build.HasOtherUnits)
    Result.Links = describeLinkage(Context, Graph, Comments, Build);
  for (const FunctionDecl *Function : User.Written)
    if (Function->isTemplated() && Function->doesThisDeclarationHaveABody() &&
        (Opts.Host || isMarkedForDevice(*Function)) &&
        Sources.isInMainFile(Function->getLocation()) &&
        &writtenForm(*Function) == Function && !Instances.contains(Function) &&
        seemsToCallItself(*Function, *Build.Target) &&
        !Comments.apply(Function, Opts.Defaults).Skip)
      Result.UninstantiatedTemplates.push_back(Function);
  llvm::sort(Result.DirectiveErrors,
             [&](const DirectiveError &A, const DirectiveError &B) {
               return isBefore(A.Loc, B.Loc, Sources);
             });
  return Result;
}

} // namespace unrecurse
