// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Propagates effects from callees to callers in one pass over the components.

#include "Reach.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace unrecurse {

void Reach::merge(const Reach &Other) {
  Cycles |= Other.Cycles;
  SharedVariables |= Other.SharedVariables;
  LocalBytes = std::max(LocalBytes, Other.LocalBytes);
  CodeSize = std::max(CodeSize, Other.CodeSize);
  if (Hazard.empty())
    Hazard = Other.Hazard;
  CallsIndirectly |= Other.CallsIndirectly;
  CallsOtherFile |= Other.CallsOtherFile;
  HasSkippedCode |= Other.HasSkippedCode;
}

ReachTable::ReachTable(const CallGraph &Graph, const CycleIndex &CycleOf,
                       const SkippedCode &Skipped, bool LinksOtherFiles) {
  for (const Component &Group : Graph.components()) {
    Reach Sum;
    uint64_t OwnLocalBytes = 0, OwnCodeSize = 0;
    for (const CallNode *Node : Group.Nodes) {
      Sum.merge(ownEffects(*Node, Skipped, Graph.target()));
      // The linker may bring overriders and pointers from any file.
      Sum.CallsOtherFile |=
          !Node->Function && !Node->HasAllTargets && LinksOtherFiles;
      OwnCodeSize += Node->Body.CodeSize;
      if (auto Cycle = CycleOf.find(Node->Function); Cycle != CycleOf.end())
        Sum.Cycles.set(Cycle->second);
      else
        OwnLocalBytes += Node->Body.LocalBytes;
      for (const LinkedCall &Call : Node->Calls)
        if (Call.Target->Component != Node->Component)
          Sum.merge(of(*Call.Target));
    }
    Sum.LocalBytes += OwnLocalBytes;
    Sum.CodeSize += OwnCodeSize;
    Components.push_back(std::move(Sum));
  }
}

Reach ReachTable::ownEffects(const CallNode &Node, const SkippedCode &Skipped,
                             const TargetInfo &Target) {
  Reach Own;
  Own.CallsOtherFile = llvm::any_of(Node.OuterCalls, [](const OuterCall &Call) {
    return Call.On & DeviceSide;
  });
  Own.CallsIndirectly = !Node.Function;
  if (!Node.Function)
    return Own;
  Own.HasSkippedCode = Skipped.hasBranchIn(*Node.Function);
  if (Node.Body.HasErrors)
    Own.Hazard = "reaches code that Clang could not parse";
  if (Skipped.hasWordIn(*Node.Function, Target.SharedQualifier))
    Own.Hazard = "declares shared memory in code that was not parsed";
  if (Node.Body.DeclaresSharedInAsm)
    Own.Hazard = "declares shared memory in inline assembly";
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Node.Function);
      Method && TargetInfo::isGridBarrier(plainName(Method->getParent()),
                                          plainName(Method)))
    Own.Hazard = "synchronises its whole grid";
  for (const VarDecl *Global : Node.Body.Globals) {
    if (!Global->hasAttr<CUDASharedAttr>())
      continue;
    if (Global->hasExternalStorage() || !sizeInBytes(*Global)) {
      Own.Hazard = "uses dynamic shared memory";
      continue;
    }
    auto [Entry, IsNew] = SharedIndices.insert({Global, SharedIndices.size()});
    if (IsNew)
      SharedVariables.push_back(Global);
    Own.SharedVariables.set(Entry->second);
  }
  return Own;
}

const Reach &ReachTable::of(const CallNode &Node) const {
  return Components[Node.Component.value()];
}

uint64_t
ReachTable::sharedBytes(const llvm::SparseBitVector<> &Variables) const {
  uint64_t Alignment = 1;
  for (unsigned Index : Variables) {
    const VarDecl *Variable = SharedVariables[Index];
    Alignment = std::max<uint64_t>(
        Alignment,
        Variable->getASTContext().getDeclAlign(Variable).getQuantity());
  }
  uint64_t Bytes = 0;
  for (unsigned Index : Variables)
    Bytes += llvm::alignTo(sizeInBytes(*SharedVariables[Index]).value_or(0),
                           Alignment);
  return Bytes;
}

} // namespace unrecurse
