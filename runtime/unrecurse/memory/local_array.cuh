// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack's array in local memory.

#ifndef UNRECURSE_LOCAL_ARRAY_CUH
#define UNRECURSE_LOCAL_ARRAY_CUH

#include "room.cuh"

namespace unrecurse {
namespace detail {

// How many items `bytes` hold: at least one, and at most a non-zero `limit`.
// Without an arena it is all of that limit, whatever size an item turns out to
// have.
template <Size kItemBytes, unsigned kBytes, unsigned kLimit> struct Capacity {
  static constexpr unsigned kRoom =
      kBytes < kItemBytes ? 1 : unsigned(kBytes / kItemBytes);
  static constexpr bool kCanOverflow =
      kHasArena && (kLimit == 0 || kLimit > kRoom);
  static constexpr unsigned kValue =
      kCanOverflow || kLimit == 0 ? kRoom : kLimit;
};

// Has `kCount` items of its own, or `kGrownCount` in the room that it is given.
template <class Item, unsigned kCount, unsigned kGrownCount> class LocalArray {
  static constexpr bool kGrows = kMayHaveRoom && kGrownCount > kCount &&
                                 alignof(Item) <= Room::kAlignment;

public:
  struct Span {
    Item *items;
    unsigned count;
  };

  UNRECURSE_INLINE Span open(Room *room) {
    if (!kGrows || !room)
      return {own, kCount};
    unsigned count = room->address ? kGrownCount : kCount;
    return {detail::takeItems(*room, own, count), count};
  }

private:
  alignas(alignof(Item) < Room::kAlignment ? Room::kAlignment
                                           : alignof(Item)) Item own[kCount];
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_LOCAL_ARRAY_CUH
