// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns a call that may leave the cycle into a test, a call that stays in the
/// loop, and an ordinary one.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Looks \p F up in a vtable, and compares that with \p Object's if given.
static const Expr *lookUp(Function &F, const Expr *Object = nullptr) {
  const Override &Own = *F.Overrides;
  const Expr *Found =
      Object ? F.primitive(Primitive::IsTarget, {Own.Class, Object, Own.Slot})
             : F.primitive(Primitive::TargetIn, {Own.Class, Own.Slot});
  return Own.Definition
             ? F.text({"[&] { ", " return ", "; }()"}, {Own.Definition, Found})
             : Found;
}

static const Expr *landsInCycle(Function &F, const Terminator &T) {
  const Expr *Code = T.Callee.Is == Call::Kind::Pointer
                         ? F.primitive(Primitive::CodeAt, T.Value)
                         : nullptr;
  if (!F.isPart())
    return Code ? F.text({"", " == ", ""}, {Code, F.Overrides->Target})
                : lookUp(F, T.Value);
  const Expr *Targets =
                 F.text(join(map_range(T.Callee.Targets,
                                       [](unsigned I) { return utostr(I); }),
                             ", ")),
             *Stack = F.add({.Is = Expr::Kind::Stack});
  if (T.Callee.Is == Call::Kind::Direct)
    return F.primitive(Primitive::IsPresent, {Targets, Stack});
  if (!Code)
    Code = F.primitive(Primitive::TargetOf,
                       {T.Value, F.Callees.at(T.Callee.Signature).Slot});
  return F.primitive(Primitive::SelectTarget, {Targets, Stack, Code});
}

void expandDispatch(Function &F) {
  if (F.Overrides && F.Overrides->Class)
    F.Overrides->Target = lookUp(F);
  F.reorder();
  for (Block *B : callers(F)) {
    Call &Callee = B->Last.Callee;
    if (Callee.Fallback.empty())
      continue;
    const Expr *Test = landsInCycle(F, B->Last);
    const Block *Resume = B->Last.Targets.front();
    Block *Stay = F.addBlock("Stay"), *Leave = F.addBlock("Leave");
    Stay->CompiledIf = Leave->CompiledIf = Resume->CompiledIf;
    Stay->Instructions = std::exchange(Callee.Defaults, {});
    Leave->Instructions = std::exchange(Callee.Fallback, {});
    // What comes after the call is in the block that Resume jumps to.
    Leave->Last = Resume->Last;
    if (!F.isPart())
      Callee.Is = Call::Kind::Direct;
    Stay->Last = std::exchange(
        B->Last, Terminator::branch(Test, Stay, Leave, B->Last.Loc));
    Stay->Last.Value = nullptr;
  }
  F.reorder();
}

} // namespace unrecurse
