// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A recursive function may call another in place of itself. As nested loops
/// they keep lanes apart: those that enter the inner one run it to its end
/// while the others wait. A family is such cycles in one loop.

#include "Families.h"
#include "Reach.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace clang;

namespace unrecurse {

/// A turn of the loop takes longer with each function that some lane is in.
static constexpr unsigned MaxFamily = 64;

static bool isPlainFunction(const FunctionDecl &Function) {
  return !Function.isTemplated() && !Function.isTemplateInstantiation() &&
         !Function.isConstexpr() && !Function.getParentFunctionOrMethod() &&
         !isLambdaCallOperator(&Function) && !isVirtual(&Function) &&
         !isa<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
         isMarkedForDevice(Function);
}

static FileID fileOf(const FunctionDecl &Function) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  return SM.getFileID(SM.getExpansionLoc(Function.getLocation()));
}

static bool endsInReturn(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return !Block->body_empty() && endsInReturn(Block->body_back());
  return isa<ReturnStmt>(S);
}

/// A `return` is an arm by itself, as all that precedes it may have returned.
static SmallVector<const Stmt *> armsOf(const Stmt *S) {
  if (isa<ReturnStmt>(S))
    return {S};
  if (const auto *If = dyn_cast<IfStmt>(S))
    return {If->getThen(), If->getElse()};
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return {Choice->getTrueExpr(), Choice->getFalseExpr()};
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return llvm::to_vector_of<const Stmt *>(Switch->getBody()->children());
  return {};
}

/// Whether \p Caller, of the cycle \p C, makes the call \p Site where it could
/// have made one of the cycle's.
static bool handsOver(const FunctionDecl &Caller, const Cycle &C,
                      const Stmt *Site) {
  llvm::DenseSet<const Stmt *> Own;
  for (const CallEdge &Edge : C.Edges)
    Own.insert(Edge.Site);
  auto Recurses = [&](const Stmt *In) {
    return anyNode(In, [&](const Stmt *S) { return Own.contains(S); });
  };
  return anyNode(Caller.getBody(), [&](const Stmt *Branch) {
    return llvm::any_of(armsOf(Branch), [&](const Stmt *Arm) {
      return anyNode(Arm, [&](const Stmt *S) { return S == Site; }) &&
             !Recurses(Arm) && (endsInReturn(Arm) || Recurses(Branch));
    });
  });
}

namespace {

class Joiner {
public:
  Joiner(const CallGraph &Graph, const Options &Opts, FunctionFilter IsFree,
         std::vector<Cycle> &Cycles)
      : Opts(Opts), Cycles(Cycles), Groups(Cycles.size()) {
    for (auto [Index, C] : llvm::enumerate(Cycles)) {
      Sizes.push_back(C.Members.size());
      MayJoin.push_back(mayJoin(C, IsFree));
      for (const CycleMember &Member : C.Members) {
        CycleOf[Member.Definition] = Index;
        Recursive.insert(Member.Definition);
      }
    }
    for (const CallNode &Node : Graph.nodes())
      if (Node.Function && isMarkedForDevice(*Node.Function))
        addCalls(Node);
  }

  bool run() {
    for (const CallEdge &Call : Calls)
      if (auto From = CycleOf.find(Call.Caller);
          From != CycleOf.end() &&
          areAlike(From->second, groupOf(Call.Callee)) &&
          handsOver(*Call.Caller, Cycles[From->second], Call.Site))
        join(From->second, groupOf(Call.Callee));
    for (Alternatives &Entry : Entries)
      joinArms(Entry);

    std::vector<bool> IsJoined = findWorthwhile();
    for (const CallEdge &Call : Calls)
      if (unsigned To = groupOf(Call.Callee); IsJoined[To] &&
                                              CycleOf.contains(Call.Caller) &&
                                              groupOf(Call.Caller) == To)
        Cycles[To].Edges.push_back(Call);
    for (const Alternatives &Entry : Entries)
      if (unsigned To = groupOf(Entry.Arms.front());
          Entry.Arms.size() > 1 && (IsJoined[To] || isOneCycle(To)))
        Cycles[To].Entries.push_back(Entry);
    for (auto [Index, C] : llvm::enumerate(Cycles))
      if (unsigned To = Groups.findLeader(Index); IsJoined[To] && To != Index) {
        Cycles[To].IsFamily = true;
        llvm::append_range(Cycles[To].Members, std::exchange(C.Members, {}));
        llvm::append_range(Cycles[To].Edges, C.Edges);
      }
    llvm::erase_if(Cycles, [](const Cycle &C) { return C.Members.empty(); });
    return llvm::is_contained(IsJoined, true);
  }

private:
  /// A depth or a promise is about one cycle.
  bool mayJoin(const Cycle &C, FunctionFilter IsFree) const {
    const CycleOptions &Asked = Opts.Defaults;
    return !Opts.DisabledPasses.contains(Pass::Families) && !Asked.MaxDepth &&
           Asked.Stack < StackKind::Block &&
           llvm::all_of(
               C.Members,
               [&](const CycleMember &Member) {
                 return isPlainFunction(*Member.Definition) &&
                        IsFree(*Member.Definition);
               }) &&
           llvm::all_of(
               C.Edges,
               [](const CallEdge &Edge) {
                 return Edge.Kind == CallKind::Direct;
               });
  }

