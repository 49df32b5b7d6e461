// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Questions about a cycle as a whole.

#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse::ir {

Function &Cycle::addFunction() {
  return Functions.emplace_back(*this, Functions.size());
}

bool Cycle::isInPlace() const { return Passing == Convention::OwnParameters; }

bool Function::isPart() const { return !Parent.isInPlace(); }

bool Cycle::letsCodeMove() const {
  return all_of(Functions, [](const Function &F) {
    return !F.ReturnsDirectly && !F.HasChangingPack &&
           none_of(F.Blocks, [](const Block *B) { return B->CompiledIf; }) &&
           none_of(F.variables(), [](const Variable &Var) {
             return Var.CannotHoist || Var.CannotBind;
           });
  });
}

SmallVector<unsigned, 1> Cycle::targetsOf(const Function &Caller,
                                          const Terminator &Call) const {
  if (isInPlace())
    return {Caller.Index};
  return Call.Callee.Targets;
}

BitVector Cycle::reachableFrom(const Function &Entry) const {
  BitVector Reached(Functions.size());
  for (SmallVector<unsigned> Pending = {Entry.Index}; !Pending.empty();) {
    const Function &F = Functions[Pending.pop_back_val()];
    if (Reached.test(F.Index))
      continue;
    Reached.set(F.Index);
    for (const Block *B : F.Blocks)
      if (B->Last.isCall())
        append_range(Pending, targetsOf(F, B->Last));
  }
  return Reached;
}

void Cycle::print(raw_ostream &OS) const {
  for (const Function &F : Functions)
    F.print(OS);
}

} // namespace unrecurse::ir
