// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What rules each kind of stack out, and which of the others is fastest.

#include "KindChoice.h"

using namespace llvm;

namespace unrecurse {

using ir::Effect;

/// From this size on, moving a frame costs more than waiting for other lanes.
static constexpr unsigned WideFrameBytes = 32;

/// Why lanes must not wait for each other; empty if they may.
static StringRef whyNotInStep(const FrameShape &Shape,
                              const CycleFacts &Cycle) {
  if (Cycle.IsInOptiX)
    return "OptiX may run it";
  if (Shape.Body.has(Effect::Synchronizes | Effect::Spins))
    return "it may wait for other threads itself";
  return Shape.EndsEarly ? "a thread may leave its loop early" : "";
}

static bool suitsWarp(const PlanRequest &Request, const CycleFacts &Cycle) {
  FrameShape Shape = Request.Shape.value_or(FrameShape());
  return Request.Options.Stack == StackKind::Auto && !Cycle.OnHost &&
         whyNotInStep(Shape, Cycle).empty() &&
         !(Shape.Body.has(Effect::Unknown | Effect::WritesAtomically) &&
           Cycle.MayWait) &&
         !Shape.SharesCalls && !Shape.CallsInLoop &&
         Shape.FrameBytes + Shape.PinnedBytes >= WideFrameBytes;
}

KindChoice chooseUnshared(const PlanRequest &Request, const CycleFacts &Cycle,
                          const Twine &Why) {
  if (suitsWarp(Request, Cycle))
    return {StackKind::Warp,
            (Why + ", and its wide frames coalesce at one depth").str()};
  return {StackKind::Local, Why.str()};
}

static KindChoice grant(StackKind Asked, const FrameShape &Shape,
                        const CycleFacts &Cycle) {
  StringRef Why;
  if (Asked > StackKind::Shared && Cycle.OnHost)
    Why = "the host runs it too";
  else if (Asked == StackKind::Warp)
    Why = whyNotInStep(Shape, Cycle);
  else if (Asked != StackKind::Local && Asked != StackKind::Global &&
           Cycle.MayBeReentered)
    Why = "it may be entered again while it runs";
  return Why.empty() ? KindChoice{Asked, "as asked"}
                     : KindChoice{StackKind::Local, Why.str()};
}

static std::string whyNotShared(const CycleFacts &Cycle,
                                ArrayRef<KernelFacts> Kernels,
                                const Options &Opts) {
  if (Cycle.MayBeReentered)
    return "it may be entered again while it runs";
  if (Opts.NoSharedMemory)
    return "shared memory is turned off";
  if (!Cycle.UnseenCallers.empty())
    return "it " + Cycle.UnseenCallers;
  for (unsigned K : Cycle.Kernels)
    if (!Kernels[K].SharedMemoryHazard.empty())
      return "kernel '" + Kernels[K].Name + "' " +
             Kernels[K].SharedMemoryHazard;
  return "";
}

KindChoice chooseKind(const PlanRequest &Request, const CycleFacts &Cycle,
                      ArrayRef<KernelFacts> Kernels, const Options &Opts) {
  if (!Request.Shape || Request.Shape->FrameBytes == 0)
    return {StackKind::Local, "all its calls are tail calls"};
  if (!Cycle.OnDevice)
    return {StackKind::Local, "it runs on the host"};
  if (Request.Options.Stack != StackKind::Auto)
    return grant(Request.Options.Stack, *Request.Shape, Cycle);
  if (std::string Why = whyNotShared(Cycle, Kernels, Opts); !Why.empty())
    return chooseUnshared(Request, Cycle, Why);
  if (suitsWarp(Request, Cycle))
    return chooseUnshared(Request, Cycle,
                          "few of its frames would fit in shared memory");
  return {StackKind::Shared,
          "every kernel that reaches it has room, and lanes at different "
          "depths do not coalesce in local memory"};
}

} // namespace unrecurse
