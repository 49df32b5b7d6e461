// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The values of a parameter pack as one object, which a frame can hold.

#ifndef UNRECURSE_PACK_CUH
#define UNRECURSE_PACK_CUH

#include "../support/config.cuh"

namespace unrecurse {

template <class... Values> struct Pack {
  static UNRECURSE_INLINE Pack make() { return {}; }
  UNRECURSE_INLINE void copyTo() const {}
};

template <class Last> struct Pack<Last> {
  static UNRECURSE_INLINE Pack make(Last last) { return {last}; }
  UNRECURSE_INLINE void copyTo(Last &to) const { to = value; }

  Last value;
};

template <class First, class Second, class... Rest>
struct Pack<First, Second, Rest...> {
  static UNRECURSE_INLINE Pack make(First first, Second second, Rest... rest) {
    return {{first}, Pack<Second, Rest...>::make(second, rest...)};
  }
  UNRECURSE_INLINE void copyTo(First &first, Second &second,
                               Rest &...rest) const {
    head.copyTo(first);
    tail.copyTo(second, rest...);
  }

  Pack<First> head;
  Pack<Second, Rest...> tail;
};

} // namespace unrecurse

#endif // UNRECURSE_PACK_CUH
