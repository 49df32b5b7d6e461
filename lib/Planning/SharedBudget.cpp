// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives each stack its part of the shared memory that its kernels have left.

#include "Budgets.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace unrecurse {
namespace {

/// What `auto` leaves of the limit, for variables that are added after the
/// rewrite. With more, one more block is resident, and L1 is starved.
constexpr unsigned Headroom = 1 << 10;
constexpr unsigned UsualBlockSize = 128;
/// Older frames are seldom touched, and what they took would be lost to L1.
constexpr unsigned WantedSharedFrames = 12, WantedSharedBytes = 96;
constexpr unsigned MinSharedFrames = 2;
/// For the stacks that a block has one of.
constexpr unsigned WantedBlockFrames = 64, WantedPoolBytes = 4 << 10;

class SharedBudget : Draft {
public:
  explicit SharedBudget(const Draft &File) : Draft(File) {
    for (const KernelFacts &Kernel : Facts.Kernels)
      SharedInUse.push_back(Kernel.StaticSharedBytes);
  }

  void run() {
    for (unsigned C : cycles())
      if (Plans[C].Kind == StackKind::Block || Plans[C].Kind == StackKind::Pool)
        reserveForBlock(C);
    for (ArrayRef<unsigned> Group : groupByKernel())
      shareArea(Group);
  }

private:
  bool isShared(unsigned C) const { return Plans[C].Kind == StackKind::Shared; }

  void giveUpSharedMemory(unsigned C) {
    chooseUnshared(
        *this, C,
        "too few of its frames fit in the shared memory that is left");
    Plans[C].Area = {};
  }

  unsigned sharedRoom(unsigned C) const {
    unsigned Taken = 0;
    for (unsigned K : Facts.Cycles[C].Kernels)
      Taken = std::max(Taken, SharedInUse[K]);
    Taken += Requests[C].Options.Stack == StackKind::Auto ? Headroom : 0;
    return Target.StaticSharedBytes - std::min(Taken, Target.StaticSharedBytes);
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
      unsigned Fixed = PoolCounters + Target.LargestBlock * Shape.ResultBytes;
      unsigned Entry = Shape.FrameBytes + WordBytes + Shape.HandedOverBytes;
      unsigned Wanted = std::max(WantedPoolBytes, Target.Lanes * Entry);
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

  /// With more for each thread, under three fifths of the warps are resident.
  unsigned mostBytesPerThread(unsigned C) const {
    unsigned Most = UINT_MAX;
    for (auto [Unit, Cycle] : Facts.Sightings[C]) {
      const Multiprocessor *Design = Target.findDesign(Unit->Architecture);
      if (!Design || Cycle->SharedWithOtherFiles)
        Design = Target.findDesign(Target.UsualArchitecture);
      Most =
          std::min(Most, (Design->SharedKiB << 10) * 5 / (Design->Threads * 3));
    }
    return alignTo(Most, 4 * WordBytes);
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
    unsigned Threads = 0, Room = Target.StaticSharedBytes,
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
                  Target.Lanes * CellWords * WordBytes);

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

  std::vector<unsigned> SharedInUse;
};

} // namespace

unsigned Draft::blockSize(unsigned C) const {
  if (Requests[C].Options.BlockSize)
    return alignTo(*Requests[C].Options.BlockSize, Target.Lanes);
  unsigned Largest = 0;
  if (!Facts.Cycles[C].SharedWithOtherFiles)
    for (unsigned K : Facts.Cycles[C].Kernels)
      Largest = std::max(Largest,
                         Facts.Kernels[K].BlockSize.value_or(UsualBlockSize));
  return Largest ? alignTo(Largest, Target.Lanes) : UsualBlockSize;
}

void budgetSharedMemory(const Draft &File) { SharedBudget(File).run(); }

} // namespace unrecurse
