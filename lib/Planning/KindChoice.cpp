// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What rules each kind of stack out, and which of the others is fastest.

#include "Budgets.h"

using namespace llvm;

namespace unrecurse {

/// From this size on, moving a frame costs more than waiting for other lanes.
static constexpr unsigned WideFrameBytes = 32;

static bool suitsWarp(const PlanRequest &Request, const CycleFacts &Cycle) {
  return Request.Options.Stack == StackKind::Auto && !Cycle.OnHost &&
         Cycle.Target->IsTuned && Request.Shape &&
         !Request.Shape->SharesCalls &&
         Request.Shape->FrameBytes + Request.Shape->PinnedBytes >=
             WideFrameBytes;
}

static void choose(StackPlan &Plan, StackKind Kind, const Twine &Why) {
  Plan.Kind = Kind;
  Plan.Reason = Why.str();
}

void chooseUnshared(const Draft &File, unsigned C, const Twine &Why) {
  if (suitsWarp(File.Requests[C], File.Facts.Cycles[C]))
    choose(File.Plans[C], StackKind::Warp,
           Why + ", and its wide frames coalesce at one depth");
  else
    choose(File.Plans[C], StackKind::Local, Why);
}

static StringRef whyDenied(StackKind Asked, const CycleFacts &Cycle) {
  if (Asked > StackKind::Shared && Cycle.OnHost)
    return "the host runs it too";
  if (Asked != StackKind::Local && !is_contained(Cycle.Target->Kinds, Asked))
    return Cycle.Target->WhyLocal;
  if ((Asked == StackKind::Shared || Asked >= StackKind::Block) &&
      Cycle.MayBeReentered)
    return "it may be entered again while it runs";
  return "";
}

static std::string whyNotShared(const CycleFacts &Cycle,
                                ArrayRef<KernelFacts> Kernels,
                                const Options &Opts) {
  if (!Cycle.Target->IsTuned)
    return Cycle.Target->WhyLocal.str();
  if (StringRef Why = whyDenied(StackKind::Shared, Cycle); !Why.empty())
    return Why.str();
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

void chooseKinds(const Draft &File, const Options &Opts) {
  for (auto [C, Plan, Request, Cycle] :
       enumerate(File.Plans, File.Requests, File.Facts.Cycles)) {
    StackKind Asked = Request.Options.Stack;
    if (!File.hasStack(C))
      choose(Plan, StackKind::Local, "all its calls are tail calls");
    else if (!Cycle.OnDevice)
      choose(Plan, StackKind::Local, "it runs on the host");
    else if (Asked != StackKind::Auto && whyDenied(Asked, Cycle).empty())
      choose(Plan, Asked, "as asked");
    else if (std::string Why =
                 Asked != StackKind::Auto
                     ? whyDenied(Asked, Cycle).str()
                     : whyNotShared(Cycle, File.Facts.Kernels, Opts);
             !Why.empty())
      chooseUnshared(File, C, Why);
    else if (Plan.Shape.IsLinear)
      chooseUnshared(File, C, "its lanes descend together");
    else if (Plan.Shape.NativeCalls)
      chooseUnshared(File, C, "its virtual calls may never nest");
    else if (suitsWarp(Request, Cycle) &&
             (!Plan.Shape.CallsInLoop || Cycle.HasIndirectEntry))
      chooseUnshared(File, C, "few of its frames would fit in shared memory");
    else
      choose(Plan, StackKind::Shared,
             "every kernel that reaches it has room, and lanes at different "
             "depths do not coalesce in local memory");
  }
}

} // namespace unrecurse
