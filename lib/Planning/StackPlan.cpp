// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Divides shared and local memory among the stacks.

#include "unrecurse/Planning/StackPlan.h"
#include "KindChoice.h"
#include "unrecurse/Support/Gpu.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace unrecurse {
namespace {

/// What every architecture allows a kernel to declare.
constexpr unsigned StaticSharedLimit = 48 << 10;
constexpr unsigned WarpSize = 32, WordBytes = 4, LargestBlock = 1024;
constexpr unsigned UsualBlockSize = 128;
/// Assumed where the flags name no architecture.
constexpr unsigned UsualArchitecture = 90;
/// Older frames are seldom touched, and what they took would be lost to L1.
constexpr unsigned WantedSharedFrames = 12, WantedSharedBytes = 96;
constexpr unsigned MinSharedFrames = 2;
/// For the stacks that a block has one of.
constexpr unsigned WantedBlockFrames = 64, WantedPoolBytes = 4 << 10;

constexpr unsigned MaxStackLimit = 511 << 10;
/// For register spills and the call that reports an overflow.
constexpr unsigned LocalMargin = 96;
/// Assumed of the kernels that other files may call a header's function from.
constexpr unsigned UnseenKernelLocalBytes = 128;
constexpr unsigned MinLocalBytes = 64;
/// More loops than this that call each other are too much for one kernel.
constexpr unsigned MaxInlinedNest = 4;
/// What a native frame has besides its values, for its return and alignment.
constexpr unsigned NativeCallBytes = 16;

class Planner {
public:
  Planner(ArrayRef<PlanRequest> Requests, const Surroundings &Facts,
          const Options &Opts)
      : Requests(Requests), Facts(Facts), Opts(Opts), Plans(Requests.size()),
        Heights(Requests.size()) {
    for (const KernelFacts &Kernel : Facts.Kernels)
      SharedInUse.push_back(Kernel.StaticSharedBytes);
  }

  std::vector<StackPlan> run() {
    for (unsigned C : cycles())
      startPlan(C);
    for (unsigned C : cycles())
      if (Plans[C].Kind == StackKind::Block || Plans[C].Kind == StackKind::Pool)
        reserveForBlock(C);
    for (ArrayRef<unsigned> Group : groupByKernel())
      shareArea(Group);
    measureNesting();
    limitInlining();
    for (unsigned C : cycles())
      if (Requests[C].Shape)
        budgetLocalMemory(C);
    // A file that has the large arena needs no small one beside it.
    if (any_of(Plans, std::mem_fn(&StackPlan::NeedsLargeArena)))
      for (unsigned C : cycles())
        Plans[C].NeedsLargeArena |= !Facts.Cycles[C].SharedWithOtherFiles;
    return std::move(Plans);
  }

private:
  iota_range<unsigned> cycles() const { return seq<unsigned>(Requests.size()); }
  bool isShared(unsigned C) const { return Plans[C].Kind == StackKind::Shared; }
  bool hasStack(unsigned C) const {
    return Requests[C].Shape && Requests[C].Shape->FrameBytes != 0;
  }

  void choose(unsigned C, KindChoice Choice) {
    Plans[C].Kind = Choice.Kind;
    Plans[C].Reason = std::move(Choice.Reason);
    Plans[C].Area = {};
  }

  void giveUpSharedMemory(unsigned C) {
    choose(C,
           chooseUnshared(
               Requests[C], Facts.Cycles[C],
               "too few of its frames fit in the shared memory that is left"));
  }

