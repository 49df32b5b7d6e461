// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A local stack with one depth for the lanes that run together, so that
// every access coalesces.

#ifndef UNRECURSE_WARP_STACK_CUH
#define UNRECURSE_WARP_STACK_CUH

#include "local_stack.cuh"

namespace unrecurse {

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth = 0,
          Size kArena = kArenaBytes, unsigned kGrownBytes = kLocalBytes>
class Warp {
  using Own = Local<Frame, kLocalBytes, kMaxDepth, kArena, kGrownBytes>;
  Own own;

public:
  using Slot = typename Own::Slot;

  // A lane that makes no call while others do has, in effect, an empty frame.
  // Nothing is stored for it: the lane waits until the others are back.
  class Stack : public Own::Stack {
  public:
    UNRECURSE_INLINE Stack(Warp &storage, const char *function,
                           detail::Room *room = nullptr)
        : Own::Stack(storage.own, function, room) {}

    // Every lane asks each time round the loop. The deepest may return, once no
    // lane has anything else to do.
    //
    // Another lane may be waiting for this one, at a barrier or a lock. So only
    // lanes that are here have a say, and not for ever.
    UNRECURSE_INLINE bool mayReturn(bool isReturning) {
      unsigned depth = this->frames();
      return detail::largestIn(detail::Lanes::active(),
                               isReturning ? depth : ~0U) == depth ||
             (isReturning && ++waited % kPatience == 0);
    }

    // One coalesced load of a whole frame costs less than waiting for its
    // resume point and then for the rest.
    UNRECURSE_INLINE bool popFrame() {
      if (!Own::Stack::popFrame())
        return false;
      if (kLoadsWhole)
        Own::Stack::readFrame(popped);
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      if (kLoadsWhole)
        detail::unpack<0>(popped, values...);
      else
        Own::Stack::readFrame(values...);
    }

  private:
    static constexpr bool kLoadsWhole = sizeof(Slot) <= 32;
    static constexpr unsigned kPatience = 4096;
    unsigned waited = 0;
    Slot popped = {};
  };
};

} // namespace unrecurse

#endif // UNRECURSE_WARP_STACK_CUH
