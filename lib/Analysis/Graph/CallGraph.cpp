// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Discovers functions from the user's code outward, then links their calls.

#include "CallGraph.h"
#include "InferQualifiers.h"
#include "RuntimeCalls.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

template <> struct llvm::GraphTraits<unrecurse::CallNode *> {
  using NodeRef = unrecurse::CallNode *;
  static NodeRef target(const unrecurse::LinkedCall &Call) {
    return Call.Target;
  }
  using ChildIteratorType =
      mapped_iterator<std::vector<unrecurse::LinkedCall>::iterator,
                      decltype(&target)>;

  static NodeRef getEntryNode(NodeRef Node) { return Node; }
  static ChildIteratorType child_begin(NodeRef Node) {
    return {Node->Calls.begin(), &target};
  }
  static ChildIteratorType child_end(NodeRef Node) {
    return {Node->Calls.end(), &target};
  }
};

namespace unrecurse {

QualType signatureOf(QualType Function, const ASTContext &Context) {
  const auto *Type = Function->getAs<FunctionProtoType>();
  if (!Type)
    return Function.getCanonicalType();
  // A pointer may drop `noexcept` and `noreturn`, so they do not tell apart.
  FunctionProtoType::ExtProtoInfo Plain;
  Plain.Variadic = Type->isVariadic();
  return Context
      .getFunctionType(Type->getReturnType(), Type->getParamTypes(), Plain)
      .getCanonicalType();
}

/// Whether an object known to derive from \p Object can have \p Class as a
/// part. With virtual bases, a sibling's overrider can be the final one.
static bool mayBePartOf(const CXXRecordDecl &Class,
                        const CXXRecordDecl &Object) {
  return declaresSameEntity(&Class, &Object) || Class.getNumVBases() > 0 ||
         Class.isDerivedFrom(&Object) || Object.isDerivedFrom(&Class);
}

CallGraph::CallGraph(const ASTContext &Context, const UserDeclarations &User,
                     const TargetInfo &Target, bool LinksHostCode)
    : Context(Context), Target(Target), LinksHostCode(LinksHostCode) {
  for (const FunctionDecl *Definition : User.Definitions)
    nodeFor(Definition);
  for (const VarDecl *Global : User.Globals)
    addGlobal(*Global->getCanonicalDecl());
  // Both loops append to Nodes.
  for (size_t I = 0; I < Nodes.size(); ++I)
    discoverFrom(Nodes[I]);
  if (!Target.HasQualifiers)
    inferQualifiers(Nodes);
  indexIndirectTargets();
  for (size_t I = 0; I < Nodes.size(); ++I)
    link(Nodes[I]);
  findComponents();
}

bool CallGraph::hasMain() const {
  return llvm::any_of(Nodes, [](const CallNode &Node) {
    return Node.Function && Node.Function->isMain();
  });
}

CallNode *CallGraph::nodeFor(const FunctionDecl *Function) {
  const FunctionDecl *Definition = nullptr;
  if (!Function || !Function->hasBody(Definition) || Definition->isTemplated())
    return nullptr;
  CallNode *&Node = FunctionNodes[Definition];
  if (!Node)
    Node = &Nodes.emplace_back(
        CallNode{Definition, scanBody(*Definition, Target)});
  return Node;
}

void CallGraph::addGlobal(const VarDecl &Global) {
  if (SeenGlobalsAndClasses.insert(&Global).second &&
      Global.getAnyInitializer())
    Nodes.push_back({nullptr, scanInitializer(Global, Target)});
}

void CallGraph::discoverFrom(const CallNode &Node) {
  for (const ScannedCall &Call : Node.Body.Calls)
    nodeFor(Call.Callee);
  for (const FunctionDecl *Callee : Node.Body.CalledAtCompileTime)
    nodeFor(Callee);
  for (const FunctionDecl *Function : Node.Body.AddressesTaken)
    nodeFor(Function);
  for (const KernelUse &Use : Node.Body.KernelUses)
    nodeFor(Use.Kernel);
  for (const VarDecl *Global : Node.Body.Globals)
    addGlobal(*Global);

  // Once an object is built, its virtual functions can be called.
  const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(Node.Function);
  if (!Constructor ||
      !SeenGlobalsAndClasses.insert(Constructor->getParent()).second)
    return;
  for (const CXXMethodDecl *Method : Constructor->getParent()->methods())
    if (Method->isVirtual())
      nodeFor(Method);
}

void CallGraph::indexIndirectTargets() {
  llvm::SetVector<const FunctionDecl *> Taken;
  for (const CallNode &Node : Nodes) {
    for (const FunctionDecl *Function : Node.Body.AddressesTaken)
      Taken.insert(Function->getCanonicalDecl());
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Node.Function);
    if (!Method)
      continue;
    llvm::SetVector<const CXXMethodDecl *> Overridden;
    Overridden.insert_range(Method->getCanonicalDecl()->overridden_methods());
    for (size_t I = 0; I < Overridden.size(); ++I) {
      Overriders[Overridden[I]->getCanonicalDecl()].push_back(Method);
      Overridden.insert_range(Overridden[I]->overridden_methods());
    }
  }
  for (const FunctionDecl *Function : Taken) {
    AddressTaken[signatureOf(Function->getType(), Context)].push_back(Function);
    if (CallNode *Node = nodeFor(Function))
      Node->IsAddressTaken = true;
  }
}

