// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The few type traits that device code needs, without a standard header.

#ifndef UNRECURSE_CONFIG_CUH
#define UNRECURSE_CONFIG_CUH

#include "target.cuh"

#define UNRECURSE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNRECURSE_MAYBE_UNUSED __attribute__((__unused__))

namespace unrecurse {

using Word = unsigned;
using Size = decltype(sizeof(0));

template <class Given> struct Identity {
  using Type = Given;
};

namespace detail {

template <bool kFirst, class First, class Second>
struct Choose : Identity<First> {};
template <class First, class Second>
struct Choose<false, First, Second> : Identity<Second> {};

template <class Object> struct NoReference : Identity<Object> {};
template <class Object> struct NoReference<Object &> : Identity<Object> {};
template <class Object> struct NoReference<Object &&> : Identity<Object> {};

template <class Pointer> struct NoPointer;
template <class Object> struct NoPointer<Object *> : Identity<Object> {};

template <class Object> struct NoQualifier : Identity<Object> {};
template <class Object> struct NoQualifier<const Object> : Identity<Object> {};
template <class Object>
struct NoQualifier<Object *__restrict__> : Identity<Object *> {};
template <class Object>
struct NoQualifier<Object *const __restrict__> : Identity<Object *> {};

template <class Object> UNRECURSE_DECLARED Identity<Object> decay(Object);
template <class Object> UNRECURSE_DECLARED Object &&any();

// A class of its own, as g++ cannot mangle a signature with a built-in trait.
template <class Object> struct IsClass {
  static constexpr bool kValue = __is_class(Object) || __is_union(Object);
};

template <class Object, bool = IsClass<Object>::kValue>
struct Decayed : decltype(detail::decay(detail::any<Object &>())){};
template <class Object> struct Decayed<Object, true> : NoQualifier<Object> {};

template <class First, class Second> struct IsSame {
  static constexpr bool kValue = false;
};
template <class Both> struct IsSame<Both, Both> {
  static constexpr bool kValue = true;
};

template <class Other> struct ToConst : Identity<Other> {};
template <class Object> struct ToConst<Object *> : Identity<const Object *> {};

template <class Function> struct Result;
template <class Returned, class... Parameters>
struct Result<Returned(Parameters...)> : Identity<Returned> {};

} // namespace detail

template <bool kFirst, class First, class Second>
using Choose = typename detail::Choose<kFirst, First, Second>::Type;
template <class Reference>
using Referent = typename detail::NoReference<Reference>::Type;
template <class Spelled> using Same = Spelled;
template <class Object>
using Unqualified = typename detail::NoQualifier<Object>::Type;

// What `auto` deduces from an expression whose `decltype` is given.
template <class Expression>
using Auto = typename detail::Decayed<Referent<Expression>>::Type;

// What `auto *` deduces.
template <class Expression>
using Pointee = typename detail::NoPointer<Auto<Expression>>::Type;

// For decltype only: stands for a call that returns this type.
template <class Returned> UNRECURSE_DECLARED Returned resultOf();

// Names the type of an expression whose variables are not yet in scope:
// ResultOf<auto(int &i) -> decltype(keys[i])>.
template <class Function>
using ResultOf = typename detail::Result<Function>::Type;

// Whether an argument makes a template deduce its parameter's type again, if
// that is written as `T` or `const T &`, as `const T *`, and as `T &`.
template <class Parameter, class Argument>
struct SameValue : detail::IsSame<Auto<Parameter>, Auto<Argument>> {};
template <class Parameter, class Argument>
struct SamePointee
    : detail::IsSame<typename detail::ToConst<Auto<Parameter>>::Type,
                     typename detail::ToConst<Auto<Argument>>::Type> {};
template <class Parameter, class Argument>
struct SameObject : detail::IsSame<Referent<Parameter>, Referent<Argument>> {};

// Neither a class nor a reference.
template <class Object> struct IsScalar {
  static constexpr bool kValue = !detail::IsClass<Object>::kValue;
};
template <class Object> struct IsScalar<Object &> : IsScalar<Identity<void>> {};
template <class Object> struct IsScalar<Object &&> : IsScalar<Object &> {};

template <class Declared> struct IsLvalue {
  static constexpr bool kValue = false;
};
template <class Object> struct IsLvalue<Object &> {
  static constexpr bool kValue = true;
};

template <class Object> struct IsTrivial {
  static constexpr bool kValue = __is_trivially_copyable(Object);
};
template <class Object> struct IsTrivial<Object &> : IsTrivial<Object *> {};
template <class Object> struct IsTrivial<Object &&> : IsTrivial<Object *> {};

template <class... Objects> struct AreTrivial {
  static constexpr bool kValue = true;
};
template <class First, class... Rest> struct AreTrivial<First, Rest...> {
  static constexpr bool kValue =
      IsTrivial<First>::kValue && AreTrivial<Rest...>::kValue;
};

template <class Object> struct HasDestructor {
#if defined(__clang__) && !defined(__NVCC__)
  static constexpr bool kValue = !__is_trivially_destructible(Object);
#else
  static constexpr bool kValue = !__has_trivial_destructor(Object);
#endif
};

} // namespace unrecurse

#endif // UNRECURSE_CONFIG_CUH