  void startPlan(unsigned C) {
    const PlanRequest &Request = Requests[C];
    const CycleFacts &Cycle = Facts.Cycles[C];
    StackPlan &Plan = Plans[C];
    Plan.Shape = Request.Shape.value_or(FrameShape());
    Plan.MaxDepth =
        Request.Options.MaxDepth.value_or(Plan.Shape.ProvenDepth.value_or(0));
    Plan.Id = djbHash(Request.Name);
    Plan.ServesHost = Cycle.OnHost;
    Plan.ServesDevice = Cycle.OnDevice;
    Plan.SharesInWarp =
        Plan.Shape.SharesCalls && Request.Options.Stack == StackKind::Auto;
    for (unsigned K : Cycle.Kernels)
      if (std::optional<unsigned> Bound = Facts.Kernels[K].MaxRegisters)
        Plan.MaxRegisters =
            std::min(*Bound, Plan.MaxRegisters.value_or(*Bound));
    choose(C, chooseKind(Request, Cycle, Facts.Kernels, Opts));
  }

  unsigned sharedRoom(unsigned C) const {
    unsigned Taken = 0;
    for (unsigned K : Facts.Cycles[C].Kernels)
      Taken = std::max(Taken, SharedInUse[K]);
    return StaticSharedLimit - std::min(Taken, StaticSharedLimit);
  }

  /// Follows the layouts of the runtime's Block and Pool.
  void reserveForBlock(unsigned C) {
    StackPlan &Plan = Plans[C];
    const FrameShape &Shape = Plan.Shape;
    constexpr unsigned Alignment = 16, PoolCounters = 32;
    unsigned Room = alignDown(sharedRoom(C), Alignment), Bytes = 0;
    if (Plan.Kind == StackKind::Block) {
      unsigned Wanted = Plan.MaxDepth ? Plan.MaxDepth : WantedBlockFrames;
      unsigned Slots = std::min(Wanted, Room / Shape.FrameBytes -
                                            (Room >= Shape.FrameBytes));
      if (Slots == 0)
        return giveUpSharedMemory(C);
      Plan.SharedFrames = Slots;
      Bytes = (Slots + 1) * Shape.FrameBytes;
    } else {
      unsigned Fixed = PoolCounters + LargestBlock * Shape.ResultBytes;
      unsigned Entry = Shape.FrameBytes + WordBytes + Shape.HandedOverBytes;
      unsigned Wanted = std::max(WantedPoolBytes, WarpSize * Entry);
      if (Room < Fixed + Entry + Alignment)
        return giveUpSharedMemory(C);
      Plan.PoolBytes = alignDown(std::min(Wanted, Room - Fixed), Alignment);
      Bytes = Fixed + Plan.PoolBytes;
    }
    Plan.Area = {Plan.Id, unsigned(alignTo(Bytes, Alignment))};
    for (unsigned K : Facts.Cycles[C].Kernels)
      SharedInUse[K] += Plan.Area.Bytes;
  }

  /// Cycles that meet in a kernel share an area. One that other files compile
  /// too has its own, as its text cannot depend on this file's other cycles.
  std::vector<std::vector<unsigned>> groupByKernel() const {
    IntEqClasses Classes(Requests.size());
    DenseMap<unsigned, unsigned> FirstIn;
    for (unsigned C : cycles())
      if (isShared(C) && !Facts.Cycles[C].SharedWithOtherFiles)
        for (unsigned K : Facts.Cycles[C].Kernels)
          Classes.join(C, FirstIn.try_emplace(K, C).first->second);
    Classes.compress();

    std::vector<std::vector<unsigned>> Groups(Classes.getNumClasses());
    for (unsigned C : cycles())
      if (isShared(C))
        Groups[Classes[C]].push_back(C);
    erase_if(Groups, [](const auto &Group) { return Group.empty(); });
    return Groups;
  }

  /// Those that reach fewer come first, which puts callees before callers.
  std::vector<unsigned> calleesFirst(ArrayRef<unsigned> Cycles) const {
    std::vector<unsigned> Order = Cycles;
    std::ranges::sort(Order, {}, [&](unsigned C) {
      return std::pair(Facts.Cycles[C].Reaches.size(), C);
    });
    return Order;
  }

