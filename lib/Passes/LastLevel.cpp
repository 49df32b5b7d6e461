// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the calls that have only leaves below them in a copy of the body. They
/// are most of a search, and there they need no frame and no turn of the loop.

#include "Counter.h"
#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Other lanes wait for the copy, so it must be quick. This counts its loop's
/// turns.
static constexpr unsigned MaxCost = 400;

/// The test for a call whose calls are all leaves, or null.
static const Expr *findTest(Function &F) {
  DenseSet<const Variable *> Written = findWritten(F.Blocks);
  for (auto [Index, Parameter] : enumerate(F.Parameters)) {
    if (Parameter->Ty.Kind != TypeKind::Integer || Parameter->Ty.Bytes < 2 ||
        Written.contains(Parameter))
      continue;
    Counter Counting(F, Index);
    for (int Value : seq_inclusive(0, Counter::Largest))
      if (Counting.depthFrom(Value) == 1U)
        return F.text({"", " == " + std::to_string(Value)}, F.use(Parameter));
  }
  return nullptr;
}

bool inlineLastLevel(Function &F) {
  const LevelCopies &Copies = F.Copies;
  // Elsewhere the callers test for leaves.
  if (!Copies.Body || F.Body.Cost > MaxCost ||
      none_of(F.Blocks, [&](const Block *B) { return callsInLoop(F, B); }) ||
      any_of(F.Parameters, std::mem_fn(&Variable::IsCopyIf)))
    return false;
  const Expr *Test = findTest(F);
  if (!Test)
    return false;

  SmallVector<const Expr *> Arguments;
  for (Variable *Parameter : F.Parameters)
    Arguments.push_back(F.use(Parameter));
  const Expr *Leaf =
      F.copyOfBody(F.primitive(Primitive::NeverCalled, Copies.Type));
  Expr Run =
      *F.text({"", "(", ")"}, {F.copyOfBody(Leaf), F.join(Arguments, ", ")});
  Run.ReadsMemory = Run.HasSideEffects = Run.MayDeclare = true;
  Run.Summary = F.Body;
  const Expr *Value = F.add(std::move(Run));

  Block *Entry = F.addBlock(F.Entry->Hint), *Last = F.addBlock("LastLevel");
  Last->Instructions.push_back(
      (F.Result ? Instruction::define(F.Result, Value)
                : Instruction{Instruction::Kind::Evaluate, Value})
          .at(F.Loc));
  Last->Last = Terminator::jump(F.Exit);
  Entry->Last = Terminator::branch(Test, Last, F.Entry, F.Loc);
  F.Entry = Entry;
  return true;
}

} // namespace unrecurse
