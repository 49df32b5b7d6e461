// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a cycle, and runs the passes on it.

#include "Loops.h"
#include "unrecurse/Passes/Passes.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace unrecurse {

static std::optional<ir::Obstacle> optimize(ir::Cycle &IR,
                                            const CycleLayout &Layout,
                                            const Options &Opts,
                                            UnitResult &Unit) {
  const CycleFacts &Facts = Layout.facts();
  PassOptions Passes = {Layout.cycle().Options, Opts.DisabledPasses,
                        !Facts.OnHost && !Facts.IsInOptiX};
  if (StringRef Text = Passes.Cycle.SmallestFirst;
      !Text.empty() && IR.isInPlace()) {
    ir::Function &F = IR.functions().front();
    if (llvm::Error Bad = readSize(F, Text).moveInto(Passes.Size))
      Unit.Errors.push_back({SourceLocation::getFromRawEncoding(F.Loc),
                             "cannot use 'smallest-first=" + Text.str() +
                                 "': " + toString(std::move(Bad))});
  }
  return runPasses(IR, Passes);
}

static std::variant<Loops, ir::Obstacle>
lowerAndOptimize(const CycleLayout &Layout, const PreprocessorLog &Log,
                 const BuildFacts &Build, const Configurations &Configs,
                 const Options &Opts, UnitResult &Unit) {
  auto Outcome = lowerCycle(Layout, Log, Build, Configs);
  if (const auto *Lowered = std::get_if<LoweredCycle>(&Outcome))
    if (std::optional<ir::Obstacle> Why =
            optimize(*Lowered->IR, Layout, Opts, Unit))
      return *Why;
  return Outcome;
}

/// A lone list or wrapper class is entered often and seldom nests, and only a
/// machine spares such calls the setting up of a stack. A class with several
/// calls is a tree, which is faster as a loop in place.
static bool suitsNativeEntry(const Cycle &C, const CycleFacts &Facts,
                             const ir::Function &F) {
  return !F.isPart() && Facts.OnDevice && C.Edges.size() == 1 &&
         C.Edges.front().Kind == CallKind::Virtual && !F.resumePoints().empty();
}

std::variant<Loops, ir::Obstacle>
lowerCycle(const Cycle &C, const CycleFacts &Facts, const PreprocessorLog &Log,
           const BuildFacts &Build, const Configurations &Configs,
           const Options &Opts, UnitResult &Unit) {
  auto InPlace =
      lowerAndOptimize({C, Facts, Build}, Log, Build, Configs, Opts, Unit);
  if (const auto *Lowered = std::get_if<Loops>(&InPlace);
      !Lowered || !suitsNativeEntry(C, Facts, Lowered->IR->functions().front()))
    return InPlace;
  auto InMachine =
      lowerAndOptimize({C, Facts, Build, ir::Convention::Signatures}, Log,
                       Build, Configs, Opts, Unit);
  if (const auto *Lowered = std::get_if<Loops>(&InMachine);
      Lowered && Lowered->IR->functions().front().Outermost)
    return InMachine;
  return InPlace;
}

} // namespace unrecurse
