// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The built-in operations on scalars that the passes can see.

#ifndef UNRECURSE_IR_OPERATOR_H
#define UNRECURSE_IR_OPERATOR_H

#include "llvm/ADT/StringRef.h"

namespace unrecurse::ir {

enum class Operator {
  None,
  // Of one operand.
  Plus,
  Negate,
  Not,
  Complement,
  Increment,
  Decrement,
  // Of two.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,
  Or,
  Comma,
  Min,
  Max,
  Assign,
  /// `+=` and the rest follow the order of Add to BitXor.
  AddAssign,
  SubtractAssign,
  MultiplyAssign,
  DivideAssign,
  RemainderAssign,
  ShiftLeftAssign,
  ShiftRightAssign,
  BitAndAssign,
  BitOrAssign,
  BitXorAssign,
};

llvm::StringRef spelling(Operator Op);
/// None if C++ has no such operator.
Operator parseOperator(llvm::StringRef Spelling, bool IsUnary);

/// Counting `++` and `--`.
bool isAssignment(Operator Op);
/// Add for `+=` and `++`, and so on. Any other operator gives itself.
Operator arithmeticOf(Operator Op);

} // namespace unrecurse::ir

#endif // UNRECURSE_IR_OPERATOR_H
