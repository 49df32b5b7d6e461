// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The order of the passes.

#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

class Pipeline {
public:
  Pipeline(Function &F, const PassOptions &Options)
      : F(F), Options(Options), Stack(Options.Cycle.Stack) {}

  std::optional<Obstacle> run() {
    simplifyGraph(F);
    // Another function's parameters take the place of these while it runs.
    if (!F.Machine)
      optional(Pass::Invariants, findInvariants);
    pinVariables(F);
    simplifyGraph(F);
    if (F.isPlainLoop())
      simplifyResults();
    if (!Options.Cycle.SmallestFirst.empty() && (Options.Size || F.Machine))
      if (std::optional<Obstacle> Why = runSmallestFirst(F, Options.Size))
        return Why;
    simplifyGraph(F);
    optional(Pass::TailCalls, findTailCalls);
    F.countCalls();

    if (Stack == StackKind::Pool) {
      if (std::optional<Obstacle> Why = shareCallsInPool(F))
        return Why;
    } else if (Stack == StackKind::Auto && Options.MayUseWarp &&
               !Options.Cycle.MaxDepth) {
      optional(Pass::WorkSharing, shareCallsInWarp);
    }
    if (F.isPlainLoop())
      moveCode();
    formFrames();
    if (F.Machine)
      chooseOutermostBody(*F.Machine);

    for (const Variable &Var : F.variables())
      if (Var.Placed.IsHoisted && Var.CannotHoist)
        return Var.CannotHoist;
    return Stack == StackKind::Block ? checkFramesForBlock(F) : std::nullopt;
  }

private:
  bool isOn(Pass Which) const { return !Options.Disabled.contains(Which); }

  void record(Pass Which) {
    F.Optimizations.insert(passNames()[unsigned(Which)].str());
  }

  void optional(Pass Which, function_ref<bool(Function &)> Run) {
    if (!isOn(Which) || !Run(F))
      return;
    record(Which);
    simplifyGraph(F);
  }

  /// A native call is not counted in a depth, and enters the loop apart.
  void chooseOutermostBody(Part &Own) {
    if (!isOn(Pass::NativeEntry) || Options.Cycle.MaxDepth ||
        Stack == StackKind::Block)
      Own.Outermost.reset();
    else if (Own.Outermost)
      record(Pass::NativeEntry);
  }

  void simplifyResults() {
    optional(Pass::DepthBound, boundDepth);
    optional(Pass::Accumulator, [&](Function &F) {
      return accumulateResults(F, Options.Cycle.ReorderFloats) ||
             // Threads that share a stack must leave the loop together.
             (Stack != StackKind::Block && endSearchesEarly(F));
    });
  }

  void moveCode() {
    // A frame that is pushed ahead of a tail call cannot keep a pinned record.
    // An object with a destructor has an End, which is already in the way.
    // A block's frames must hold only what the user promised to be the same.
    if (Stack != StackKind::Block &&
        none_of(F.variables(), [](const Variable &Var) {
          return Var.lives(Home::Pinned) && !Var.NeedsDestructor;
        })) {
      optional(Pass::LastCalls, dropLastFrames);
      optional(Pass::PendingCalls, [&](Function &F) {
        return pushPendingCalls(F, isOn(Pass::MergeResumes));
      });
    }
    optional(Pass::BaseCases, testBaseCasesInCallers);
  }

  void formFrames() {
    // A frame that moves to another thread must hold all that it needs.
    if (!F.Machine && !F.SharesCalls)
      optional(Pass::Counters, recomputeCounters);
    if (F.isPlainLoop())
      optional(Pass::Recompute, recomputeValues);
    optional(Pass::MergeResumes, mergeResumePoints);
    layOutFrames(F);
    formSteps(F);
    if (isOn(Pass::Pack) && packFrames(F))
      record(Pass::Pack);
  }

  Function &F;
  const PassOptions &Options;
  const StackKind Stack;
};

} // namespace

std::optional<Obstacle> runPasses(Cycle &C, const PassOptions &Options) {
  for (Function &F : C.functions())
    if (std::optional<Obstacle> Why = Pipeline(F, Options).run())
      return Why;
  return std::nullopt;
}

} // namespace unrecurse
