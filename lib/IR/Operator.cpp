// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The spellings of the operators, and how they are related.

#include "unrecurse/IR/Operator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse::ir {

static constexpr StringRef Spellings[] = {
    "",   "+",  "-",  "!",  "~",   "++",  "--",  "+",   "-",  "*",
    "/",  "%",  "<<", ">>", "&",   "|",   "^",   "==",  "!=", "<",
    "<=", ">",  ">=", "&&", "||",  ",",   "min", "max", "=",  "+=",
    "-=", "*=", "/=", "%=", "<<=", ">>=", "&=",  "|=",  "^="};
static_assert(std::size(Spellings) == unsigned(Operator::BitXorAssign) + 1);

StringRef spelling(Operator Op) { return Spellings[unsigned(Op)]; }

Operator parseOperator(StringRef Spelling, bool IsUnary) {
  for (auto [Index, Known] : enumerate(Spellings))
    if (Known == Spelling && (Operator(Index) < Operator::Add) == IsUnary)
      return Operator(Index);
  return Operator::None;
}

bool isAssignment(Operator Op) {
  return Op >= Operator::Assign || Op == Operator::Increment ||
         Op == Operator::Decrement;
}

Operator arithmeticOf(Operator Op) {
  if (Op == Operator::Increment)
    return Operator::Add;
  if (Op == Operator::Decrement)
    return Operator::Subtract;
  if (Op < Operator::AddAssign)
    return Op;
  return Operator(int(Op) - int(Operator::AddAssign) + int(Operator::Add));
}

} // namespace unrecurse::ir
