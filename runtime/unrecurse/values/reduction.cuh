// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations that an accumulator can stand for. Integers wrap, since a
// regrouped sum may overflow on its way to a total that does not.

#ifndef UNRECURSE_REDUCTION_CUH
#define UNRECURSE_REDUCTION_CUH

#include "../support/config.cuh"

namespace unrecurse {
namespace detail {

#ifdef __SIZEOF_INT128__
using Widest = __uint128_t;
#else
using Widest = unsigned long long;
#endif

template <class Number> struct Arithmetic {
  static constexpr bool kIsSigned = Number(-1) < Number(1);
  using Type =
      unrecurse::Choose<sizeof(Number) <= sizeof(Word), Word,
                        unrecurse::Choose<sizeof(Number) <= sizeof(long long),
                                          unsigned long long, Widest>>;
  static_assert(Number(1) / Number(2) == Number(0) && Number(2) != Number(1) &&
                    sizeof(Number) <= sizeof(Type),
                "rewrite the original again for this configuration");

  static UNRECURSE_INLINE constexpr Number highest() {
    return Number(~Type(0) >>
                  (8 * (sizeof(Type) - sizeof(Number)) + kIsSigned));
  }
};

// What holds a `Number` while it wraps.
template <class Number> using Wrapping = typename Arithmetic<Number>::Type;

template <class Number> struct HasFractions {
  static constexpr bool kValue = Number(0.5) + Number(0.5) == 1;
};

// Gives the loop its two statements. `Operation` has identity() and apply().
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has no state.
template <class Operation> struct Reduction {
  template <class Number> static UNRECURSE_INLINE void reset(Number &total) {
    total = Operation::template identity<Number>();
  }
  template <class Number, class Term>
  static UNRECURSE_INLINE void foldIn(Number &total, Term term) {
    static_assert(!HasFractions<Term>::kValue || HasFractions<Number>::kValue,
                  "rewrite the original again for this configuration");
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
UNRECURSE_REDUCTION(BitAnd, -1, (a & b));
UNRECURSE_REDUCTION(BitOr, 0, a | b);
UNRECURSE_REDUCTION(BitXor, 0, a ^ b);
UNRECURSE_REDUCTION(Minimum, detail::Arithmetic<Number>::highest(),
                    b < a ? b : a);
UNRECURSE_REDUCTION(Maximum, ~detail::Arithmetic<Number>::highest(),
                    a < b ? b : a);
UNRECURSE_REDUCTION(FloatSum, -0.0, a + b);
UNRECURSE_REDUCTION(FloatProduct, 1, (a * b));

#undef UNRECURSE_REDUCTION

// For what is worked out before it is known to be needed.
#define UNRECURSE_WRAPPING(name, op)                                           \
  template <class Left, class Right>                                           \
  UNRECURSE_INLINE auto name(Left a, Right b) -> decltype(a op b) {            \
    using Number = decltype(a op b);                                           \
    using Bits = detail::Wrapping<Number>;                                     \
    return Number(Bits(Number(a)) op Bits(Number(b)));                         \
  }

UNRECURSE_WRAPPING(wrappingAdd, +)
UNRECURSE_WRAPPING(wrappingSubtract, -)
UNRECURSE_WRAPPING(wrappingMultiply, *)

#undef UNRECURSE_WRAPPING

// NOLINTBEGIN(performance-no-int-to-ptr): the result may point to no object.
template <class Object, class Count>
UNRECURSE_INLINE Object *wrappingAdd(Object *start, Count count) {
  return reinterpret_cast<Object *>(reinterpret_cast<Size>(start) +
                                    Size(count) * sizeof(Object));
}
// NOLINTEND(performance-no-int-to-ptr)
template <class Object, class Count>
UNRECURSE_INLINE Object *wrappingSubtract(Object *start, Count count) {
  return unrecurse::wrappingAdd(start, 0 - Size(count));
}

template <class Value> UNRECURSE_INLINE void swapValues(Value &a, Value &b) {
  Value first = a;
  a = b;
  b = first;
}

} // namespace unrecurse

#endif // UNRECURSE_REDUCTION_CUH
