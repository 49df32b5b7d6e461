// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack in the thread's local memory, which overflows into the arena.

#ifndef UNRECURSE_LOCAL_STACK_CUH
#define UNRECURSE_LOCAL_STACK_CUH

#include "frame.cuh"
#include "overflow.cuh"

namespace unrecurse {
namespace detail {

// Stands in for Overflow where max-depth fits in local memory, so that the
// module needs no arena.
template <class Frame> struct NoOverflow {
  UNRECURSE_INLINE explicit NoOverflow(const char *name) : function(name) {}
  UNRECURSE_INLINE Frame *at(unsigned, unsigned = 0) { return nullptr; }
  const char *const function;
};

// How many frames `bytes` hold: at least one, and at most a non-zero `limit`.
template <Size kFrameBytes, unsigned kBytes, unsigned kLimit> struct Capacity {
  static constexpr unsigned kRoom =
      kBytes < kFrameBytes ? 1 : unsigned(kBytes / kFrameBytes);
  static constexpr bool kCanOverflow = kLimit == 0 || kLimit > kRoom;
  static constexpr unsigned kValue = kCanOverflow ? kRoom : kLimit;
};

} // namespace detail

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth = 0>
class Local {
public:
  using Slot = Words<detail::SlotWords<Frame>::kValue>;

private:
  using Capacity = detail::Capacity<sizeof(Slot), kLocalBytes, kMaxDepth>;
  Slot slots[Capacity::kValue];

public:
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Local &storage, const char *function)
        : slots(storage.slots), overflow(function) {}

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      Words<detail::WordsIn<Values...>::kValue> frame;
      detail::pack<0>(frame, values...);
      pushWords(frame, 0);
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() { return popWords(popped); }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(popped, values...);
    }

    // `framesElsewhere` counts those that a faster stack holds on top of these.
    template <unsigned kCount>
    UNRECURSE_INLINE void pushWords(const Words<kCount> &frame,
                                    unsigned framesElsewhere) {
      if (kMaxDepth != 0 &&
          UNRECURSE_UNLIKELY(depth + framesElsewhere == kMaxDepth))
        detail::failMaxDepth(overflow.function, kMaxDepth + 1);
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        copy(frame, *overflow.at(depth, framesElsewhere));
      else
        copy(frame, slots[depth]);
      depth++;
    }

    UNRECURSE_INLINE bool popWords(Slot &frame) {
      if (depth == 0)
        return false;
      depth--;
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        copy(*overflow.at(depth), frame);
      else
        copy(slots[depth], frame);
      return true;
    }

  private:
    UNRECURSE_INLINE bool isOverflowing() const {
      return Capacity::kCanOverflow && depth >= Capacity::kValue;
    }

    template <unsigned kCount>
    static UNRECURSE_INLINE void copy(const Words<kCount> &from, Slot &to) {
      UNRECURSE_UNROLL
      for (unsigned word = 0; word < kCount; word++)
        to.words[word] = from.words[word];
      // Keeps the compiler from merging a local and a global access into one
      // through a generic pointer.
#ifdef __CUDA_ARCH__
      asm volatile("");
#endif
    }
    static UNRECURSE_INLINE void copy(const Words<0> &, Slot &) {}

    Slot *const slots;
    Choose<Capacity::kCanOverflow, detail::Overflow<Slot>,
           detail::NoOverflow<Slot>>
        overflow;
    unsigned depth = 0;
    Slot popped = {};
  };
};

} // namespace unrecurse

#endif // UNRECURSE_LOCAL_STACK_CUH
