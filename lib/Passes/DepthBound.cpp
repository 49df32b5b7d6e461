// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Proves how deep a function goes from a parameter that counts to a limit.

#include "Counter.h"
#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

bool boundDepth(Function &F) {
  DenseSet<const Variable *> Written = findWritten(F.Blocks);
  for (auto [Index, Parameter] : enumerate(F.Parameters)) {
    if (Parameter->FirstValues.empty() || Written.contains(Parameter) ||
        Parameter->Ty.Kind != TypeKind::Integer)
      continue;
    Counter Counting(F, Index);
    std::optional<unsigned> Deepest = 1;
    for (int First : Parameter->FirstValues) {
      std::optional<unsigned> Depth = Counting.depthFrom(First);
      Deepest = Depth && Deepest ? std::max(Depth, Deepest) : std::nullopt;
    }
    if (Deepest)
      F.ProvenDepth = std::min(*Deepest, F.ProvenDepth.value_or(*Deepest));
  }
  return F.ProvenDepth.has_value();
}

} // namespace unrecurse