  unsigned blockSize(unsigned C) const {
    if (Requests[C].Options.BlockSize)
      return alignTo(*Requests[C].Options.BlockSize, WarpSize);
    unsigned Largest = 0;
    if (!Facts.Cycles[C].SharedWithOtherFiles)
      for (unsigned K : Facts.Cycles[C].Kernels)
        Largest = std::max(Largest,
                           Facts.Kernels[K].BlockSize.value_or(UsualBlockSize));
    return Largest ? alignTo(Largest, WarpSize) : UsualBlockSize;
  }

  /// With more for each thread, under three fifths of the warps are resident.
  unsigned mostBytesPerThread(unsigned C) const {
    const Multiprocessor *Target = findDesign(Facts.Architecture);
    if (!Target || Facts.Cycles[C].SharedWithOtherFiles)
      Target = findDesign(UsualArchitecture);
    return alignTo((Target->SharedKiB << 10) * 5 / (Target->Threads * 3),
                   4 * WordBytes);
  }

  unsigned wantedBytesPerThread(unsigned C) const {
    if (Requests[C].Options.SharedBytes)
      return *Requests[C].Options.SharedBytes;
    unsigned Frames = std::max(WantedSharedFrames,
                               WantedSharedBytes / Plans[C].Shape.FrameBytes);
    if (Plans[C].MaxDepth)
      Frames = std::min(Plans[C].MaxDepth, mostBytesPerThread(C));
    return std::min(Frames * Plans[C].Shape.FrameBytes, mostBytesPerThread(C));
  }

  /// The widest access that divides every frame of \p Group.
  unsigned cellWords(ArrayRef<unsigned> Group) const {
    unsigned Words = 4;
    for (unsigned C : Group)
      Words = std::gcd(Words, Plans[C].Shape.FrameBytes / WordBytes);
    return Words;
  }

  /// Cycles on one level of nesting overlay each other, as a thread is in only
  /// one of them at a time. Each level has its own part of the area.
  void shareArea(ArrayRef<unsigned> Group) {
    DenseMap<unsigned, unsigned> Level;
    std::vector<unsigned> Wanted;
    unsigned Threads = 0, Room = StaticSharedLimit,
             MostPerThread = mostBytesPerThread(Group.front());
    std::string Names;
    for (unsigned C : calleesFirst(Group)) {
      unsigned Own = 0;
      for (unsigned Inner : Facts.Cycles[C].Reaches)
        if (auto It = Level.find(Inner); It != Level.end())
          Own = std::max(Own, It->second + 1);
      Level[C] = Own;
      Wanted.resize(std::max<size_t>(Wanted.size(), Own + 1));
      // The innermost level makes most of the calls.
      Wanted[Own] =
          std::max(Wanted[Own], wantedBytesPerThread(C) / (Own ? 4 : 1));
      Threads = std::max(Threads, blockSize(C));
      Room = std::min(Room, sharedRoom(C));
      MostPerThread = std::max(MostPerThread, wantedBytesPerThread(C));
      Names += Requests[C].Name + ";";
    }

    std::vector<uint64_t> Starts = {0};
    for (unsigned Bytes : Wanted)
      Starts.push_back(Starts.back() + Bytes);
    unsigned PerThread = std::min<uint64_t>(Starts.back(), MostPerThread);
    unsigned CellWords = cellWords(Group);
    unsigned Bytes =
        alignDown(std::min<uint64_t>(uint64_t(PerThread) * Threads, Room),
                  WarpSize * CellWords * WordBytes);

    std::vector<unsigned> Kept;
    for (unsigned C : Group) {
      SharedArea &Area = Plans[C].Area;
      Area = {djbHash(Names), Bytes,
              unsigned(Starts[Level[C]] * Bytes / Starts.back()),
              unsigned(Starts[Level[C] + 1] * Bytes / Starts.back()),
              CellWords};
      unsigned Frames =
          (Area.End - Area.Begin) / Threads / Plans[C].Shape.FrameBytes;
      bool IsAsked = Requests[C].Options.Stack == StackKind::Shared;
      if (IsAsked ? Bytes == 0 : Frames < MinSharedFrames)
        giveUpSharedMemory(C);
      else
        Kept.push_back(C);
    }
    if (Kept.empty())
      return;
    if (Kept.size() != Group.size())
      return shareArea(Kept);

    DenseSet<unsigned> Charged;
    for (unsigned C : Group)
      for (unsigned K : Facts.Cycles[C].Kernels)
        if (Charged.insert(K).second)
          SharedInUse[K] += Bytes;
  }

