// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The verdict's rules. Figures that are named after a workload are ptxas's
/// for it, and the speeds are an H200's.

#include "unrecurse/Resources/Verdict.h"
#include "gtest/gtest.h"

namespace unrecurse {
namespace {

using Outlook = Verdict::Outlook;

CycleReport roomy() {
  return {.Calls = 2,
          .FrameBytes = 16,
          .Stack = StackKind::Local,
          .LocalBytesPerThread = 928,
          .ArenaBytes = 1 << 25};
}

CycleReport cramped() {
  CycleReport Plan = roomy();
  Plan.LocalBytesPerThread = 32;
  return Plan;
}

KernelReport kernelWith(std::initializer_list<CycleReport> Plans) {
  KernelReport Kernel = {.BlockSize = 128, .StackLimit = 1024};
  for (const CycleReport &Plan : Plans)
    Kernel.Loops.push_back(std::make_shared<const ReportEntry>(
        ReportEntry{.Functions = {"f"}, .Plan = Plan}));
  return Kernel;
}

CompiledKernel native(unsigned Spills, double Occupancy) {
  return {.SpillStores = Spills, .Occupancy = Occupancy, .MakesCalls = true};
}

CompiledKernel inlined(unsigned Spills, double Occupancy) {
  return {.SpillStores = Spills, .Occupancy = Occupancy};
}

Outlook outlookOf(const CycleReport &Plan) {
  return judge(kernelWith({Plan})).Is;
}

Outlook outlookOf(const CycleReport &Plan, CompiledKernel Before,
                  CompiledKernel After) {
  return judge(kernelWith({Plan}), Before, After).Is;
}

TEST(Verdict, FewerWarpsAloneAreNoLoss) {
  // parser, 13.6x, and rules, 1.08x.
  EXPECT_EQ(outlookOf(roomy(), native(92, 1), inlined(0, 0.5)), Outlook::Gain);
  EXPECT_EQ(outlookOf(roomy(), native(568, 1), inlined(0, 0.1875)),
            Outlook::Even);
}

TEST(Verdict, SpillsMustFarOutgrowTheOriginals) {
  // scene_graph, 2.9x.
  EXPECT_EQ(outlookOf(roomy(), native(140, 0.75), inlined(316, 0.375)),
            Outlook::Gain);
  EXPECT_EQ(outlookOf(roomy(), native(400, 1), inlined(900, 1)), Outlook::Gain);
  EXPECT_EQ(outlookOf(roomy(), native(140, 1), inlined(900, 1)), Outlook::Loss);
}

TEST(Verdict, NothingIsGainedWhereNvccNeedsNoCalls) {
  EXPECT_EQ(outlookOf(roomy(), inlined(0, 1), inlined(0, 1)), Outlook::Even);
  EXPECT_EQ(outlookOf(roomy(), inlined(0, 1), inlined(0, 0.5)), Outlook::Loss);
}

TEST(Verdict, ALoopWithoutAStackGainsIfItRemovesTheCalls) {
  EXPECT_EQ(outlookOf({}), Outlook::Even);
  EXPECT_EQ(outlookOf({}, inlined(0, 1), inlined(0, 1)), Outlook::Even);
  EXPECT_EQ(outlookOf({}, native(40, 1), inlined(0, 1)), Outlook::Gain);
}

TEST(Verdict, AVirtualCycleDependsOnTheData) {
  CycleReport Plan = roomy();
  Plan.Optimizations = {"native-entry"};
  // unnested_classes, 1.00x, and barely_nested, 0.59x, have the same figures.
  EXPECT_EQ(outlookOf(Plan, native(284, 0.75), native(680, 0.375)),
            Outlook::Even);
}

TEST(Verdict, ACrampedStackLoses) {
  Verdict Likely = judge(kernelWith({roomy(), cramped()}));
  EXPECT_EQ(Likely.Is, Outlook::Loss);
  EXPECT_TRUE(llvm::StringRef(Likely.Reason).contains("'f' holds 2 frames"));
  EXPECT_EQ(outlookOf(cramped(), native(40, 1), inlined(0, 1)), Outlook::Loss);
}

TEST(Verdict, FewLocalFramesMayBeEnough) {
  auto With = [](auto Change) {
    CycleReport Plan = cramped();
    Change(Plan);
    return outlookOf(Plan);
  };
  EXPECT_EQ(With([](CycleReport &P) { P.SharedBytesPerBlock = 128 * 64; }),
            Outlook::Gain);
  EXPECT_EQ(With([](CycleReport &P) { P.ProvenDepth = 2; }), Outlook::Gain);
  EXPECT_EQ(With([](CycleReport &P) { P.ArenaBytes = 0; }), Outlook::Gain);
  EXPECT_EQ(With([](CycleReport &P) { P.Stack = StackKind::Global; }),
            Outlook::Gain);
  // The native stack would hold no more.
  EXPECT_EQ(With([](CycleReport &P) {
              P.FrameBytes = 300;
              P.LocalBytesPerThread = 900;
            }),
            Outlook::Gain);
  // unnested_list, 1.00x.
  EXPECT_EQ(With([](CycleReport &P) {
              P.Calls = 1;
              P.Optimizations = {"native-entry"};
            }),
            Outlook::Even);
}

} // namespace
} // namespace unrecurse
