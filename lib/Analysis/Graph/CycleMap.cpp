// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Indexes the members of a cycle by their definitions.

#include "unrecurse/Analysis/Graph/CycleMap.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace unrecurse {

CycleMap::CycleMap(const Cycle &C, const CycleFacts &Facts)
    : C(C), Facts(Facts) {
  for (auto [Index, Member] : llvm::enumerate(C.Members)) {
    Indices[Member.Definition] = Index;
    for (const FunctionDecl *Lambda : Member.InnerLambdas)
      Indices[Lambda] = Index;
    if (C.IsByInstance)
      Indices[Member.Instances.front()] = Index;
  }
  EdgesFrom.resize(C.Members.size());
  for (const CallEdge &Edge : C.Edges)
    if (std::optional<unsigned> Index = indexOf(Edge.Caller))
      EdgesFrom[*Index].push_back(&Edge);
}

bool CycleMap::isSharedWithOtherFiles() const {
  // Only the function around a lambda can instantiate it.
  const FunctionDecl *First = C.Members.front().Definition;
  const DeclContext *Enclosing = isLambdaCallOperator(First)
                                     ? First->getParentFunctionOrMethod()
                                     : nullptr;
  return Facts.SharedWithOtherFiles && !C.IsByInstance &&
         (!First->isTemplated() || isInHeader(*First)) &&
         (!Enclosing || Enclosing->isDependentContext());
}

bool CycleMap::namesInstances() const {
  return C.IsByInstance &&
         (C.Members.size() > 1 || C.Members.front()
                                      .Definition->getReturnType()
                                      ->getContainedDeducedType());
}

std::optional<unsigned> CycleMap::indexOf(const FunctionDecl *Function) const {
  auto It = Indices.find(patternOf(Function));
  if (It == Indices.end())
    return std::nullopt;
  return C.IsByInstance
             ? Indices.lookup_or(&outermostFunction(*Function), It->second)
             : It->second;
}

bool CycleMap::isInnerLambda(const FunctionDecl *Function) const {
  std::optional<unsigned> Index = indexOf(Function);
  return Index && C.Members[*Index].Definition != patternOf(Function);
}

const FunctionDecl *CycleMap::ownerOf(const FunctionDecl *Function) const {
  if (!isInnerLambda(Function))
    return Function;
  return ownerOf(cast<FunctionDecl>(Function->getParentFunctionOrMethod()));
}

} // namespace unrecurse
