// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One stack for a whole block, whose threads all make the same calls with the
// same saved values. The first writes it, and all read it. Compile with
// -DUNRECURSE_CHECK_PROMISES to have that checked.

#ifndef UNRECURSE_BLOCK_STACK_CUH
#define UNRECURSE_BLOCK_STACK_CUH

#include "local_stack.cuh"

namespace unrecurse {
namespace detail {

// Threads that break the promise may be at different steps, so there is one
// copy of this for them to meet in.
template <class = void>
UNRECURSE_COLD void checkAllAgree(bool vote, const char *function,
                                  unsigned depth) {
  unsigned votes = Lanes::countAtBarrier(vote);
  if (votes != (vote ? Lanes::threads() : 0))
    fail(function, depth,
         "the threads of a block make different calls; use another kind",
         "broken promise of stack=block");
}

} // namespace detail

// Storage for frames no larger than `Frame`, the first `kSharedFrames` of them
// in shared memory. A `kMaxDepth` of 0 is no limit.
template <class Frame, unsigned kId, unsigned kSharedFrames,
          unsigned kMaxDepth = 0>
class Block {
  static_assert(detail::kThreadsCooperate || sizeof(Frame) == 0,
                "only CUDA has this kind of stack; rewrite the original again");

public:
  using Slot = Words<detail::SlotWords<Frame>::kValue>;

  class Stack {
    using Lanes = detail::Lanes;
    static constexpr bool kCanOverflow =
        kMaxDepth == 0 || kMaxDepth > kSharedFrames;

  public:
    UNRECURSE_INLINE Stack(Block &, const char *function,
                           detail::Room * = nullptr)
        : overflow(function) {}

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      detail::checkDepth<kMaxDepth>(depth, overflow.function);
      Slot frame = {};
      detail::pack<0>(frame, values...);
      turnTo(/*writing=*/true);
      if (Lanes::thread() == 0)
        (UNRECURSE_UNLIKELY(isOverflowing())
             ? *overflow.advanceTo(depth - kSharedFrames, depth)
             : top()) = frame;
      checkSame(frame);
      depth++;
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() {
      turnTo(/*writing=*/false);
      if (depth == 0)
        return false;
      depth--;
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        fetchTop();
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(top(), values...);
    }

    UNRECURSE_INLINE unsigned frames() const { return depth; }

  private:
    UNRECURSE_INLINE bool isOverflowing() const {
      return kCanOverflow && depth >= kSharedFrames;
    }

    // Frames from the arena pass through one more slot.
    UNRECURSE_INLINE Slot &top() const {
      void *slots = Lanes::area<kId, (kSharedFrames + 1) * sizeof(Slot)>();
      return static_cast<Slot *>(
          slots)[isOverflowing() ? kSharedFrames : depth];
    }

    UNRECURSE_INLINE void fetchTop() {
      Lanes::barrier();
      if (Lanes::thread() == 0)
        top() = *overflow.returnTo(depth - kSharedFrames);
      Lanes::barrier();
    }

    // A run of pushes, or of pops, needs no barrier within it.
    UNRECURSE_INLINE void turnTo(bool writing) {
#ifdef UNRECURSE_CHECK_PROMISES
      detail::checkAllAgree(writing, overflow.function, depth);
#else
      if (isWriting != writing)
        Lanes::barrier();
#endif
      isWriting = writing;
    }

#ifdef UNRECURSE_CHECK_PROMISES
    UNRECURSE_INLINE void checkSame(const Slot &frame) {
      if (isOverflowing())
        fetchTop();
      Lanes::barrier();
      for (unsigned word = 0; word < sizeof frame / sizeof(Word); word++)
        if (frame.words[word] != top().words[word])
          detail::fail(overflow.function, depth + 1,
                       "the threads of a block save different values; use "
                       "another kind",
                       "broken promise of stack=block");
    }
#else
    UNRECURSE_INLINE void checkSame(const Slot &) {}
#endif

    Choose<kCanOverflow, detail::Overflow<Slot>, detail::NoOverflow<Slot>>
        overflow;
    unsigned depth = 0;
    bool isWriting = false;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_BLOCK_STACK_CUH
