// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Clean-ups of the control-flow graph, tail calls, and shared resume points.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

using namespace llvm;

namespace unrecurse {

using namespace ir;

static void skipEmptyBlocks(Function &F) {
  auto Predecessors = F.predecessors();
  for (Block *B : F.Blocks) {
    for (Block *&Target : B->Last.Targets) {
      SmallPtrSet<Block *, 4> Passed;
      while (Target->onlyJumps() && !Target->Resumes &&
             !Target->IsInsideStatement && Passed.insert(Target).second) {
        Block *Next = Target->Last.Targets.front();
        // As an arm of its branch, a block of comments costs nothing.
        if (!Target->Instructions.empty() && Predecessors[Target].size() == 1 &&
            B->Last.Targets.size() > 1)
          break;
        Block Carried;
        moveComments(*Target, Carried);
        Next->Instructions.insert(Next->Instructions.begin(),
                                  Carried.Instructions.begin(),
                                  Carried.Instructions.end());
        Target = Next;
      }
    }
  }
}

static void joinStraightLines(Function &F) {
  auto Predecessors = F.predecessors();
  DenseSet<Block *> Absorbed;
  for (Block *B : F.Blocks) {
    if (Absorbed.contains(B) || B->IsInsideStatement)
      continue;
    while (B->Last.Is == Terminator::Kind::Jump) {
      Block *Next = B->Last.Targets.front();
      if (Next == B || Next == F.Entry || Next == F.Exit ||
          Next->CompiledIf != B->CompiledIf || Predecessors[Next].size() != 1)
        break;
      append_range(B->Instructions, Next->Instructions);
      B->Last = Next->Last;
      Absorbed.insert(Next);
    }
  }
}

void simplifyGraph(Function &F) {
  F.reorder();
  skipEmptyBlocks(F);
  F.reorder();
  joinStraightLines(F);
  F.reorder();
}

bool findTailCalls(Function &F) {
  bool Changed = false;
  for (Block *B : F.Blocks) {
    if (!B->Last.suspends() || skipJumps(B->Last.Targets.front()) != F.Exit)
      continue;
    moveComments(*B->Last.Targets.front(), *B);
    B->Last.Targets.clear();
    Changed = true;
  }
  return Changed;
}

/// A key that is equal for resume points that do the same, if \p B only changes
/// counters back and jumps.
static std::optional<std::string> undoneChanges(const Block &B) {
  if (B.Last.Is != Terminator::Kind::Jump)
    return std::nullopt;
  std::string Key;
  for (const Instruction &I : B.Instructions) {
    if (I.isComment())
      continue;
    if (I.Is != Instruction::Kind::Define || !I.Var->lives(Home::Recomputed))
      return std::nullopt;
    const Expr *Amount = I.Value->Operands.back();
    Key +=
        I.Var->Name + spelling(I.Value->Op).str() + Amount->Parts.front() + ";";
  }
  return Key;
}

bool mergeResumePoints(Function &F) {
  bool Changed = false;
  std::map<
      std::tuple<const Block *, const Expr *, const Variable *, std::string>,
      Block *>
      First;
  for (Block *B : F.Blocks) {
    if (!B->Last.pushes())
      continue;
    Block *&Resume = B->Last.Targets.front();
    std::optional<std::string> Changes = undoneChanges(*Resume);
    if (!Changes)
      continue;
    auto [It, IsNew] =
        First.try_emplace({Resume->Last.Targets.front(), Resume->CompiledIf,
                           Resume->Resumes->Result, *Changes},
                          Resume);
    if (It->second == Resume)
      continue;
    moveComments(*Resume, *It->second);
    Resume = It->second;
    Changed = true;
  }
  return Changed;
}

} // namespace unrecurse
