// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations that an accumulator can stand for. Integers wrap, since a
// regrouped sum may overflow on its way to a total that does not.

#ifndef UNRECURSE_REDUCTION_CUH
#define UNRECURSE_REDUCTION_CUH

#include "config.cuh"

namespace unrecurse {
namespace detail {

template <class Number> struct Arithmetic {
  static constexpr bool kIsSigned = Number(-1) < Number(1);
  static_assert(Number(1) / Number(2) == Number(0) && Number(2) != Number(1) &&
                    sizeof(Number) <= sizeof(long long),
                "rewrite the original again for this configuration");
  using Type = unrecurse::Choose<sizeof(Number) <= sizeof(Word), Word,
                                 unsigned long long>;

  static UNRECURSE_INLINE constexpr Number highest() {
    return Number(~0ULL >> (64 - 8 * sizeof(Number) + kIsSigned));
  }
};

// What holds a `Number` while it wraps.
template <class Number> using Wrapping = typename Arithmetic<Number>::Type;

// Gives the loop its two statements. `Operation` has identity() and apply().
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has no state.
template <class Operation> struct Reduction {
  template <class Number> static UNRECURSE_INLINE void reset(Number &total) {
    total = Operation::template identity<Number>();
  }
  template <class Number, class Term>
  static UNRECURSE_INLINE void foldIn(Number &total, Term term) {
    total = Operation::apply(total, static_cast<Number>(term));
  }
};

} // namespace detail

#define UNRECURSE_REDUCTION(Name, none, both)                                  \
  struct Name : detail::Reduction<Name> {                                      \
    template <class Number> static UNRECURSE_INLINE Number identity() {        \
      return Number(none);                                                     \
    }                                                                          \
    template <class Number>                                                    \
    static UNRECURSE_INLINE Number apply(Number a, Number b) {                 \
      return Number(both);                                                     \
    }                                                                          \
  }

UNRECURSE_REDUCTION(Sum, 0,
                    detail::Wrapping<Number>(a) + detail::Wrapping<Number>(b));
UNRECURSE_REDUCTION(Product, 1,
                    detail::Wrapping<Number>(a) * detail::Wrapping<Number>(b));
UNRECURSE_REDUCTION(BitAnd, ~0ULL, (a & b));
UNRECURSE_REDUCTION(BitOr, 0, a | b);
UNRECURSE_REDUCTION(BitXor, 0, a ^ b);
UNRECURSE_REDUCTION(Minimum, detail::Arithmetic<Number>::highest(),
                    b < a ? b : a);
UNRECURSE_REDUCTION(Maximum, ~detail::Arithmetic<Number>::highest(),
                    a < b ? b : a);
UNRECURSE_REDUCTION(FloatSum, -0.0, a + b);
UNRECURSE_REDUCTION(FloatProduct, 1, (a * b));

#undef UNRECURSE_REDUCTION

// For an argument that is worked out before it is known to be needed.
template <class Left, class Right>
UNRECURSE_INLINE auto wrappingAdd(Left a, Right b) -> decltype(a + b) {
  return Sum::apply<decltype(a + b)>(a, b);
}
template <class Left, class Right>
UNRECURSE_INLINE auto wrappingSubtract(Left a, Right b) -> decltype(a - b) {
  using Bits = detail::Wrapping<decltype(a - b)>;
  return decltype(a - b)(Bits(a) - Bits(b));
}

template <class Value> UNRECURSE_INLINE void swapValues(Value &a, Value &b) {
  Value first = a;
  a = b;
  b = first;
}

} // namespace unrecurse

#endif // UNRECURSE_REDUCTION_CUH
