// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The end of a local array, through which frames go to the arena in batches.

#ifndef UNRECURSE_WINDOW_CUH
#define UNRECURSE_WINDOW_CUH

#include "../values/frame.cuh"
#include "overflow.cuh"

namespace unrecurse {
namespace detail {

// Has room for two batches. When it is full the older one leaves, and when it
// is empty one comes back, so a stack that hovers at the edge moves nothing.
// The array has `kCount` slots, or `kGrownCount`.
template <class Slot, unsigned kCount, unsigned kGrownCount> class Window {
  // A batch fits in the smallest chunk, as most stacks overflow by little.
  static constexpr unsigned kInChunk =
      (Arena::kGranuleBytes - 2 * alignof(Words<4>)) / sizeof(Slot);

public:
  static constexpr unsigned kBatch =
      larger(kInChunk < kCount / 2 ? kInChunk : kCount / 2, 1);
  static constexpr unsigned kSlots = kCount == 1 ? 1 : 2 * kBatch;

private:
  // As wide as the offsets allow, since each access of a warp to the arena is
  // 32 transactions.
  static constexpr unsigned kWords = sizeof(Slot) / sizeof(Word);
  static constexpr unsigned kOffsets = (kCount - kSlots) * kWords |
                                       (kGrownCount - kSlots) * kWords |
                                       kBatch * kWords;
  struct __attribute__((may_alias)) Piece {
    Words<kOffsets % 4 == 0 ? 4 : kOffsets % 2 == 0 ? 2 : 1> words;
  };
  static constexpr unsigned kPieces = kBatch * sizeof(Slot) / sizeof(Piece);

public:
  struct Batch {
    Piece pieces[kPieces];
  };

  static UNRECURSE_INLINE void moveOut(void *window, Batch &to) {
    Piece *older = static_cast<Piece *>(window);
    UNRECURSE_UNROLL_TWICE
    for (unsigned piece = 0; piece != kPieces; piece++) {
      to.pieces[piece] = older[piece];
      if (kSlots != kBatch)
        older[piece] = older[kPieces + piece];
    }
  }

  static UNRECURSE_INLINE void moveIn(void *window, const Batch &from) {
    UNRECURSE_UNROLL_TWICE
    for (unsigned piece = 0; piece != kPieces; piece++)
      static_cast<Piece *>(window)[piece] = from.pieces[piece];
  }
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_WINDOW_CUH