  /// Finds the longest chain of stacks that each cycle can be part of.
  void measureNesting() {
    std::vector<unsigned> Order = calleesFirst(to_vector(cycles()));
    std::vector<unsigned> Above(Requests.size());
    for (unsigned C : Order)
      for (unsigned Inner : Facts.Cycles[C].Reaches)
        Heights[C] = std::max(Heights[C], Heights[Inner] + hasStack(Inner));
    for (unsigned C : reverse(Order))
      for (unsigned Inner : Facts.Cycles[C].Reaches)
        Above[Inner] = std::max(Above[Inner], Above[C] + hasStack(C));
    for (unsigned C : cycles())
      Heights[C] += Above[C] + 1;
  }

  void limitInlining() {
    std::vector<unsigned> Nested(Facts.Kernels.size());
    auto IsNested = [&](unsigned C) { return hasStack(C) && Heights[C] > 1; };
    for (unsigned C : cycles())
      for (unsigned K : Facts.Cycles[C].Kernels)
        Nested[K] += IsNested(C);
    for (unsigned C : cycles()) {
      // Inlined, they would take more registers than a kernel has.
      bool IsInLargeNest =
          IsNested(C) && !Facts.Cycles[C].SharedWithOtherFiles &&
          any_of(Facts.Cycles[C].Kernels,
                 [&](unsigned K) { return Nested[K] > MaxInlinedNest; });
      // A copy that was inlined would add its arrays to the kernel's own.
      Plans[C].StaysOutOfLine =
          IsInLargeNest || (hasStack(C) && Facts.Cycles[C].HasIndirectEntry &&
                            meetsUnknownCalls(C));
    }
  }

  /// The most local stacks that share the native one with that of \p C. ptxas
  /// keeps those of direct callees in the kernel's frame, also during an
  /// indirect call, and then nothing makes up for a stack that is too small.
  unsigned stacksAtOnce(unsigned C) const {
    unsigned Most = Heights[C];
    for (unsigned K : Facts.Cycles[C].Kernels) {
      if (!Facts.Kernels[K].HasUnknownCalls)
        continue;
      unsigned Direct = 0, Indirect = 0;
      for (unsigned Other : cycles())
        if (const CycleFacts &Cycle = Facts.Cycles[Other];
            hasStack(Other) && is_contained(Cycle.Kernels, K)) {
          Direct += Cycle.HasDirectEntry;
          Indirect =
              std::max(Indirect, Cycle.HasIndirectEntry ? Heights[Other] : 0);
        }
      Most = std::max(Most, Direct + Indirect);
    }
    return Most;
  }

  bool meetsUnknownCalls(unsigned C) const {
    return any_of(Facts.Cycles[C].Kernels,
                  [&](unsigned K) { return Facts.Kernels[K].HasUnknownCalls; });
  }

  /// Whether recursion that is left needs the native stack that it had before.
  bool sharesNativeStack(unsigned C) const {
    const CycleFacts &Cycle = Facts.Cycles[C];
    return any_of(cycles(), [&](unsigned Other) {
      return !Requests[Other].Shape &&
             any_of(Facts.Cycles[Other].Kernels,
                    [&](unsigned K) { return is_contained(Cycle.Kernels, K); });
    });
  }

  unsigned stackLimit() const {
    return std::min(Facts.StackLimit.value_or(NativeStackBytes), MaxStackLimit);
  }

