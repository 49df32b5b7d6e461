// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Walks the graph with the branches that the counter decides left out.

#include "Counter.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Absent if \p Op is no comparison.
static std::optional<bool> compare(int Left, Operator Op, int Right) {
  using enum Operator;
  if (Op < Equal || Op > GreaterEqual)
    return std::nullopt;
  if (Left == Right)
    return is_contained({Equal, LessEqual, GreaterEqual}, Op);
  return Left < Right ? is_contained({NotEqual, Less, LessEqual}, Op)
                      : is_contained({NotEqual, Greater, GreaterEqual}, Op);
}

/// Whether \p E has the truth value \p Wanted when \p Counter is \p Now,
/// whatever else holds.
static bool isKnownToBe(const Expr *E, bool Wanted, const Variable *Counter,
                        int Now) {
  E = withoutParentheses(E);
  if (asVariable(E) == Counter)
    return (Now != 0) == Wanted;
  if (E->Op == Operator::Not)
    return isKnownToBe(E->Operands.front(), !Wanted, Counter, Now);
  if (E->Is != Expr::Kind::Binary)
    return false;
  auto IsKnown = [&](const Expr *Operand) {
    return isKnownToBe(Operand, Wanted, Counter, Now);
  };
  if (E->Op == Operator::And || E->Op == Operator::Or)
    return (E->Op == Operator::Or) == Wanted ? any_of(E->Operands, IsKnown)
                                             : all_of(E->Operands, IsKnown);

  auto ValueOf = [&](const Expr *Operand) {
    return asVariable(Operand) == Counter ? Now : Operand->Value;
  };
  std::optional<int> Left = ValueOf(E->Operands.front()),
                     Right = ValueOf(E->Operands.back());
  return Left && Right && compare(*Left, E->Op, *Right) == Wanted;
}

/// The calls that may be made when \p Counter is \p Now.
static std::vector<const Block *> callsAt(const Function &F,
                                          const Variable *Counter, int Now) {
  std::vector<const Block *> Calls, Pending = {F.Entry};
  DenseSet<const Block *> Seen = {F.Entry};
  while (!Pending.empty()) {
    const Block *B = Pending.back();
    Pending.pop_back();
    if (B->Last.isCall())
      Calls.push_back(B);
    for (auto [Index, Target] : enumerate(B->Last.Targets))
      if (!(B->Last.Is == Terminator::Kind::Branch &&
            isKnownToBe(B->Last.Value, Index != 0, Counter, Now)) &&
          Seen.insert(Target).second)
        Pending.push_back(Target);
  }
  return Calls;
}

std::optional<unsigned> Counter::depthFrom(int Now) {
  if (Now < 0 || Now > Largest)
    return std::nullopt;
  // It stays unbounded if it is met again on the way down.
  if (auto [It, IsNew] = Depths.try_emplace(Now); !IsNew)
    return It->second;
  unsigned Depth = 0;
  for (const Block *Call : callsAt(F, F.Parameters[Index], Now)) {
    std::optional<int> Step = stepOf(Call->Last.Arguments[Index]);
    std::optional<unsigned> Below =
        Step ? depthFrom(Now + *Step) : std::nullopt;
    if (!Below)
      return std::nullopt;
    Depth = std::max(Depth, *Below + 1);
  }
  return Depths[Now] = Depth;
}

std::optional<int> Counter::stepOf(const Expr *Argument) const {
  const Expr *E = Argument ? withoutParentheses(Argument) : nullptr;
  if (!E || (E->Op != Operator::Add && E->Op != Operator::Subtract) ||
      asVariable(E->Operands.front()) != F.Parameters[Index])
    return std::nullopt;
  std::optional<int> Amount = E->Operands.back()->Value;
  return Amount && E->Op == Operator::Subtract ? -*Amount : Amount;
}

} // namespace unrecurse
