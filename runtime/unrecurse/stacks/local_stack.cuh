// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack in the thread's local memory, which overflows into the arena.

#ifndef UNRECURSE_LOCAL_STACK_CUH
#define UNRECURSE_LOCAL_STACK_CUH

#include "../memory/local_array.cuh"
#include "../memory/window.cuh"

namespace unrecurse {
namespace detail {

// Stands in for Overflow where max-depth fits in local memory, so that the
// module needs no arena.
template <class Frame> struct NoOverflow {
  UNRECURSE_INLINE explicit NoOverflow(const char *name) : function(name) {}
  UNRECURSE_INLINE Frame *advanceTo(unsigned, unsigned) { return nullptr; }
  UNRECURSE_INLINE Frame *returnTo(unsigned) { return nullptr; }
  template <class> UNRECURSE_INLINE void spill(void *, unsigned, unsigned) {}
  template <class> UNRECURSE_INLINE void refill(void *, unsigned) {}
  const char *const function;
};

} // namespace detail

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
// It takes `kGrownBytes` in place of `kLocalBytes` if it is given room.
template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth = 0,
          Size kArena = kArenaBytes, unsigned kGrownBytes = kLocalBytes>
class Local {
public:
  using Slot = Words<detail::SlotWords<Frame>::kValue>;

private:
  using Capacity = detail::Capacity<sizeof(Slot), kLocalBytes, kMaxDepth>;
  static constexpr unsigned kLimit =
      detail::kHasArena ? kMaxDepth : Capacity::kValue;
  static constexpr unsigned kGrownCount =
      detail::Capacity<sizeof(Slot), kGrownBytes, kMaxDepth>::kValue;
  using Window = detail::Window<Slot, Capacity::kValue, kGrownCount>;
  using Array = detail::LocalArray<Slot, Capacity::kValue, kGrownCount>;
  Array array;

public:
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Local &storage, const char *function,
                           detail::Room *room = nullptr)
        : Stack(storage.array.open(room), function) {}

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      pushOver(0, values...);
    }

    // `framesElsewhere` counts those that a faster stack holds on top of these.
    template <class... Values>
    UNRECURSE_INLINE void pushOver(unsigned framesElsewhere,
                                   const Values &...values) {
      if (UNRECURSE_UNLIKELY(startPush(framesElsewhere, values...)))
        finishPush(framesElsewhere);
    }

    // A push in two halves. True if finishPush() must come before any other
    // use.
    template <class... Values>
    UNRECURSE_INLINE bool startPush(unsigned framesElsewhere,
                                    const Values &...values) {
      detail::checkDepth<kLimit>(depth() + framesElsewhere, overflow.function);
      detail::pack<0>(slots[top++], values...);
      return Capacity::kCanOverflow && top == window + Window::kSlots;
    }
    UNRECURSE_INLINE void finishPush(unsigned framesElsewhere) {
      overflow.template spill<Window>(slots + window, batches,
                                      depth() + framesElsewhere);
      batches++;
      top -= Window::kBatch;
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() {
      if (UNRECURSE_UNLIKELY(top == (hasSpilled() ? window : given))) {
        if (!hasSpilled())
          return false;
        overflow.template refill<Window>(slots + window, --batches);
        top += Window::kBatch;
      }
      top--;
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(slots[top], values...);
    }

    UNRECURSE_INLINE unsigned frames() const { return depth() - given; }
    UNRECURSE_INLINE bool isEmpty() const {
      return top == given && !hasSpilled();
    }

    // Takes off a frame for another thread: the oldest that is at hand.
    UNRECURSE_INLINE Slot giveFrame() {
      if (given != window)
        return slots[given++];
      popFrame();
      return slots[top];
    }

    // Puts another thread's frame on an empty stack.
    UNRECURSE_INLINE void takeFrame(const Slot &frame) {
      rewind();
      pushFrame(frame);
    }
    UNRECURSE_INLINE void rewind() { top = given = 0; }

  private:
    UNRECURSE_INLINE Stack(typename Array::Span span, const char *function)
        : slots(span.items),
          window(span.count - (Capacity::kCanOverflow ? Window::kSlots : 0)),
          overflow(function) {}

    UNRECURSE_INLINE bool hasSpilled() const {
      return Capacity::kCanOverflow && batches != 0;
    }
    UNRECURSE_INLINE unsigned depth() const {
      return top + batches * Window::kBatch;
    }

    Slot *const slots;
    // Where it starts. The slots below it keep their frames.
    const unsigned window;
    Choose<Capacity::kCanOverflow,
           detail::Overflow<typename Window::Batch, kArena>,
           detail::NoOverflow<Slot>>
        overflow;
    unsigned top = 0, batches = 0, given = 0;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_LOCAL_STACK_CUH
