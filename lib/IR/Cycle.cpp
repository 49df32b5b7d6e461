// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Questions about a cycle as a whole.

#include "unrecurse/IR/Cycle.h"

using namespace llvm;

namespace unrecurse::ir {

Function &Cycle::addFunction() {
  return Functions.emplace_back(*this, Functions.size());
}

bool Cycle::isInPlace() const { return !Functions.front().Machine; }

SmallVector<unsigned, 1> Cycle::targetsOf(const Function &Caller,
                                          const Terminator &Call) const {
  if (isInPlace())
    return {Caller.Index};
  return {Caller.Machine->Callees.at(*Call.Callee).Index};
}

void Cycle::print(raw_ostream &OS) const {
  for (const Function &F : Functions)
    F.print(OS);
}

} // namespace unrecurse::ir
