// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A local stack with one depth for the lanes that enter together, so that
// every access coalesces.

#ifndef UNRECURSE_WARP_STACK_CUH
#define UNRECURSE_WARP_STACK_CUH

#include "local_stack.cuh"

namespace unrecurse {

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth = 0>
class Warp {
  using Own = Local<Frame, kLocalBytes, kMaxDepth>;
  Own own;

public:
  using Slot = typename Own::Slot;

  // A lane that makes no call while others do has, in effect, an empty frame.
  // Nothing is stored for it: the lane waits until the others are back.
  class Stack : public Own::Stack {
  public:
    UNRECURSE_INLINE Stack(Warp &storage, const char *function)
        : Own::Stack(storage.own, function), lanes(detail::Lanes::active()) {}

    // Every lane asks each time round the loop. The deepest may return, once
    // no lane has anything else to do.
    UNRECURSE_INLINE bool mayReturn(bool isReturning) {
      unsigned depth = this->frames();
      return detail::largestIn(lanes, isReturning ? depth : ~0U) == depth;
    }

  private:
    const detail::LaneMask lanes;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_WARP_STACK_CUH
