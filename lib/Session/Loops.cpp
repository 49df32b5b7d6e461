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
lowerMembers(const CycleLayout &Layout, const PreprocessorLog &Log,
             const BuildFacts &Build, const Configurations &Configs,
             const Options &Opts, UnitResult &Unit) {
  for (const CycleMember &Member : Layout.cycle().Members)
    if (Member.Definition->isMain())
      return ir::Obstacle{Member.Definition->getLocation().getRawEncoding(),
                          "C++ does not allow calls of 'main'",
                          "move its body into a function of another name"};
  if (std::optional<ir::Obstacle> Why = Layout.findObstacle())
    return *Why;
  Loops Lowered = {std::make_unique<ir::Cycle>()};
  Layout.describe(*Lowered.IR);
  for (unsigned Index = 0; Index != Layout.cycle().Members.size(); ++Index) {
    auto Outcome = lowerFunction({Layout, Index, Log, Build, Configs},
                                 Lowered.IR->addFunction());
    if (const auto *Why = std::get_if<ir::Obstacle>(&Outcome))
      return *Why;
    Lowered.Functions.push_back(std::get<LoweredFunction>(std::move(Outcome)));
  }
  if (std::optional<ir::Obstacle> Why =
          optimize(*Lowered.IR, Layout, Opts, Unit))
    return *Why;
  return Lowered;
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
      lowerMembers({C, Facts, Build}, Log, Build, Configs, Opts, Unit);
  if (const auto *Lowered = std::get_if<Loops>(&InPlace);
      !Lowered || !suitsNativeEntry(C, Facts, Lowered->IR->functions().front()))
    return InPlace;
  auto InMachine = lowerMembers({C, Facts, Build, ir::Convention::Signatures},
                                Log, Build, Configs, Opts, Unit);
  if (const auto *Lowered = std::get_if<Loops>(&InMachine);
      Lowered && Lowered->IR->functions().front().Outermost)
    return InMachine;
  return InPlace;
}

} // namespace unrecurse
