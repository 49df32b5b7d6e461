// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The table of passes: their order, and the cycles that each applies to.

#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/ErrorHandling.h"
#include <variant>

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// Whether a pass changed anything, or else what stops the rewrite.
using Outcome = std::variant<bool, Obstacle>;

struct PassInfo {
  /// The switch that turns it off, or the name of a pass that has none.
  std::variant<Pass, StringRef> Id;
  Outcome (*Run)(Cycle &, const PassOptions &);
  /// Null for a pass that applies to every cycle.
  bool (*AppliesTo)(const Cycle &, const PassOptions &) = nullptr;
};

} // namespace

/// Runs a pass that looks at one function at a time. One that does not say
/// whether it changed anything is taken to have.
template <auto Run> static Outcome onEach(Cycle &C, const PassOptions &) {
  bool Changed = false;
  for (Function &F : C.functions()) {
    using Result = decltype(Run(F));
    if constexpr (std::is_void_v<Result>)
      Run(F), Changed = true;
    else if constexpr (std::is_same_v<Result, bool>)
      Changed |= Run(F);
    else if (std::optional<Obstacle> Why = Run(F))
      return *Why;
    else
      Changed = true;
  }
  return Changed;
}

template <auto Run> static Outcome onAll(Cycle &C, const PassOptions &) {
  return Run(C);
}

template <StackKind Kind>
static bool hasStack(const Cycle &, const PassOptions &O) {
  return O.Cycle.Stack == Kind;
}

static bool isInPlace(const Cycle &C, const PassOptions &) {
  return C.isInPlace();
}

/// A native body enters the loop with just the arguments that the user wrote.
static bool keepsNoNativeBody(const Cycle &C, const PassOptions &) {
  return none_of(C.functions(), [](const Function &F) { return F.Outermost; });
}

static bool isPlainCycle(const Cycle &C, const PassOptions &O) {
  return C.letsCodeMove() && keepsNoNativeBody(C, O);
}

/// Where a function is missing, so are its base cases.
static bool isWholeAndPlain(const Cycle &C, const PassOptions &O) {
  return !C.IsSplit && isPlainCycle(C, O);
}

static bool isPlainLoop(const Cycle &C, const PassOptions &) {
  return C.isInPlace() && C.letsCodeMove();
}

/// Threads that share a stack must leave the loop together.
static bool isPrivateLoop(const Cycle &C, const PassOptions &O) {
  return isPlainLoop(C, O) && O.Cycle.Stack != StackKind::Block;
}

/// A frame that is pushed ahead of a tail call cannot keep a pinned record. An
/// object with a destructor has an End, which is already in the way. A
/// block's frames must hold only what the user promised to be the same.
static bool mayRunEarly(const Cycle &C, const PassOptions &O) {
  return isWholeAndPlain(C, O) && O.Cycle.Stack != StackKind::Block &&
         all_of(C.functions(), [](const Function &F) {
           return none_of(F.variables(), [](const Variable &Var) {
             return Var.lives(Home::Pinned) && !Var.NeedsDestructor;
           });
         });
}

static bool mayPushEarly(const Cycle &C, const PassOptions &O) {
  return C.isInPlace() && mayRunEarly(C, O);
}

static bool mayUseWarp(const Cycle &C, const PassOptions &O) {
  return C.isInPlace() && O.Cycle.Stack == StackKind::Auto && O.MayUseWarp &&
         !O.Cycle.MaxDepth;
}

/// A frame that moves to another thread must hold all that it needs.
static bool keepsItsFrames(const Cycle &C, const PassOptions &) {
  return C.isInPlace() && !C.functions().front().SharesCalls;
}

/// A native call is not counted in a depth, and enters the loop apart.
static bool forbidsNativeEntry(const Cycle &, const PassOptions &O) {
  return O.Disabled.contains(Pass::NativeEntry) || O.Cycle.MaxDepth ||
         O.Cycle.Stack == StackKind::Block;
}

static void dropNativeBody(Function &F) { F.Outermost.reset(); }

static bool hasNativeBody(Function &F) { return F.Outermost.has_value(); }

static Outcome accumulate(Cycle &C, const PassOptions &O) {
  return accumulateResults(C, O.Cycle.ReorderFloats);
}

static Outcome sortBySize(Cycle &C, const PassOptions &O) {
  // A size that could not be read has been reported.
  if (O.Cycle.SmallestFirst.empty() || (C.isInPlace() && !O.Size))
    return false;
  if (std::optional<Obstacle> Why =
          runSmallestFirst(C.functions().front(), O.Size))
    return *Why;
  return true;
}

