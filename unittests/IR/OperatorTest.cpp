// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tests the spellings of the operators, and how they are related.

#include "unrecurse/IR/Operator.h"
#include "gtest/gtest.h"

namespace unrecurse::ir {
namespace {

TEST(Operator, IsReadBackFromItsSpelling) {
  for (int Index = 1; Index <= int(Operator::BitXorAssign); ++Index) {
    auto Op = Operator(Index);
    EXPECT_EQ(parseOperator(spelling(Op), Op < Operator::Add), Op);
  }
}

TEST(Operator, DependsOnTheNumberOfOperands) {
  EXPECT_EQ(parseOperator("-", /*IsUnary=*/true), Operator::Negate);
  EXPECT_EQ(parseOperator("-", /*IsUnary=*/false), Operator::Subtract);
  EXPECT_EQ(parseOperator("*", /*IsUnary=*/true), Operator::None);
}

TEST(Operator, CompoundAssignmentKnowsItsArithmetic) {
  for (int Index = int(Operator::AddAssign);
       Index <= int(Operator::BitXorAssign); ++Index) {
    auto Op = Operator(Index);
    EXPECT_TRUE(isAssignment(Op));
    EXPECT_EQ(spelling(arithmeticOf(Op)).str() + "=", spelling(Op).str());
  }
  EXPECT_EQ(arithmeticOf(Operator::Decrement), Operator::Subtract);
  EXPECT_FALSE(isAssignment(Operator::LessEqual));
}

} // namespace
} // namespace unrecurse::ir
