// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tests each pass alone, on the smallest graph that it changes or must leave.

#include "CycleTest.h"

namespace unrecurse::ir {
namespace {

using enum Operator;
using SelfRecursion = CycleTest;

TEST_F(SelfRecursion, SavesWhatIsReadAfterACall) {
  First.descends(0, Subtract, First.n());
  EXPECT_FALSE(runOnly(Pass::Invariants));
  EXPECT_TRUE(has("restores(k)"));
}

TEST_F(SelfRecursion, NeverSavesAnInvariant) {
  First.descends(0, Subtract, First.k());
  EXPECT_TRUE(runOnly(Pass::Invariants));
  EXPECT_TRUE(has("call([n - 1], _)"));
  EXPECT_TRUE(has("restores()"));
}

TEST_F(SelfRecursion, AccumulatesASum) {
  First.descends(0, Add, First.k());
  EXPECT_TRUE(runOnly(Pass::Accumulator));
  EXPECT_TRUE(has("accumulate + k"));
}

TEST_F(SelfRecursion, DoesNotAccumulateADifference) {
  First.descends(0, Subtract, First.k());
  EXPECT_FALSE(runOnly(Pass::Accumulator));
}

TEST_F(SelfRecursion, DoesNotAccumulateAResultThatIsUsedTwice) {
  const Expr *Below = First.call(0, First.nMinus(1), First.k());
  First.returns(First.apply(Below, Add, Below));
  EXPECT_FALSE(runOnly(Pass::Accumulator));
}

TEST_F(SelfRecursion, ChangesACounterBack) {
  First.descends(0, Subtract, First.apply(First.k(), Add, First.number(2)));
  EXPECT_TRUE(runOnly(Pass::Counters));
  EXPECT_TRUE(has("restores():\n  k = [k - 2]"));
}

TEST_F(SelfRecursion, BoundsTheDepthFromKnownArguments) {
  First.N->FirstValues = {3, 5};
  First.descends(0, Subtract, First.k());
  EXPECT_TRUE(runOnly(Pass::DepthBound));
  EXPECT_EQ(First.F.ProvenDepth, 5U);
}

TEST_F(SelfRecursion, TestsForLeavesBeforeTheCall) {
  First.descends(0, Subtract, First.k());
  EXPECT_TRUE(runOnly(Pass::BaseCases));
  EXPECT_TRUE(has("branch [%next_n < 1]"));
  EXPECT_NE(First.F.Start, nullptr);
}

TEST_F(SelfRecursion, IsRefusedIfASavedVariableCannotMove) {
  First.K->CannotHoist = {FunctionBuilder::Loc, "it must stay"};
  First.descends(0, Subtract, First.n());
  EXPECT_EQ(runAllBut({}).value_or(Obstacle()).Why, "it must stay");
}

class MutualRecursion : public CycleTest {
protected:
  FunctionBuilder Second = addFunction("g");
};

TEST_F(MutualRecursion, IsRefusedAPool) {
  First.descends(1, Add, First.k());
  Second.descends(0, Add, Second.k());
  Options.Stack = StackKind::Pool;
  EXPECT_TRUE(runAllBut({}));
}

TEST_F(MutualRecursion, SharesOneTotal) {
  First.descends(1, Add, First.k());
  Second.descends(0, Add, Second.k());
  EXPECT_TRUE(runOnly(Pass::Accumulator));
  EXPECT_EQ(First.F.Reduction, Add);
  EXPECT_EQ(Second.F.Reduction, Add);
}

TEST_F(MutualRecursion, AccumulatesThroughAFunctionThatOnlyForwards) {
  First.returns(First.call(1, First.n(), First.k()));
  Second.descends(0, BitXor, Second.k());
  EXPECT_TRUE(runOnly(Pass::Accumulator));
  EXPECT_EQ(First.F.Reduction, BitXor);
}

TEST_F(MutualRecursion, DoesNotAccumulateTwoOperations) {
  First.descends(1, Add, First.k());
  Second.descends(0, Multiply, Second.k());
  EXPECT_FALSE(runOnly(Pass::Accumulator));
  EXPECT_FALSE(has("accumulate"));
}

TEST_F(MutualRecursion, DoesNotAccumulateTypesThatMayDiffer) {
  First.descends(1, Add, First.k());
  Second.descends(0, Add, Second.k());
  Second.F.Callees.at(1).Result = Second.F.text("::Count");
  EXPECT_FALSE(runOnly(Pass::Accumulator));
}

TEST_F(MutualRecursion, TestsForTheCalleesLeaves) {
  First.descends(1, Subtract, First.k());
  Second.returnsIf(Second.apply(Second.n(), Equal, Second.number(7)),
                   Second.k());
  Second.returns(Second.call(0, Second.n(), Second.k()));
  EXPECT_TRUE(runOnly(Pass::BaseCases));
  EXPECT_TRUE(has("branch [%next_n == 7]"));
  EXPECT_TRUE(has("%result = %next_k"));
}

TEST_F(MutualRecursion, CopiesNoNameToAnotherFunction) {
  First.returns(First.call(1, First.nMinus(1), First.k()));
  const Expr *Limit = Second.F.add({.Is = Expr::Kind::Constant,
                                    .Ty = TypeKind::Integer,
                                    .Parts = {"kLimit"}});
  Second.returnsIf(Second.apply(Second.n(), Equal, Limit), Second.k());
  Second.returns(Second.call(0, Second.n(), Second.k()));
  EXPECT_FALSE(runOnly(Pass::BaseCases));
}

TEST_F(MutualRecursion, FollowsAnInvariantToAnotherPosition) {
  First.returns(First.call(1, First.k(), First.nMinus(1)));
  Second.returns(Second.call(0, Second.number(3), Second.n()));
  EXPECT_TRUE(runOnly(Pass::Invariants));
  EXPECT_TRUE(has("call #1(_, [n - 1])"));
  EXPECT_TRUE(has("call #0(3, _)"));
}

TEST_F(MutualRecursion, HasNoInvariantInValuesThatSwapPlaces) {
  First.returns(First.call(1, First.n(), First.k()));
  Second.returns(Second.call(0, Second.k(), Second.n()));
  EXPECT_FALSE(runOnly(Pass::Invariants));
}

TEST_F(MutualRecursion, HasNoInvariantThatOneFunctionWrites) {
  First.descends(1, Subtract, First.k());
  Second.define(Second.K, Second.n());
  Second.descends(0, Subtract, Second.k());
  EXPECT_FALSE(runOnly(Pass::Invariants));
}

TEST_F(MutualRecursion, HasNoInvariantThatIsConverted) {
  First.descends(1, Subtract, First.k());
  Second.descends(0, Subtract, Second.k());
  Second.F.Callees.at(1).Parameters.back() = Second.F.text("char");
  EXPECT_FALSE(runOnly(Pass::Invariants));
}

} // namespace
} // namespace unrecurse::ir
