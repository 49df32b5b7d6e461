// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tests the verifier and the cloning of a cycle.

#include "CycleTest.h"

namespace unrecurse::ir {
namespace {

class Verifier : public CycleTest {
protected:
  Verifier() {
    First.descends(0, Operator::Subtract, First.k());
    F.reorder();
  }
  Block &caller() { return *F.Entry->Last.Targets.back(); }
  testing::AssertionResult reports(llvm::StringRef Rule) {
    std::string Message = llvm::toString(C.verify());
    return testing::AssertionResult(llvm::StringRef(Message).ends_with(Rule))
           << Message;
  }

  Function &F = First.F;
};

TEST_F(Verifier, AcceptsAGraphBeforeAndAfterThePasses) {
  EXPECT_EQ(llvm::toString(C.verify()), "");
  ASSERT_FALSE(runAllBut({}));
  EXPECT_EQ(llvm::toString(C.verify()), "");
}

TEST_F(Verifier, SaysWhereARuleIsBroken) {
  F.Entry->Last.Targets.pop_back();
  EXPECT_TRUE(
      reports("in block 'Enter' of 'f', the number of targets is wrong"));
}

TEST_F(Verifier, RejectsAMissingArgument) {
  caller().Last.Arguments.pop_back();
  EXPECT_TRUE(reports("a call has the wrong number of arguments"));
}

TEST_F(Verifier, RejectsAJumpToAResumePoint) {
  caller().Last = Terminator::jump(F.resumePoints().front());
  EXPECT_TRUE(reports("resume points and pushes do not match"));
}

TEST_F(Verifier, RejectsAStaleListOfBlocks) {
  F.Entry->Last.Targets.front() = F.addBlock("New");
  EXPECT_TRUE(reports("a target is not among the blocks"));
}

TEST_F(Verifier, RejectsAnInstructionWithoutALocation) {
  F.Entry->Instructions.push_back(Instruction::define(First.K, First.n()));
  EXPECT_TRUE(reports("an instruction has no location"));
}

TEST_F(Verifier, RejectsAWriteToAnInvariant) {
  First.K->Placed.Lives = Home::Invariant;
  First.define(First.K, First.n());
  EXPECT_TRUE(reports("an invariant is written"));
}

TEST_F(Verifier, RejectsAnotherFunctionsVariable) {
  caller().Last.Arguments.back() = addFunction("g").k();
  EXPECT_TRUE(reports("a variable is not the function's"));
}

TEST_F(Verifier, RejectsAnOperatorWithTooManyOperands) {
  caller().Last.Arguments.back() =
      First.apply(First.n(), Operator::Negate, First.k());
  EXPECT_TRUE(reports("an operator has the wrong number of operands"));
}

using Clone = CycleTest;

TEST_F(Clone, IsChangedApartFromItsOriginal) {
  First.descends(0, Operator::Add, First.k());
  First.F.reorder();
  std::string Before = print(C);
  std::unique_ptr<Cycle> Copy = C.clone();

  ASSERT_FALSE(runAllBut({}));
  EXPECT_NE(print(C), Before);
  EXPECT_EQ(print(*Copy), Before);
  EXPECT_FALSE(
      Copy->functions().front().Parameters.back()->lives(Home::Invariant));

  ASSERT_FALSE(runPasses(*Copy, {Options, {}, /*MayUseWarp=*/false}));
  EXPECT_EQ(print(*Copy), print(C));
}

TEST_F(Clone, KeepsWhatThePassesDecided) {
  FunctionBuilder Second = addFunction("g");
  First.descends(1, Operator::Subtract, First.n());
  Second.descends(0, Operator::Subtract, Second.k());
  ASSERT_FALSE(runAllBut({}));

  std::unique_ptr<Cycle> Copy = C.clone();
  EXPECT_EQ(llvm::toString(Copy->verify()), "");
  EXPECT_EQ(print(*Copy), print(C));
  EXPECT_EQ(Copy->Optimizations, C.Optimizations);
  EXPECT_EQ(&Copy->functions().back().Parent, Copy.get());
}

} // namespace
} // namespace unrecurse::ir
