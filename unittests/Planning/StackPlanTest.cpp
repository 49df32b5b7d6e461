// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tests the planner on summaries that no source is behind.

#include "unrecurse/Planning/StackPlan.h"
#include "gtest/gtest.h"

namespace unrecurse {
namespace {

constexpr FrameShape Narrow = {.FrameBytes = 8, .Functions = 1},
                     Wide = {.FrameBytes = 64, .Functions = 1};

/// A unit whose cycles are all reached by its one kernel.
struct TestUnit : UnitRequest {
  explicit TestUnit(std::string KernelKey = "kernel") {
    Facts.Kernels.push_back({.Name = "kernel", .BlockSize = 128});
    Kernels.push_back({std::move(KernelKey)});
  }

  KernelFacts &kernel() { return Facts.Kernels.front(); }

  CycleFacts &add(const std::string &Key,
                  std::optional<FrameShape> Shape = Narrow) {
    Cycles.push_back({.Name = Key, .Shape = Shape, .Key = Key});
    return Facts.Cycles.emplace_back(
        CycleFacts{.Kernels = {0}, .HasDirectEntry = true});
  }

  CycleFacts &addFromHeader(const std::string &Key, FrameShape Shape = Narrow) {
    CycleFacts &Cycle = add(Key, Shape);
    Cycle.UnseenCallers = "is defined in a header";
    Cycle.SharedWithOtherFiles = true;
    return Cycle;
  }
};

std::vector<UnitPlan> plan(const std::vector<UnitRequest> &Units) {
  return planProject(Units, {});
}

StackPlan firstStack(const std::vector<UnitRequest> &Units) {
  return plan(Units).front().Stacks.front();
}

TEST(KindChoice, NarrowFramesGoInSharedMemory) {
  TestUnit Unit;
  Unit.add("f");
  StackPlan Plan = firstStack({Unit});
  EXPECT_EQ(Plan.Kind, StackKind::Shared);
  EXPECT_EQ(Plan.Area.Bytes, 128 * 12 * Narrow.FrameBytes);
  EXPECT_EQ(planProject({Unit}, {.NoSharedMemory = true})[0].Stacks[0].Kind,
            StackKind::Local);
}

TEST(KindChoice, WideFramesGoOnAWarpStack) {
  TestUnit Unit;
  Unit.add("f", Wide);
  EXPECT_EQ(firstStack({Unit}).Kind, StackKind::Warp);
}

TEST(KindChoice, AKindThatCannotBeHadGivesWayWithAReason) {
  TestUnit Unit;
  Unit.add("f").MayBeReentered = true;
  Unit.Cycles[0].Options.Stack = StackKind::Shared;
  StackPlan Plan = firstStack({Unit});
  EXPECT_EQ(Plan.Kind, StackKind::Local);
  EXPECT_EQ(Plan.Reason, "it may be entered again while it runs");
}

TEST(SharedBudget, AKernelKeepsWhatItHas) {
  for (unsigned Own : {0U, 40U << 10, 47U << 10, 48U << 10}) {
    TestUnit Unit;
    Unit.add("f");
    Unit.kernel().StaticSharedBytes = Own;
    StackPlan Plan = firstStack({Unit});
    EXPECT_LE(Own + Plan.Area.Bytes, 48U << 10);
    EXPECT_EQ(Plan.Kind == StackKind::Shared, Plan.Area.Bytes != 0);
  }
}

TEST(SharedBudget, SiblingsOverlayAndNestedLoopsDoNot) {
  TestUnit Unit;
  Unit.add("inner");
  Unit.add("sibling");
  Unit.add("outer").Reaches = {0};
  std::vector<StackPlan> Stacks = plan({Unit})[0].Stacks;
  EXPECT_EQ(Stacks[0].Area.Id, Stacks[2].Area.Id);
  EXPECT_EQ(Stacks[0].Area.Begin, Stacks[1].Area.Begin);
  EXPECT_LE(Stacks[0].Area.End, Stacks[2].Area.Begin);
  EXPECT_LT(Stacks[2].Area.Begin, Stacks[2].Area.End);
}

TEST(LocalBudget, NestedStacksStayWithinTheLimit) {
  TestUnit Unit;
  Unit.Facts.StackLimit = 4096;
  Unit.kernel().LocalBytes = 1000;
  Unit.add("inner", Wide);
  Unit.add("outer", Wide).Reaches = {0};
  std::vector<StackPlan> Stacks = plan({Unit})[0].Stacks;
  EXPECT_LE(Stacks[0].LocalBytes + Stacks[1].LocalBytes + 1000, 4096U);
  EXPECT_GT(Stacks[0].LocalBytes, 1024U);
}

TEST(LocalBudget, RecursionThatIsLeftKeepsTheNativeStack) {
  TestUnit Unit;
  Unit.add("f", Wide);
  Unit.add("left", std::nullopt);
  EXPECT_EQ(firstStack({Unit}).LocalBytes, Wide.FrameBytes);
}

TEST(RegisterBudget, OnlyHeavyKernelsAreMeasured) {
  TestUnit Unit;
  Unit.add("f");
  Unit.kernel().MayLoseBlockSizes = true;
  unsigned Questions = 0;
  auto Probe = [&](llvm::StringRef) {
    ++Questions;
    return std::optional(128U);
  };
  findBlocksAtRisk(Unit, Probe);
  EXPECT_EQ(Questions, 0U);
  EXPECT_EQ(Unit.Kernels[0].BlockThreads, 1024U);

  Unit.kernel().CodeSize = 5000;
  findBlocksAtRisk(Unit, Probe);
  EXPECT_EQ(Questions, 1U);
  EXPECT_EQ(Unit.Kernels[0].BlockThreads, 512U);
}

TEST(Project, TheTightestBoundOfAKernelWins) {
  TestUnit Loose, Tight, Other("other");
  Loose.Kernels[0].BlockThreads = Other.Kernels[0].BlockThreads = 512;
  Tight.Kernels[0].BlockThreads = 1024;
  for (const std::vector<UnitPlan> &Plans :
       {plan({Loose, Tight, Other}), plan({Tight, Loose, Other})}) {
    EXPECT_EQ(Plans[0].Kernels[0].BlockThreads, 1024U);
    EXPECT_EQ(Plans[1].Kernels[0].BlockThreads, 1024U);
    EXPECT_EQ(Plans[2].Kernels[0].BlockThreads, 512U);
  }
}

TEST(Project, ABoundAllowsForAKernelWithItsTextThatNeededNone) {
  TestUnit Bound, Free;
  Bound.Kernels[0].BlockThreads = 512;
  Free.kernel().MayLoseBlockSizes = true;
  findBlocksAtRisk(Free, nullptr);
  EXPECT_EQ(plan({Free})[0].Kernels[0].BlockThreads, 0U);
  EXPECT_EQ(plan({Bound, Free})[0].Kernels[0].BlockThreads, 1024U);
}

TEST(Project, ARelocatableUnitBoundsASharedLoop) {
  TestUnit Plain, Relocatable("other");
  Plain.addFromHeader("f");
  Relocatable.addFromHeader("f");
  Relocatable.Facts.RelocatableDeviceCode = true;
  Relocatable.kernel().MaxRegisters = 40;
  EXPECT_EQ(firstStack({Plain}).MaxRegisters, std::nullopt);
  EXPECT_EQ(firstStack({Plain, Relocatable}).MaxRegisters, 40U);
}

TEST(Project, ASharedCycleGetsTheSmallestStack) {
  TestUnit Roomy, Tight;
  Roomy.Facts.StackLimit = 4096;
  Roomy.addFromHeader("f");
  Roomy.add("own", Wide);
  Tight.addFromHeader("f");
  unsigned Least = firstStack({Tight}).LocalBytes;
  EXPECT_GT(firstStack({Roomy}).LocalBytes, Least);
  std::vector<UnitPlan> Plans = plan({Roomy, Tight});
  EXPECT_EQ(Plans[0].Stacks[0].LocalBytes, Least);
  EXPECT_EQ(Plans[1].Stacks[0].LocalBytes, Least);
  EXPECT_EQ(Plans[0].Stacks[1].LocalBytes,
            plan({Roomy})[0].Stacks[1].LocalBytes);
}

TEST(Project, OneUnitsHazardCostsOnlyTheCycleThatItHas) {
  TestUnit Plain, OptiX;
  Plain.add("f");
  Plain.add("own");
  OptiX.add("f").Target = &TargetInfo::optix();
  std::vector<StackPlan> Stacks = plan({Plain, OptiX})[0].Stacks;
  EXPECT_EQ(Stacks[0].Kind, StackKind::Local);
  EXPECT_EQ(Stacks[0].Reason, "OptiX may run it");
  EXPECT_EQ(Stacks[1].Kind, StackKind::Shared);
}

TEST(Project, AShapeHoldsForEveryUnit) {
  TestUnit One, Other;
  One.add("f", FrameShape{.FrameBytes = 8,
                          .Functions = 1,
                          .SharesCalls = true,
                          .ProvenDepth = 4});
  Other.add("f", FrameShape{.FrameBytes = 16, .Functions = 1});
  EXPECT_EQ(firstStack({One}).MaxDepth, 4U);
  for (const StackPlan &Plan :
       {firstStack({One, Other}), firstStack({Other, One})}) {
    EXPECT_EQ(Plan.Shape.FrameBytes, 16U);
    EXPECT_EQ(Plan.Shape.Functions, 1U);
    EXPECT_EQ(Plan.MaxDepth, 0U);
    EXPECT_FALSE(Plan.SharesInWarp);
  }
}

TEST(Project, ACallerStaysApartFromACalleeThatReachesMoreElsewhere) {
  TestUnit One, Other;
  One.add("inner");
  One.add("outer").Reaches = {0};
  Other.add("inner").Reaches = {1, 2};
  Other.add("a");
  Other.add("b");
  std::vector<StackPlan> Stacks = plan({One, Other})[0].Stacks;
  ASSERT_EQ(Stacks[0].Kind, StackKind::Shared);
  ASSERT_EQ(Stacks[1].Kind, StackKind::Shared);
  EXPECT_LE(Stacks[0].Area.End, Stacks[1].Area.Begin);
}

TEST(Project, CyclesWithoutAKeyStayApart) {
  TestUnit One, Other;
  One.add("");
  Other.add("").Target = &TargetInfo::optix();
  EXPECT_EQ(firstStack({One, Other}).Kind, StackKind::Shared);
}

} // namespace
} // namespace unrecurse
