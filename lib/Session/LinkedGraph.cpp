// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Resolves the calls between units, and finds the cycles that they close.

#include "LinkedGraph.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace {

/// A node with only those of its edges that stay in a part of the graph.
struct PartNode {
  const unrecurse::LinkedNode *Node = nullptr;
  std::vector<const PartNode *> Targets;
};

} // namespace

template <> struct llvm::GraphTraits<const PartNode *> {
  using NodeRef = const PartNode *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;

  static NodeRef getEntryNode(NodeRef Node) { return Node; }
  static ChildIteratorType child_begin(NodeRef Node) {
    return Node->Targets.begin();
  }
  static ChildIteratorType child_end(NodeRef Node) {
    return Node->Targets.end();
  }
};

namespace unrecurse {

LinkedGraph::LinkedGraph(ArrayRef<UnitSummary> Units) {
  for (const UnitSummary &Unit : Units)
    for (const UnitFunction &Function : Unit.Links.Functions)
      if (!Unit.Result.IsUnfit)
        Functions.push_back({&Function, &Unit.Links});

  for (LinkedNode &Node : Functions) {
    const LinkedNode *FirstOfUnit =
        &Node - (Node.Function - Node.Owner->Functions.data());
    for (const std::string &Symbol : Node.Function->Symbols)
      Symbols[Symbol].Targets.push_back(&Node);
    for (const UnitCall &Call : Node.Function->Calls) {
      const auto *Index = std::get_if<unsigned>(&Call.Target);
      Node.Targets.push_back(
          Index ? FirstOfUnit + *Index
                : &Symbols[std::get<std::string>(Call.Target)]);
    }
  }
}

/// Each keeps the order that its nodes have in \p Nodes.
static std::vector<LinkedCycle>
findCyclesAmong(ArrayRef<const LinkedNode *> Nodes) {
  MapVector<const LinkedNode *, PartNode> Part;
  for (const LinkedNode *Node : Nodes)
    Part[Node].Node = Node;
  PartNode Root;
  for (auto &[Node, Copy] : Part) {
    Root.Targets.push_back(&Copy);
    for (const LinkedNode *Target : Node->Targets)
      if (const auto *Inside = Part.find(Target); Inside != Part.end())
        Copy.Targets.push_back(&Inside->second);
  }

  std::vector<LinkedCycle> Cycles;
  for (auto It = scc_begin(&std::as_const(Root)); It->front() != &Root; ++It) {
    std::vector<const PartNode *> Members = *It;
    if (!It.hasCycle() || all_of(Members, [](const PartNode *Member) {
          return Member->Node->Function;
        }))
      continue;
    llvm::sort(Members);
    append_range(Cycles.emplace_back(),
                 map_range(Members, std::mem_fn(&PartNode::Node)));
  }
  return Cycles;
}

static const Linkage *programOf(const LinkedNode *Node) {
  return Node->Owner && Node->Owner->HasMain ? Node->Owner : nullptr;
}

std::vector<LinkedCycle> LinkedGraph::findCycles() const {
  std::vector<const LinkedNode *> All;
  append_range(All, make_pointer_range(Functions));
  for (const auto &Symbol : Symbols)
    All.push_back(&Symbol.second);

  std::vector<LinkedCycle> Cycles;
  for (LinkedCycle &Cycle : findCyclesAmong(All)) {
    SetVector<const Linkage *> Programs;
    Programs.insert_range(map_range(Cycle, programOf));
    Programs.remove(nullptr);
    if (Programs.empty()) {
      Cycles.push_back(std::move(Cycle));
      continue;
    }
    for (const Linkage *Program : Programs)
      append_range(
          Cycles,
          findCyclesAmong(filter_to_vector(Cycle, [&](const LinkedNode *Node) {
            return !programOf(Node) || programOf(Node) == Program;
          })));
  }
  for (LinkedCycle &Cycle : Cycles)
    erase_if(Cycle, [](const LinkedNode *Node) { return !Node->Function; });
  // The addresses follow the order of the units.
  llvm::sort(Cycles);
  return Cycles;
}

} // namespace unrecurse
