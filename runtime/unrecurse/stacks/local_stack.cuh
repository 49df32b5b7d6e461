// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack in the thread's local memory, which overflows into the arena.

#ifndef UNRECURSE_LOCAL_STACK_CUH
#define UNRECURSE_LOCAL_STACK_CUH

#include "../memory/overflow.cuh"
#include "../values/frame.cuh"

namespace unrecurse {
namespace detail {

// Stands in for Overflow where max-depth fits in local memory, so that the
// module needs no arena.
template <class Frame> struct NoOverflow {
  UNRECURSE_INLINE explicit NoOverflow(const char *name) : function(name) {}
  UNRECURSE_INLINE Frame *advanceTo(unsigned, unsigned) { return nullptr; }
  UNRECURSE_INLINE Frame *returnTo(unsigned) { return nullptr; }
  const char *const function;
};

// How many frames `bytes` hold: at least one, and at most a non-zero `limit`.
template <Size kFrameBytes, unsigned kBytes, unsigned kLimit> struct Capacity {
  static constexpr unsigned kRoom =
      kBytes < kFrameBytes ? 1 : unsigned(kBytes / kFrameBytes);
  static constexpr bool kCanOverflow = kLimit == 0 || kLimit > kRoom;
  static constexpr unsigned kValue = kCanOverflow ? kRoom : kLimit;
};

template <unsigned kCount> struct __attribute__((may_alias)) Piece {
  Words<kCount> words;
};

// Piece by piece, to spare registers. The pieces are as wide as can be, since
// each access of a warp to the arena is 32 transactions.
template <unsigned kCount>
UNRECURSE_INLINE void copySlowly(const Words<kCount> &from, Words<kCount> &to) {
  using Widest = Piece<alignof(Words<kCount>) / sizeof(Word)>;
  const void *source = &from;
  void *target = &to;
  UNRECURSE_NO_UNROLL
  for (unsigned piece = 0; piece < sizeof from / sizeof(Widest); piece++)
    static_cast<Widest *>(target)[piece] =
        static_cast<const Widest *>(source)[piece];
}

} // namespace detail

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth = 0,
          Size kArena = kArenaBytes>
class Local {
public:
  using Slot = Words<detail::SlotWords<Frame>::kValue>;

private:
  using Capacity = detail::Capacity<sizeof(Slot), kLocalBytes, kMaxDepth>;
  // Frames on their way to and from the arena pass through this slot, so the
  // loop itself only ever touches local memory.
  static constexpr unsigned kLast = Capacity::kValue - 1;
  Slot slots[Capacity::kValue];

public:
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Local &storage, const char *function)
        : slots(storage.slots), overflow(function) {}

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      pushOver(0, values...);
    }

    // `framesElsewhere` counts those that a faster stack holds on top of these.
    template <class... Values>
    UNRECURSE_INLINE void pushOver(unsigned framesElsewhere,
                                   const Values &...values) {
      writeTop(framesElsewhere, values...);
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        spillTop(framesElsewhere);
      depth++;
    }

    // A push in two halves. True if finishPush() must come before any other
    // use.
    UNRECURSE_INLINE bool startPush(const Slot &frame) {
      writeTop(0, frame);
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        return true;
      depth++;
      return false;
    }
    UNRECURSE_INLINE void finishPush() {
      spillTop(0);
      depth++;
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() {
      if (isEmpty())
        return false;
      depth--;
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        detail::copySlowly(*overflow.returnTo(depth - kLast), slots[kLast]);
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(top(), values...);
    }

    UNRECURSE_INLINE unsigned frames() const { return depth - given; }
    UNRECURSE_INLINE bool isEmpty() const { return depth == given; }

    // Takes off a frame for another thread: the oldest that is at hand.
    UNRECURSE_INLINE Slot giveFrame() {
      if (given + 1 < Capacity::kValue)
        return slots[given++];
      popFrame();
      return top();
    }

    // Puts another thread's frame on an empty stack.
    UNRECURSE_INLINE void takeFrame(const Slot &frame) {
      rewind();
      pushFrame(frame);
    }
    UNRECURSE_INLINE void rewind() { depth = given = 0; }

  private:
    UNRECURSE_INLINE bool isOverflowing() const {
      return Capacity::kCanOverflow && depth + 1 > kLast;
    }
    UNRECURSE_INLINE Slot &top() const {
      return slots[isOverflowing() ? kLast : depth];
    }

    template <class... Values>
    UNRECURSE_INLINE void writeTop(unsigned framesElsewhere,
                                   const Values &...values) {
      detail::checkDepth<kMaxDepth>(depth + framesElsewhere, overflow.function);
      detail::pack<0>(top(), values...);
    }
    UNRECURSE_INLINE void spillTop(unsigned framesElsewhere) {
      if (Capacity::kCanOverflow)
        detail::copySlowly(
            slots[kLast],
            *overflow.advanceTo(depth - kLast, depth + framesElsewhere));
    }

    Slot *const slots;
    Choose<Capacity::kCanOverflow, detail::Overflow<Slot, kArena>,
           detail::NoOverflow<Slot>>
        overflow;
    unsigned depth = 0, given = 0;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_LOCAL_STACK_CUH