  /// The driver cannot size the stack for calls that it does not know, so they
  /// need room within the limit. Each saves registers, more as it is larger.
  /// A loop of several functions saves most, and like a wide tree is shallow.
  static unsigned bytesBesideStacks(const KernelFacts &Kernel,
                                    const FrameShape &Shape) {
    constexpr unsigned LeastSaved = 176, MostSaved = 640, CodePerByte = 3,
                       ForShallow = 256;
    if (!Kernel.HasUnknownCalls)
      return Kernel.LocalBytes;
    return Kernel.LocalBytes +
           std::clamp(Kernel.CodeSize / CodePerByte, LeastSaved, MostSaved) +
           (Shape.Functions > 1 || Shape.CallsInLoop ? ForShallow : 0);
  }

  unsigned localBudget(unsigned C) const {
    const CycleFacts &Cycle = Facts.Cycles[C];
    if (Cycle.MayBeReentered || sharesNativeStack(C))
      return MinLocalBytes;
    unsigned Taken = Cycle.SharedWithOtherFiles || Cycle.Kernels.empty()
                         ? UnseenKernelLocalBytes
                         : 0;
    // This may differ from file to file: the array belongs to one call.
    for (unsigned K : Cycle.Kernels)
      Taken =
          std::max(Taken, bytesBesideStacks(Facts.Kernels[K], Plans[C].Shape));
    unsigned Free = stackLimit() - std::min(stackLimit(), Taken + LocalMargin);
    // A kernel that is over the limit anyway gets a larger stack from the
    // driver, if that can size it.
    unsigned Least =
        meetsUnknownCalls(C) ? MinLocalBytes : NativeStackBytes / 4;
    return std::max(Free, Least) / stacksAtOnce(C);
  }

  /// Makes the stack of words and the pinned stack fill up at the same depth.
  void budgetLocalMemory(unsigned C) {
    StackPlan &Plan = Plans[C];
    const FrameShape &Shape = *Requests[C].Shape;
    Plan.PinnedLocalBytes = Shape.PinnedBytes;
    if (!hasStack(C))
      return;
    unsigned Budget = localBudget(C);
    unsigned InShared =
        (Plan.Area.End - Plan.Area.Begin) / blockSize(C) / Shape.FrameBytes;
    unsigned Depth = (Budget + InShared * Shape.FrameBytes) /
                     (Shape.FrameBytes + Shape.PinnedBytes);
    if (Shape.PinnedBytes)
      Depth = std::min(Depth, Budget / Shape.PinnedBytes);
    unsigned NativeDepth =
        stackLimit() / (Shape.FrameBytes + Shape.PinnedBytes + NativeCallBytes);
    Plan.NeedsLargeArena =
        Depth * 4 <
        std::min(NativeDepth, Plan.MaxDepth ? Plan.MaxDepth : NativeDepth) * 3;
    unsigned Spilled = Depth - std::min(Depth, InShared);
    if (Plan.MaxDepth && Plan.MaxDepth < Depth) {
      // The running call has a record too.
      Depth = Plan.MaxDepth + 1;
      Spilled = Plan.MaxDepth;
    }
    if (Plan.Kind != StackKind::Global && Plan.Kind != StackKind::Block)
      Plan.LocalBytes = std::max(Spilled, 1U) * Shape.FrameBytes;
    // Where nothing is pinned, an instantiation that was not seen may differ.
    Plan.PinnedLocalBytes = Shape.PinnedBytes
                                ? std::max(Depth, 1U) * Shape.PinnedBytes
                            : Shape.MayPin ? Budget / 2
                                           : 0;
  }

  ArrayRef<PlanRequest> Requests;
  const Surroundings &Facts;
  const Options &Opts;
  std::vector<StackPlan> Plans;
  std::vector<unsigned> Heights;
  std::vector<unsigned> SharedInUse;
};

} // namespace

std::vector<StackPlan> planStacks(ArrayRef<PlanRequest> Requests,
                                  const Surroundings &Facts,
                                  const Options &Opts) {
  return Planner(Requests, Facts, Opts).run();
}

} // namespace unrecurse
