// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the values that outlive a call into words, and back.

#ifndef UNRECURSE_FRAME_CUH
#define UNRECURSE_FRAME_CUH

#include "config.cuh"

namespace unrecurse {

// Aligned so that a frame moves in as few instructions as its size allows.
template <unsigned kCount>
struct alignas(kCount % 4 == 0   ? 16
               : kCount % 2 == 0 ? 8
                                 : 4) Words {
  Word words[kCount];
};
template <> struct Words<0> {};

namespace detail {

// An empty class has nothing to save.
template <class... Values> struct WordsIn {
  static constexpr unsigned kValue = 0;
};
template <class First, class... Rest> struct WordsIn<First, Rest...> {
  static constexpr unsigned kValue =
      (__is_empty(First) ? 0
                         : (sizeof(First) + sizeof(Word) - 1) / sizeof(Word)) +
      WordsIn<Rest...>::kValue;
};

// These copy through a whole number of words, which compilers then dissolve
// into registers.
template <unsigned kAt, unsigned kCount, class Value, unsigned kSize>
UNRECURSE_INLINE void put(Words<kCount> &frame, const Value &value,
                          Words<kSize> part) {
  __builtin_memcpy(part.words, &reinterpret_cast<const char &>(value),
                   sizeof(Value));
  UNRECURSE_UNROLL
  for (unsigned word = 0; word < kSize; word++)
    frame.words[kAt + word] = part.words[word];
}
template <unsigned kAt, unsigned kCount, class Value>
UNRECURSE_INLINE void put(Words<kCount> &, const Value &, Words<0>) {}

// A variable that the user declared const lives in storage that is not.
template <unsigned kAt, unsigned kCount, class Value, unsigned kSize>
UNRECURSE_INLINE void get(const Words<kCount> &frame, const Value &value,
                          Words<kSize> part) {
  UNRECURSE_UNROLL
  for (unsigned word = 0; word < kSize; word++)
    part.words[word] = frame.words[kAt + word];
  __builtin_memcpy(&const_cast<char &>(reinterpret_cast<const char &>(value)),
                   part.words, sizeof(Value));
}
template <unsigned kAt, unsigned kCount, class Value>
UNRECURSE_INLINE void get(const Words<kCount> &, const Value &, Words<0>) {}

template <unsigned kAt, unsigned kCount>
UNRECURSE_INLINE void pack(Words<kCount> &) {}
template <unsigned kAt, unsigned kCount, class First, class... Rest>
UNRECURSE_INLINE void pack(Words<kCount> &frame, const First &first,
                           const Rest &...rest) {
  static_assert(kAt + WordsIn<First>::kValue <= kCount, "frame is too small");
  detail::put<kAt>(frame, first, Words<WordsIn<First>::kValue>());
  detail::pack<kAt + WordsIn<First>::kValue>(frame, rest...);
}

template <unsigned kAt, unsigned kCount>
UNRECURSE_INLINE void unpack(const Words<kCount> &) {}
template <unsigned kAt, unsigned kCount, class First, class... Rest>
UNRECURSE_INLINE void unpack(const Words<kCount> &frame, First &first,
                             Rest &...rest) {
  static_assert(kAt + WordsIn<First>::kValue <= kCount, "frame is too small");
  detail::get<kAt>(frame, first, Words<WordsIn<First>::kValue>());
  detail::unpack<kAt + WordsIn<First>::kValue>(frame, rest...);
}

// A stack's slot holds the largest frame, and at least a word.
template <class Frame> struct SlotWords {
  static constexpr unsigned kValue =
      (sizeof(Frame) + sizeof(Word) - 1) / sizeof(Word);
};

template <unsigned kCount> struct Unaligned {
  Word words[kCount == 0 ? 1 : kCount];
};

} // namespace detail

// For decltype only: a type as large as a frame of these values.
template <class... Values>
UNRECURSE_INLINE detail::Unaligned<detail::WordsIn<Values...>::kValue>
frame(const Values &...) {
  return {};
}

} // namespace unrecurse

#endif // UNRECURSE_FRAME_CUH
