// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the blocks where all arms of a branch meet, which need no step.

#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

class JoinFinder {
public:
  explicit JoinFinder(const Function &F)
      : F(F), Predecessors(F.predecessors()) {}

  /// The step that every way out of a tree of blocks leads to, and how many
  /// ways there are.
  struct WayOut {
    Block *Step = nullptr;
    unsigned Edges = 0;
  };

  WayOut visit(Block *B, unsigned Nesting) {
    std::optional<WayOut> All;
    for (Block *Target : B->Last.Targets) {
      if (Target->Resumes)
        continue;
      WayOut Own = Target->IsStep || Target == F.Exit
                       ? WayOut{Target, 1}
                       : visit(Target, Nesting + 1);
      if (All)
        Own = {Own.Step == All->Step ? Own.Step : nullptr,
               Own.Edges + All->Edges};
      All = Own;
    }
    if (!All || B->Last.Is == Terminator::Kind::Escape || B->Last.IsConstant)
      return {};
    Block *Join = All->Step;
    if (B->Last.Is != Terminator::Kind::Branch || !Join || Join == F.Entry ||
        Join == F.Exit || Predecessors[Join].size() != All->Edges ||
        Join->CompiledIf != B->CompiledIf || Nesting > MaxNesting)
      return *All;
    B->Join = Join;
    Join->IsStep = false;
    Join->IsJoin = true;
    return visit(Join, Nesting + 1);
  }

private:
  static constexpr unsigned MaxNesting = 16;

  const Function &F;
  DenseMap<const Block *, SmallVector<Block *, 2>> Predecessors;
};

} // namespace

void findJoins(Function &F) {
  // A join is in the scope of what its branch's step declares.
  StringSet<> Names;
  for (const Variable &Var : F.variables())
    if (!Var.Name.empty() && !Names.insert(Var.Name).second)
      return;
  JoinFinder Finder(F);
  for (Block *B : F.Blocks)
    if (B->IsStep)
      Finder.visit(B, 0);
}

} // namespace unrecurse
