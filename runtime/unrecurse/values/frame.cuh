// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the values that outlive a call into words, and back.

#ifndef UNRECURSE_FRAME_CUH
#define UNRECURSE_FRAME_CUH

#include "../support/config.cuh"

namespace unrecurse {

// Aligned so that a frame moves in as few instructions as its size allows.
template <unsigned kCount>
struct alignas(kCount % 4 == 0   ? 16
               : kCount % 2 == 0 ? 8
                                 : 4) Words {
  Word words[kCount];
};
template <> struct Words<0> {};

// Refers to the variables that a call keeps. It stands for them all, as the
// last argument of pushFrame() and readFrame().
template <class... Values> struct Fields {};
template <class First, class... Rest> struct Fields<First, Rest...> {
  UNRECURSE_INLINE Fields(First &head, Rest &...tail)
      : first(head), rest{tail...} {}
  First &first;
  Fields<Rest...> rest;
};

template <class... Values>
UNRECURSE_INLINE Fields<Values...> frameOf(Values &...values) {
  return {values...};
}

template <class Declared> class Var;

namespace detail {

// An argument is packed as itself, and may be unpacked into a Var.
template <class Value> struct IsEmpty {
  static constexpr bool kValue = __is_empty(Value);
};
template <class Declared> struct IsEmpty<Var<Declared>> : IsEmpty<Declared> {};

// Where a value goes in a frame of which `kUsed` bytes are taken. Values of one
// or two bytes share words, and an empty class has nothing to save.
template <unsigned kUsed, class Value> struct Field {
  static constexpr unsigned kBytes = IsEmpty<Value>::kValue ? 0 : sizeof(Value);
  static constexpr unsigned kAlignment = kBytes < 2 ? 1 : kBytes == 2 ? 2 : 4;
  static constexpr unsigned kBegin =
      (kUsed + kAlignment - 1) / kAlignment * kAlignment;
  static constexpr unsigned kEnd = kBegin + kBytes;

  static constexpr unsigned kWord = kBegin / sizeof(Word);
  static constexpr unsigned kShift = kBegin % sizeof(Word) * 8;
  using Part = Words<(kBytes + sizeof(Word) - 1) / sizeof(Word)>;
};

template <unsigned kUsed, class... Values> struct EndOf {
  static constexpr unsigned kValue = kUsed;
};
template <unsigned kUsed, class First, class... Rest>
struct EndOf<kUsed, First, Rest...>
    : EndOf<Field<kUsed, First>::kEnd, Rest...> {};
template <unsigned kUsed, class... Values>
struct EndOf<kUsed, Fields<Values...>> : EndOf<kUsed, Values...> {};

template <class... Values> struct WordsIn {
  static constexpr unsigned kValue =
      (EndOf<0, Values...>::kValue + sizeof(Word) - 1) / sizeof(Word);
};

// Bypasses an overloaded `&`.
template <class Value> UNRECURSE_INLINE char *bytesOf(const Value &value) {
  return &const_cast<char &>(reinterpret_cast<const volatile char &>(value));
}

// nvcc 13.0 writes invalid PTX for a call through a known function's address
// that has been cut into words.
template <class Part, class Value>
UNRECURSE_INLINE void hideFunction(Part &, const Value &) {}
#ifdef __CUDA_ARCH__
template <class Returned, class... Parameters>
__device__ __forceinline__ void
hideFunction(Words<2> &part, Returned (*const &)(Parameters...)) {
  asm("" : "+r"(part.words[0]), "+r"(part.words[1]));
}
#endif

// These copy through a whole number of words, which compilers then dissolve
// into registers.
template <class At, unsigned kCount, class Value, unsigned kSize>
UNRECURSE_INLINE void put(Words<kCount> &frame, const Value &value,
                          Words<kSize> part) {
  static_assert(At::kWord + kSize <= kCount, "frame is too small");
  UNRECURSE_MEMCPY(part.words, detail::bytesOf(value), sizeof(Value));
  detail::hideFunction(part, value);
  if (At::kShift != 0)
    part.words[0] = frame.words[At::kWord] | part.words[0] << At::kShift;
  UNRECURSE_UNROLL
  for (unsigned word = 0; word < kSize; word++)
    frame.words[At::kWord + word] = part.words[word];
}
template <class At, unsigned kCount, class Value>
UNRECURSE_INLINE void put(Words<kCount> &, const Value &, Words<0>) {}

// A variable that the user declared const lives in storage that is not.
template <class At, unsigned kCount, class Value, unsigned kSize>
UNRECURSE_INLINE void get(const Words<kCount> &frame, const Value &value,
                          Words<kSize> part) {
  static_assert(At::kWord + kSize <= kCount, "frame is too small");
  UNRECURSE_UNROLL
  for (unsigned word = 0; word < kSize; word++)
    part.words[word] = frame.words[At::kWord + word] >> At::kShift;
  UNRECURSE_MEMCPY(detail::bytesOf(value), part.words, sizeof(Value));
}
template <class At, unsigned kCount, class Value>
UNRECURSE_INLINE void get(const Words<kCount> &, const Value &, Words<0>) {}

template <unsigned kUsed, unsigned kCount>
UNRECURSE_INLINE void pack(Words<kCount> &) {}
template <unsigned kUsed, unsigned kCount>
UNRECURSE_INLINE void pack(Words<kCount> &, const Fields<> &) {}
template <unsigned kUsed, unsigned kCount, class First, class... Rest>
UNRECURSE_INLINE void pack(Words<kCount> &frame,
                           const Fields<First, Rest...> &fields) {
  using At = Field<kUsed, First>;
  detail::put<At>(frame, fields.first, typename At::Part());
  detail::pack<At::kEnd>(frame, fields.rest);
}
template <unsigned kUsed, unsigned kCount, class First, class... Rest>
UNRECURSE_INLINE void pack(Words<kCount> &frame, const First &first,
                           const Rest &...rest) {
  using At = Field<kUsed, First>;
  detail::put<At>(frame, first, typename At::Part());
  detail::pack<At::kEnd>(frame, rest...);
}

template <unsigned kUsed, unsigned kCount>
UNRECURSE_INLINE void unpack(const Words<kCount> &) {}
template <unsigned kUsed, unsigned kCount>
UNRECURSE_INLINE void unpack(const Words<kCount> &, Fields<> &) {}
template <unsigned kUsed, unsigned kCount, class First, class... Rest>
UNRECURSE_INLINE void unpack(const Words<kCount> &frame,
                             Fields<First, Rest...> &fields) {
  using At = Field<kUsed, First>;
  detail::get<At>(frame, fields.first, typename At::Part());
  detail::unpack<At::kEnd>(frame, fields.rest);
}
template <unsigned kUsed, unsigned kCount, class First, class... Rest>
UNRECURSE_INLINE void unpack(const Words<kCount> &frame, First &first,
                             Rest &...rest) {
  using At = Field<kUsed, First>;
  detail::get<At>(frame, first, typename At::Part());
  detail::unpack<At::kEnd>(frame, rest...);
}

// A stack's slot holds the largest frame, and at least a word.
template <class Frame> struct SlotWords {
  static constexpr unsigned kValue =
      (sizeof(Frame) + sizeof(Word) - 1) / sizeof(Word);
};

template <unsigned kCount> struct Unaligned {
  Word words[kCount == 0 ? 1 : kCount];
};

UNRECURSE_INLINE constexpr unsigned larger(unsigned first, unsigned second) {
  return first < second ? second : first;
}

// Halves the range, as a function may have more calls than templates can nest.
template <unsigned kCount> struct Numbers {
  UNRECURSE_INLINE constexpr unsigned largest(unsigned begin = 0,
                                              unsigned end = kCount) const {
    return begin + 1 == end ? at[begin]
                            : larger(largest(begin, (begin + end) / 2),
                                     largest((begin + end) / 2, end));
  }
  unsigned at[kCount];
};

template <class Tag, class... Frames> struct LargestFrame {
  static constexpr unsigned kWords = Numbers<1 + sizeof...(Frames)>{
      {WordsIn<Tag>::kValue,
       WordsIn<Tag, Frames>::kValue...}}.largest();
};

} // namespace detail

// For decltype only: a type as large as a frame of these values.
template <class... Values>
UNRECURSE_INLINE detail::Unaligned<detail::WordsIn<Values...>::kValue>
frame(const Values &...) {
  return {};
}

// The same for a `Tag` that is followed by any one of the `Frames`.
template <class Tag, class... Frames>
UNRECURSE_INLINE detail::Unaligned<detail::LargestFrame<Tag, Frames...>::kWords>
largestFrame(const Tag &, const Frames &...) {
  return {};
}

} // namespace unrecurse

#endif // UNRECURSE_FRAME_CUH
