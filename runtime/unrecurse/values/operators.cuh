// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the compiler does unseen for `&`, `->`, range-for and bit-fields, for
// when a recursive call comes between that and the use of its result.

#ifndef UNRECURSE_OPERATORS_CUH
#define UNRECURSE_OPERATORS_CUH

#include "variable.cuh"

namespace unrecurse {

template <class Object>
UNRECURSE_INLINE Referent<Object> *addressOf(Object &&object) {
  return Binding<Referent<Object> &>(object).address;
}

namespace detail {

template <class Handle, bool = IsScalar<Auto<Handle>>::kValue> struct Arrow {
  using Pointer = Auto<Handle>;
  static UNRECURSE_INLINE Pointer follow(Pointer pointer) { return pointer; }
};
template <class Handle> struct Arrow<Handle, false> {
  using Next = Arrow<decltype(detail::any<Handle>().operator->())>;
  using Pointer = typename Next::Pointer;
  UNRECURSE_ANY_SPACE
  static UNRECURSE_INLINE Pointer follow(Handle &&handle) {
    return Next::follow(static_cast<Handle &&>(handle).operator->());
  }
};

// Overloads that take this are tried before those that take a pointer to void.
using Preferred = int *;

template <class Element, Size kCount>
UNRECURSE_INLINE Element *first(Element (&array)[kCount], Preferred) {
  return array;
}
template <class Element, Size kCount>
UNRECURSE_INLINE Element *last(Element (&array)[kCount], Preferred) {
  return array + kCount;
}

UNRECURSE_ANY_SPACE
template <class Range>
UNRECURSE_INLINE auto first(Range &range, Preferred)
    -> Auto<decltype(void(range.end()), range.begin())> {
  return range.begin();
}
UNRECURSE_ANY_SPACE
template <class Range>
UNRECURSE_INLINE auto last(Range &range, Preferred)
    -> Auto<decltype(void(range.begin()), range.end())> {
  return range.end();
}

UNRECURSE_ANY_SPACE
template <class Range>
UNRECURSE_INLINE auto first(Range &range, const void *)
    -> Auto<decltype(begin(range))> {
  return begin(range);
}
UNRECURSE_ANY_SPACE
template <class Range>
UNRECURSE_INLINE auto last(Range &range, const void *)
    -> Auto<decltype(end(range))> {
  return end(range);
}

template <class Expression> struct Unpromoted {
  UNRECURSE_DECLARED Operand<Expression> operator^(Operand<Expression>) const;
};

// Only a bit-field of these types is promoted unlike a variable.
template <class Expression, class Value>
struct Promoter : Identity<Unpromoted<Expression>> {};
template <class Expression>
struct Promoter<Expression, unsigned> : Identity<int> {};
template <class Expression>
struct Promoter<Expression, long> : Identity<int> {};
template <class Expression>
struct Promoter<Expression, unsigned long> : Identity<int> {};
template <class Expression>
struct Promoter<Expression, long long> : Identity<int> {};
template <class Expression>
struct Promoter<Expression, unsigned long long> : Identity<int> {};

} // namespace detail

// `promoter<decltype((e))>() ^ (e)` has the type of an Operand, or the promoted
// type if `e` is a bit-field.
template <class Expression>
UNRECURSE_DECLARED typename detail::Promoter<Expression, Auto<Expression>>::Type
promoter();

template <class Handle>
UNRECURSE_INLINE typename detail::Arrow<Handle>::Pointer
arrow(Handle &&handle) {
  return detail::Arrow<Handle>::follow(static_cast<Handle &&>(handle));
}

template <class Range>
UNRECURSE_INLINE auto beginOf(Range &range)
    -> decltype(detail::first(range, detail::Preferred())) {
  return detail::first(range, detail::Preferred());
}

template <class Range>
UNRECURSE_INLINE auto endOf(Range &range)
    -> decltype(detail::last(range, detail::Preferred())) {
  return detail::last(range, detail::Preferred());
}

} // namespace unrecurse

#endif // UNRECURSE_OPERATORS_CUH
