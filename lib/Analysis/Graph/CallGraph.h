// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The call graph of the user's code and all that it reaches. Unlike Clang's
/// own, it follows destructors, virtual calls and pointers.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_CALLGRAPH_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_CALLGRAPH_H

#include "BodyScan.h"
#include "Declarations.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <vector>

namespace unrecurse {

struct CallNode;

/// Where code runs, as a set of bits. The host counts only if its code is to be
/// rewritten.
using Sides = unsigned;
constexpr Sides DeviceSide = 1, HostSide = 2;

struct LinkedCall {
  CallNode *Target;
  /// Null in the calls of a dispatch node.
  const ScannedCall *Site;
};

/// A call of a user's function whose body is not in this translation unit.
struct OuterCall {
  const clang::FunctionDecl *Callee;
  /// As in LinkedCall.
  const ScannedCall *Site;
  Sides On;
};

/// A function with a body, or a dispatch node. One of those stands for all the
/// targets of similar indirect calls, which keeps the graph linear in size.
struct CallNode {
  /// Null in a dispatch node, and in that of a global variable's initialiser.
  const clang::FunctionDecl *Function = nullptr;
  BodyFacts Body;
  Sides RunsOn = 0;
  /// To the code that runs on one of its sides.
  std::vector<LinkedCall> Calls;
  std::vector<OuterCall> OuterCalls;
  bool IsAddressTaken = false;
  /// It dispatches on a class that no other file sees, or can derive from.
  bool HasAllTargets = false;
  /// Its index in CallGraph::components(), if it may be rewritten, or such code
  /// reaches it.
  std::optional<unsigned> Component;
};

/// A strongly connected component.
struct Component {
  std::vector<const CallNode *> Nodes;
  bool IsRecursive;
};

/// What a pointer's type has in common with every function that it may hold.
clang::QualType signatureOf(clang::QualType Function,
                            const clang::ASTContext &Context);

class CallGraph {
public:
  CallGraph(const clang::ASTContext &Context, const UserDeclarations &User,
            const TargetInfo &Target, bool LinksHostCode);
  CallGraph(const CallGraph &) = delete;
  CallGraph &operator=(const CallGraph &) = delete;

  /// Host code too, as it shows which kernels there are and how they start.
  const std::deque<CallNode> &nodes() const { return Nodes; }
  /// Callees come before their callers.
  const std::vector<Component> &components() const { return Components; }

  const TargetInfo &target() const { return Target; }
  bool hasMain() const;

private:
  CallNode *nodeFor(const clang::FunctionDecl *Function);
  void addGlobal(const clang::VarDecl &Global);
  void discoverFrom(const CallNode &Node);
  void indexIndirectTargets();

  Sides sidesOf(const clang::FunctionDecl &Function) const;
  void link(CallNode &Caller);
  void addCall(CallNode &Caller, const clang::FunctionDecl &Callee,
               const ScannedCall *Site);
  CallNode &virtualDispatch(const clang::CXXMethodDecl &Method,
                            const clang::CXXRecordDecl &Object, Sides From);
  CallNode &pointerDispatch(const ScannedCall &Site, Sides From);
  void findComponents();

  const clang::ASTContext &Context;
  const TargetInfo &Target;
  bool LinksHostCode;
  std::deque<CallNode> Nodes;
  std::vector<Component> Components;
  llvm::DenseMap<const clang::FunctionDecl *, CallNode *> FunctionNodes;
  llvm::DenseSet<const clang::Decl *> SeenGlobalsAndClasses;

  using Functions = std::vector<const clang::FunctionDecl *>;
  /// By canonical declaration; each list holds indirect overriders too.
  llvm::DenseMap<const clang::CXXMethodDecl *, Functions> Overriders;
  llvm::DenseMap<clang::QualType, Functions> AddressTaken;
  llvm::DenseMap<std::tuple<const clang::Decl *, const clang::Decl *, Sides>,
                 CallNode *>
      VirtualDispatches;
  llvm::DenseMap<std::tuple<clang::QualType, const clang::Decl *, Sides>,
                 CallNode *>
      PointerDispatches;
};

// What is read off the graph.

/// Fills in the kernels and the facts of \p Found, which has its cycles.
void describeSurroundings(const clang::ASTContext &Context,
                          const CallGraph &Graph, const BuildFacts &Build,
                          const Options &Opts, CycleAnalysis &Found);

class Directives;

/// Sums up how a unit calls others, and is called by them.
Linkage describeLinkage(clang::ASTContext &Context, const CallGraph &Graph,
                        const Directives &Comments, const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_CALLGRAPH_H
