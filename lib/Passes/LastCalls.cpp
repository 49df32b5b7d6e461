// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the start of what follows a call before it, to learn whether the caller
/// needs a frame at all.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Bounds how much code is copied.
static constexpr unsigned MaxMovedBlocks = 4, MaxMovedInstructions = 8;

/// The value of \p I for use before the call; null if it cannot go there.
static const Expr *movedValue(const Instruction &I, Function &F) {
  if (!I.Value || I.Is == Instruction::Kind::Verbatim ||
      (I.Is == Instruction::Kind::Define &&
       (I.Var == F.Result || I.Var->Escapes || !I.Var->AssignablePrefix ||
        I.Style != InitStyle::Copy)))
    return nullptr;
  return moveBeforeCall(
      I.Value, F,
      {.IsDiscarded = I.Is == Instruction::Kind::Evaluate, .Into = I.Var});
}

namespace {

/// The straight line after a call, as far as it can go before the call.
struct Prefix {
  SmallVector<Block *> Blocks;
  /// Where the caller goes on if the last block's test does not end it. Null if
  /// it always ends.
  Block *GoesOn = nullptr;
  /// The instructions' values and then the test, as they run before the call.
  SmallVector<const Expr *> Values;
};

} // namespace

static std::optional<Prefix> findPrefix(Block *Resume, Function &F) {
  Prefix Found;
  for (Block *B = Resume; B != F.Exit; B = B->Last.Targets.front()) {
    Found.Blocks.push_back(B);
    for (const Instruction &I : B->Instructions)
      if (!I.isComment() && (Found.Values.size() == MaxMovedInstructions ||
                             !Found.Values.emplace_back(movedValue(I, F))))
        return std::nullopt;
    if (Found.Blocks.size() > MaxMovedBlocks)
      return std::nullopt;
    if (B->Last.Is == Terminator::Kind::Jump)
      continue;
    if (B->Last.Is != Terminator::Kind::Branch ||
        !Found.Values.emplace_back(moveBeforeCall(B->Last.Value, F)) ||
        count_if(B->Last.Targets,
                 [&](Block *Arm) { return skipJumps(Arm) == F.Exit; }) != 1)
      return std::nullopt;
    Found.GoesOn =
        B->Last.Targets[skipJumps(B->Last.Targets.front()) == F.Exit];
    break;
  }
  return Found;
}

static bool dropLastFrame(Function &F, Block &B, DenseSet<Block *> &Copied) {
  std::optional<Prefix> Moved = findPrefix(B.Last.Targets.front(), F);
  if (!Moved)
    return false;
  DenseSet<const Variable *> Changed = findWritten(Moved->Blocks);
  auto IsChanged = [&](const Variable *Parameter, const Expr *Argument) {
    return Argument ? anyAccess(Argument,
                                [&](const Access &A) {
                                  return Changed.contains(A.Where.Var);
                                })
                    : Changed.contains(Parameter);
  };
  if (!canHoldArguments(F, B, IsChanged))
    return false;
  holdArguments(F, B, IsChanged);

  ArrayRef<const Expr *> Values = Moved->Values;
  for (Block *From : Moved->Blocks) {
    moveComments(*From, B);
    for (Instruction I : From->Instructions) {
      I.Value = Values.consume_front();
      B.Instructions.push_back(std::move(I));
    }
  }
  Variable *Result = B.Last.Targets.front()->Resumes->Result;
  Block *Call = splitOffTailCall(F, B);
  if (!Moved->GoesOn)
    return true;
  Block *Push = F.addBlock("Push"), *Test = Moved->Blocks.back();
  Block *Resume = addResumePoint(F, Terminator::jump(Moved->GoesOn));
  Resume->Resumes->Result = Result;
  Push->Last = Terminator::defer(Resume, Call, Call->Last.Loc);
  B.Last = Test->Last;
  B.Last.Value = Values.front();
  for (Block *&Arm : B.Last.Targets)
    Arm = Arm == Moved->GoesOn ? Push : Call;
  Copied.insert(Test);
  return true;
}

bool dropLastFrames(Function &F) {
  bool Changed = false;
  DenseSet<Block *> Copied;
  for (Block *B : callers(F))
    if (B->Last.suspends())
      Changed |= dropLastFrame(F, *B, Copied);

  // With a loop's test copied to all that lead to it, its body is its one step.
  for (Block *B : F.Blocks)
    if (B->Last.Is == Terminator::Kind::Jump && !B->IsInsideStatement)
      if (Block *Test = B->Last.Targets.front();
          Copied.contains(Test) && Test->Instructions.empty() &&
          Test->Last.Is == Terminator::Kind::Branch)
        B->Last = Test->Last;
  return Changed;
}

} // namespace unrecurse
