// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What rules each kind of stack out, and which of the others is fastest.

#include "KindChoice.h"

using namespace llvm;

namespace unrecurse {

/// From this size on, moving a frame costs more than waiting for other lanes.
static constexpr unsigned WideFrameBytes = 32;

static bool suitsWarp(const PlanRequest &Request, const CycleFacts &Cycle) {
  return Request.Options.Stack == StackKind::Auto && !Cycle.OnHost &&
         !Cycle.IsInOptiX && Request.Shape && !Request.Shape->SharesCalls &&
         Request.Shape->FrameBytes + Request.Shape->PinnedBytes >=
             WideFrameBytes;
}

KindChoice chooseUnshared(const PlanRequest &Request, const CycleFacts &Cycle,
                          const Twine &Why) {
  if (suitsWarp(Request, Cycle))
    return {StackKind::Warp,
            (Why + ", and its wide frames coalesce at one depth").str()};
  return {StackKind::Local, Why.str()};
}

static KindChoice grant(StackKind Asked, const CycleFacts &Cycle) {
  StringRef Why;
  if (Asked > StackKind::Shared && Cycle.OnHost)
    Why = "the host runs it too";
  else if (Asked != StackKind::Local && Cycle.IsInOptiX)
    Why = "OptiX may run it";
  else if ((Asked == StackKind::Shared || Asked >= StackKind::Block) &&
           Cycle.MayBeReentered)
    Why = "it may be entered again while it runs";
  return Why.empty() ? KindChoice{Asked, "as asked"}
                     : KindChoice{StackKind::Local, Why.str()};
}

static std::string whyNotShared(const CycleFacts &Cycle,
                                ArrayRef<KernelFacts> Kernels,
                                const Options &Opts) {
  if (Cycle.IsInOptiX)
    return "OptiX may run it";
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
    return grant(Request.Options.Stack, Cycle);
  if (std::string Why = whyNotShared(Cycle, Kernels, Opts); !Why.empty())
    return chooseUnshared(Request, Cycle, Why);
  if (Request.Shape->NativeCalls)
    return chooseUnshared(Request, Cycle, "its virtual calls may never nest");
  if (suitsWarp(Request, Cycle) && !Request.Shape->CallsInLoop)
    return chooseUnshared(Request, Cycle,
                          "few of its frames would fit in shared memory");
  return {StackKind::Shared,
          "every kernel that reaches it has room, and lanes at different "
          "depths do not coalesce in local memory"};
}

} // namespace unrecurse