  void addCalls(const CallNode &Node) {
    size_t Before = Calls.size();
    for (const LinkedCall &Call : Node.Calls)
      if (Call.Site->Kind == CallKind::Direct &&
          Call.Target->Component != Node.Component &&
          CycleOf.contains(Call.Target->Function))
        Calls.push_back({Node.Function, Call.Target->Function, Call.Site->Site,
                         Call.Site->Loc, CallKind::Direct});
    if (Calls.size() > Before + 1 && !CycleOf.contains(Node.Function) &&
        isPlainFunction(*Node.Function) &&
        !Opts.DisabledPasses.contains(Pass::FirstCalls))
      llvm::append_range(Entries, findAlternatives(*Node.Function, Recursive));
  }

  unsigned groupOf(const FunctionDecl *Function) const {
    return Groups.findLeader(CycleOf.at(Function));
  }
  unsigned groupOf(const Alternatives::Arm &Arm) const {
    return groupOf(Arm.Call->getDirectCallee()->getDefinition());
  }
  bool isOneCycle(unsigned Group) const {
    return Sizes[Group] == Cycles[Group].Members.size();
  }

  bool areAlike(unsigned One, unsigned Other) const {
    const FunctionDecl &A = *Cycles[One].Members.front().Definition,
                       &B = *Cycles[Other].Members.front().Definition;
    return MayJoin[One] && MayJoin[Other] && fileOf(A) == fileOf(B) &&
           ASTContext::hasSameType(A.getReturnType(), B.getReturnType());
  }

  void join(unsigned One, unsigned Other) {
    One = Groups.findLeader(One);
    Other = Groups.findLeader(Other);
    if (unsigned Size = Sizes[One] + Sizes[Other];
        One != Other && Size <= MaxFamily)
      Sizes[Groups.join(One, Other)] = Size;
  }

  /// Keeps the arms that one loop serves. A lone function stays out, as its
  /// loop in place is faster.
  void joinArms(Alternatives &Entry) {
    auto IsInMachine = [&](const Alternatives::Arm &Arm) {
      return Sizes[groupOf(Arm)] > 1;
    };
    auto First = llvm::find_if(Entry.Arms, IsInMachine);
    Alternatives::Arm Lead = First == Entry.Arms.end() ? Entry.Arms[0] : *First;
    for (const Alternatives::Arm &Arm : Entry.Arms)
      if (IsInMachine(Arm) && areAlike(groupOf(Lead), groupOf(Arm)))
        join(groupOf(Lead), groupOf(Arm));
    llvm::erase_if(Entry.Arms, [&](const Alternatives::Arm &Arm) {
      return groupOf(Arm) != groupOf(Lead);
    });
  }

  /// For each group's leader, whether the group is to be a family.
  std::vector<bool> findWorthwhile() const {
    std::vector<bool> IsJoined;
    for (unsigned Index : llvm::seq<unsigned>(Cycles.size()))
      IsJoined.push_back(Groups.findLeader(Index) == Index &&
                         !isOneCycle(Index));
    llvm::DenseSet<const Stmt *> Merged;
    for (const Alternatives &Entry : Entries)
      for (const Alternatives::Arm &Arm : llvm::drop_begin(Entry.Arms))
        Merged.insert(Arm.Call);
    llvm::DenseMap<std::pair<const FunctionDecl *, unsigned>, unsigned> Sites;
    for (const CallEdge &Call : Calls)
      if (unsigned To = groupOf(Call.Callee);
          !(CycleOf.contains(Call.Caller) && groupOf(Call.Caller) == To) &&
          !Merged.contains(Call.Site) &&
          ++Sites[{Call.Caller, To}] > MaxFamilyEntries)
        IsJoined[To] = false;
    return IsJoined;
  }

  const Options &Opts;
  std::vector<Cycle> &Cycles;
  CycleIndex CycleOf;
  FunctionSet Recursive;
  /// The direct calls into a cycle from outside it.
  std::vector<CallEdge> Calls;
  std::vector<Alternatives> Entries;
  llvm::IntEqClasses Groups;
  /// By cycle. A leader's size counts the functions of its whole group.
  std::vector<unsigned> Sizes;
  std::vector<bool> MayJoin;
};

} // namespace

bool joinFamilies(const CallGraph &Graph, const Options &Opts,
                  FunctionFilter IsFree, std::vector<Cycle> &Cycles) {
  return Joiner(Graph, Opts, IsFree, Cycles).run();
}

} // namespace unrecurse