static Outcome pushPending(Cycle &C, const PassOptions &O) {
  return pushPendingCalls(C.functions().front(),
                          !O.Disabled.contains(Pass::MergeResumes));
}

static void countCalls(Function &F) { F.countCalls(); }

/// These reshape the graph, which is simplified after each change.
static constexpr PassInfo GraphPasses[] = {
    {"drop-native-bodies", onEach<dropNativeBody>, forbidsNativeEntry},
    {Pass::NativeEntry, onEach<hasNativeBody>},
    {Pass::Invariants, onAll<findInvariants>, keepsNoNativeBody},
    {"pin", onEach<pinVariables>},
    {Pass::DepthBound, onEach<boundDepth>, isPlainLoop},
    {Pass::LastLevel, onEach<inlineLastLevel>, isPlainLoop},
    {Pass::Accumulator, accumulate, isPlainCycle},
    {Pass::Accumulator, onEach<endSearchesEarly>, isPrivateLoop},
    {"smallest-first", sortBySize},
    {Pass::TailCalls, onEach<findTailCalls>},
    {"count-calls", onEach<countCalls>},
    {"pool", onEach<shareCallsInPool>, hasStack<StackKind::Pool>},
    {Pass::WorkSharing, onEach<shareCallsInWarp>, mayUseWarp},
    {Pass::LastCalls, onEach<dropLastFrames>, mayRunEarly},
    {Pass::PendingCalls, pushPending, mayPushEarly},
    {Pass::BaseCases, onAll<testBaseCasesInCallers>, isWholeAndPlain},
    {Pass::Counters, onEach<recomputeCounters>, keepsItsFrames},
    {Pass::Recompute, onEach<recomputeValues>, isPlainCycle},
    {Pass::MergeResumes, onEach<mergeResumePoints>},
    {"overlay", onEach<overlayPins>},
    {"frames", onEach<layOutFrames>},
};

/// These cut the graph into steps, and then it must keep its shape.
static constexpr PassInfo StepPasses[] = {
    {"steps", onEach<formSteps>},
    {"return-step", onEach<addReturnStep>, isInPlace},
    {Pass::Pack, onEach<packFrames>},
    {Pass::Pack, onEach<narrowTags>, isInPlace},
    {"check-hoisting", onEach<checkHoisting>},
    {"check-block", onEach<checkFramesForBlock>, hasStack<StackKind::Block>},
};

static void verifyAfter(StringRef Name, const Cycle &C) {
#ifndef NDEBUG
  if (Error Broken = C.verify())
    reportFatalInternalError("after " + Name + ": " +
                             toString(std::move(Broken)));
#endif
}

static std::optional<Obstacle> runTable(ArrayRef<PassInfo> Table, Cycle &C,
                                        const PassOptions &O, bool Simplifies) {
  for (const auto &[Id, Run, AppliesTo] : Table) {
    const Pass *Switch = std::get_if<Pass>(&Id);
    if ((Switch && O.Disabled.contains(*Switch)) ||
        (AppliesTo && !AppliesTo(C, O)))
      continue;
    Outcome Result = Run(C, O);
    if (const auto *Why = std::get_if<Obstacle>(&Result))
      return *Why;
    StringRef Name = Switch ? nameOf(*Switch) : std::get<StringRef>(Id);
    if (std::get<bool>(Result) && Switch)
      C.Optimizations.insert(Name.str());
    if (std::get<bool>(Result) && Simplifies)
      onEach<simplifyGraph>(C, O);
    verifyAfter(Name, C);
  }
  return std::nullopt;
}

std::optional<Obstacle> runPasses(Cycle &C, const PassOptions &Options) {
  onEach<expandDispatch>(C, Options);
  onEach<simplifyGraph>(C, Options);
  verifyAfter("lowering", C);
  if (std::optional<Obstacle> Why =
          runTable(GraphPasses, C, Options, /*Simplifies=*/true))
    return Why;
  if (std::optional<Obstacle> Why =
          runTable(StepPasses, C, Options, /*Simplifies=*/false))
    return Why;
  if (!C.isInPlace() && !C.IsPerFile) {
    std::string Text;
    raw_string_ostream OS(Text);
    C.print(OS);
    C.Fingerprint = djbHash(Text);
  }
  return std::nullopt;
}

} // namespace unrecurse
