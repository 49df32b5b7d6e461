// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Chooses where each cycle's frames live, and how much memory they may take.

#ifndef UNRECURSE_PLANNING_STACKPLAN_H
#define UNRECURSE_PLANNING_STACKPLAN_H

#include "unrecurse/IR/Cycle.h"
#include "unrecurse/Support/Options.h"
#include "unrecurse/Support/Report.h"
#include "unrecurse/Target/Surroundings.h"

namespace unrecurse {

/// What planning needs to know of a loop.
struct FrameShape {
  /// The largest frame; zero if no call suspends.
  unsigned FrameBytes = 0;
  /// One call's record on the pinned stack.
  unsigned PinnedBytes = 0;
  /// It has variables whose home is picked for each instantiation.
  bool MayPin = false;
  unsigned PinnedAlignment = 1;
  /// The larger of its arguments and its result.
  unsigned IoBytes = 0;

  unsigned Functions = 0;
  /// Only a machine can be lent room.
  bool IsMachine = false;
  /// A call in a loop, so that how many a call makes differs from lane to lane.
  bool CallsInLoop = false;
  /// Lanes descend together, and so are at one depth.
  bool IsLinear = false;
  bool SharesCalls = false;
  /// How many outermost calls may run their own bodies before the loop starts.
  unsigned NativeCalls = 0;
  /// What goes with a frame that another thread takes, and what comes back.
  unsigned HandedOverBytes = 0, ResultBytes = 0;
  std::optional<unsigned> ProvenDepth;

  /// Makes room for the frames of another function of the same machine.
  void include(const FrameShape &Other);
  /// Makes it hold for the same loop as another unit compiles it, too.
  void allowFor(const FrameShape &Other);
};

FrameShape measureFrames(const ir::Function &F);

struct PlanRequest {
  std::string Name;
  CycleOptions Options;
  /// Absent if the cycle stays recursive.
  std::optional<FrameShape> Shape;
  /// Cycles with one key have one text, in whichever unit they are, and get one
  /// plan. An empty key is like no other.
  std::string Key;
};

struct KernelRequest {
  /// Equal for kernels with one text, such as a template's instantiations.
  std::string Key;
  /// As in KernelPlan, for this kernel alone.
  unsigned BlockThreads = 0;
  /// A bound also limits the blocks of the others with its text, and one of
  /// those, perhaps in a file that was not seen, may be launched with any.
  bool MayNeedAnyBlock = false;
};

/// All that planning knows of a translation unit.
struct UnitRequest {
  Surroundings Facts;
  /// Parallel to those of Facts.
  std::vector<PlanRequest> Cycles;
  std::vector<KernelRequest> Kernels;
};

/// A part of a block's shared memory. Stacks with one Id have the same Bytes.
struct SharedArea {
  unsigned Id = 0, Bytes = 0, Begin = 0, End = 0;
  /// How many words one instruction moves.
  unsigned CellWords = 1;
};

struct StackPlan {
  /// Never Auto.
  StackKind Kind = StackKind::Local;
  std::string Reason;
  SharedArea Area;
  /// The frames that a block's stack keeps in shared memory, or a pool's bytes.
  unsigned SharedFrames = 0, PoolBytes = 0;
  /// Idle lanes take pending calls from the others' stacks.
  bool SharesInWarp = false;
  /// Local memory for the stack of words and for the pinned stack.
  unsigned LocalBytes = 0, PinnedLocalBytes = 0;
  /// What they grow to if the host adds LentBytes to the stack limit. Zero if
  /// they never do.
  unsigned GrownBytes = 0, PinnedGrownBytes = 0, LentBytes = 0;
  /// If not, its arrays are all that it has.
  bool HasArena = true;
  /// All threads may overflow at depths that they reached natively.
  bool NeedsLargeArena = false;
  /// Set if a stack limit above this may let all threads go deeper than it can.
  std::optional<unsigned> PlannedStackLimit;
  /// Set if the stack limit leaves it so few frames that it will be slow.
  std::optional<unsigned> BetterStackLimit;
  /// Zero is no limit.
  unsigned MaxDepth = 0;
  /// Its depth is proven and fits, so it needs no message for an overflow.
  bool CannotFail = false;
  std::optional<unsigned> MaxRegisters;
  /// It must not be inlined into its callers.
  bool StaysOutOfLine = false;
  FrameShape Shape;
  /// Tells its machine from other cycles'.
  unsigned Id = 0;
  /// The host runs the loop too, on a stack that grows into the heap.
  bool ServesHost = false;
  bool ServesDevice = true;

  bool mayOverflow() const {
    return HasArena && (!MaxDepth || MaxDepth > LocalBytes / Shape.FrameBytes +
                                                    SharedFrames);
  }
  bool pinsMayOverflow() const {
    return HasArena && Shape.PinnedBytes &&
           (!MaxDepth ||
            (MaxDepth + 1ULL) * Shape.PinnedBytes > PinnedLocalBytes);
  }
};

struct KernelPlan {
  /// Its registers must let blocks of so many threads launch. Zero is no bound.
  unsigned BlockThreads = 0;
  /// It may call a function that is compiled apart, with any registers.
  bool CallsUnbound = false;
};

/// Parallel to the cycles and the kernels of Surroundings.
struct UnitPlan {
  std::vector<StackPlan> Stacks;
  std::vector<KernelPlan> Kernels;
};

/// Gives the registers of the kernel with a symbol before the rewrite, if it
/// can.
using RegisterProbe =
    llvm::function_ref<std::optional<unsigned>(llvm::StringRef)>;

/// Fills in the BlockThreads of \p Unit's kernels: the largest block that works
/// today, where a loop might stop it from launching or cost it its occupancy.
void findBlocksAtRisk(UnitRequest &Unit, RegisterProbe NativeRegisters);

/// Whether a loop in place would spend its time in the arena, where a machine
/// could be lent room.
bool needsRoom(const FrameShape &Shape, const CycleFacts &Cycle,
               const Surroundings &Unit);

/// Plans all units at once, so that what they share suits each of them.
std::vector<UnitPlan> planProject(llvm::ArrayRef<UnitRequest> Units,
                                  const Options &Opts);

CycleReport describe(llvm::ArrayRef<const ir::Function *> Functions,
                     const StackPlan &Plan);

} // namespace unrecurse

#endif // UNRECURSE_PLANNING_STACKPLAN_H
