// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Clean-ups of the control-flow graph, tail calls, and shared resume points.

#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Moves the comments of \p From, which is going away, to the end of \p To.
static void moveComments(Block &From, Block &To) {
  for (Instruction &I : From.Instructions)
    if (I.isComment() && !I.Text.empty())
      To.Instructions.push_back(
          {.Is = Instruction::Kind::Comment, .Text = std::move(I.Text)});
  erase_if(From.Instructions,
           [](const Instruction &I) { return I.isComment(); });
}

static bool onlyJumps(const Block &B) {
  return B.Last.Is == Terminator::Kind::Jump && B.hasOnlyComments();
}

static void skipEmptyBlocks(Function &F) {
  auto Predecessors = F.predecessors();
  for (Block *B : F.Blocks) {
    for (Block *&Target : B->Last.Targets) {
      SmallPtrSet<Block *, 4> Passed;
      while (onlyJumps(*Target) && !Target->Resumes &&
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

void findTailCalls(Function &F) {
  for (Block *B : F.Blocks) {
    if (!B->Last.suspends())
      continue;
    SmallVector<Block *> Path;
    Block *Next = B->Last.Targets.front();
    for (; onlyJumps(*Next) && !is_contained(Path, Next);
         Next = Next->Last.Targets.front())
      Path.push_back(Next);
    if (Next != F.Exit)
      continue;
    moveComments(*Path.front(), *B);
    B->Last.Targets.clear();
  }
  F.reorder();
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
    if (I.Is != Instruction::Kind::Define || I.Var->Lives != Home::Recomputed)
      return std::nullopt;
    const Expr *Amount = I.Value->Operands.back();
    Key += I.Var->Name + I.Value->Op + Amount->Parts.front() + ";";
  }
  return Key;
}

void mergeResumePoints(Function &F) {
  std::map<
      std::tuple<const Block *, const Expr *, const Variable *, std::string>,
      Block *>
      First;
  for (Block *B : F.Blocks) {
    if (!B->Last.suspends())
      continue;
    Block *&Resume = B->Last.Targets.front();
    std::optional<std::string> Changes = undoneChanges(*Resume);
    if (!Changes)
      continue;
    auto [It, IsNew] =
        First.try_emplace({Resume->Last.Targets.front(), Resume->CompiledIf,
                           Resume->Resumes->Result, *Changes},
                          Resume);
    if (It->second != Resume)
      moveComments(*Resume, *It->second);
    Resume = It->second;
  }
  F.reorder();
}

} // namespace unrecurse