Sides CallGraph::sidesOf(const FunctionDecl &Function) const {
  bool OnDevice = isCallableOnDevice(Function);
  bool OnHost = LinksHostCode && isCallableOnHost(Function);
  return (OnDevice ? DeviceSide : 0) | (OnHost ? HostSide : 0);
}

void CallGraph::link(CallNode &Caller) {
  if (!Caller.Function)
    return;
  Caller.RunsOn =
      isKernel(*Caller.Function) ? DeviceSide : sidesOf(*Caller.Function);
  if (!Caller.RunsOn)
    return;
  for (const ScannedCall &Site : Caller.Body.Calls) {
    if (Site.Kind == CallKind::Pointer)
      Caller.Calls.push_back({&pointerDispatch(Site, Caller.RunsOn), &Site});
    else if (Site.Kind == CallKind::Virtual)
      Caller.Calls.push_back(
          {&virtualDispatch(*cast<CXXMethodDecl>(Site.Callee), *Site.Object,
                            Caller.RunsOn),
           &Site});
    else
      addCall(Caller, *Site.Callee, &Site);
  }
}

void CallGraph::addCall(CallNode &Caller, const FunctionDecl &Callee,
                        const ScannedCall *Site) {
  Sides Common = Caller.RunsOn & sidesOf(*Callee.getMostRecentDecl());
  if (!Common)
    return;
  if (CallNode *Node = nodeFor(&Callee))
    Caller.Calls.push_back({Node, Site});
  else if (!isSuppliedByToolkit(Callee, Target))
    Caller.OuterCalls.push_back({&Callee, Site, Common});
}

CallNode &CallGraph::virtualDispatch(const CXXMethodDecl &Method,
                                     const CXXRecordDecl &Object, Sides From) {
  auto [Entry, IsNew] = VirtualDispatches.try_emplace(
      {Method.getCanonicalDecl(), Object.getCanonicalDecl(), From});
  if (!IsNew)
    return *Entry->second;
  CallNode &Dispatch = *(Entry->second = &Nodes.emplace_back());
  Dispatch.RunsOn = From;
  Dispatch.HasAllTargets =
      Object.hasDefinition() && !isInHeader(*Object.getDefinition());
  // No object is of an abstract class, and each other has its own destructor.
  auto MayRun = [](const FunctionDecl *Callee) {
    return !isa<CXXDestructorDecl>(Callee) ||
           !cast<CXXMethodDecl>(Callee)->getParent()->isAbstract();
  };
  if (!Method.getCanonicalDecl()->isPureVirtual() && MayRun(&Method))
    addCall(Dispatch, Method, nullptr);
  for (const FunctionDecl *Callee : Overriders[Method.getCanonicalDecl()])
    if (MayRun(Callee) &&
        mayBePartOf(*cast<CXXMethodDecl>(Callee)->getParent(), Object))
      addCall(Dispatch, *Callee, nullptr);
  return Dispatch;
}

CallNode &CallGraph::pointerDispatch(const ScannedCall &Site, Sides From) {
  QualType Signature = signatureOf(Site.Pointee, Context);
  auto [Entry, IsNew] =
      PointerDispatches.try_emplace({Signature, Site.Object, From});
  if (!IsNew)
    return *Entry->second;
  CallNode &Dispatch = *(Entry->second = &Nodes.emplace_back());
  Dispatch.RunsOn = From;
  for (const FunctionDecl *Callee : AddressTaken[Signature]) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    if (bool(Site.Object) !=
        (Method && Method->isImplicitObjectMemberFunction()))
      continue;
    if (Method && Method->isVirtual())
      llvm::append_range(
          Dispatch.Calls,
          virtualDispatch(*Method, *Method->getParent(), From).Calls);
    else
      addCall(Dispatch, *Callee, nullptr);
  }
  return Dispatch;
}

void CallGraph::findComponents() {
  CallNode Root;
  for (CallNode &Node : Nodes)
    if (Node.Function &&
        (isMarkedForDevice(*Node.Function) || (Node.RunsOn & HostSide)) &&
        !Node.Function->isConsteval())
      Root.Calls.push_back({&Node, nullptr});
  for (auto It = llvm::scc_begin(&Root); It->front() != &Root; ++It) {
    for (CallNode *Node : *It)
      Node->Component = Components.size();
    Components.push_back({{It->begin(), It->end()}, It.hasCycle()});
  }
}

} // namespace unrecurse
