// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lets a dispatcher, whose text does not change, choose a call that the loop
// then makes. It is given a function object that only notes the arguments.

#ifndef UNRECURSE_RELAY_CUH
#define UNRECURSE_RELAY_CUH

#include "../values/operators.cuh"
#include "part.cuh"

namespace unrecurse {

// For telling one instantiation from another.
template <class... Listed> struct Types {};
template <class First, class Second> using Is = detail::IsSame<First, Second>;

template <class Object> UNRECURSE_INLINE Object &lvalue(Object &&object) {
  return object;
}

namespace detail {

template <unsigned kIndex, class Argument> struct Carried {
  Words<WordsIn<Var<Argument>>::kValue> words;
};

template <unsigned kIndex, class... Arguments> struct AllCarried {
  UNRECURSE_INLINE void keep() {}
};
template <unsigned kIndex, class First, class... Rest>
struct AllCarried<kIndex, First, Rest...> : Carried<kIndex, First>,
                                            AllCarried<kIndex + 1, Rest...> {
  UNRECURSE_INLINE void keep(Referent<First> &first, Referent<Rest> &...rest) {
    detail::pack<0>(Carried<kIndex, First>::words, Sender<First>::wire(first));
    AllCarried<kIndex + 1, Rest...>::keep(rest...);
  }
};

} // namespace detail

template <class Signature> struct Handover;
template <class Returned, class... Arguments>
struct Handover<Returned(Arguments...)> : detail::AllCarried<0, Arguments...> {
  // Nothing looks at the result.
  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE Returned put(Arguments... arguments) {
    this->keep(arguments...);
    isMade = true;
    return unrecurse::unnamed<Returned>();
  }

  bool isMade;
};

UNRECURSE_ANY_SPACE
template <unsigned kIndex, class Argument>
UNRECURSE_INLINE Argument take(const detail::Carried<kIndex, Argument> &from) {
  Var<Argument> argument;
  detail::unpack<0>(from.words, argument);
  return static_cast<Argument &&>(*argument);
}

#if __cplusplus >= 201703L

// Where a Relay notes the calls that have these template arguments and then
// these arguments.
template <class Key, class To> struct Route {
  To &to;
};

template <class Key, class To> UNRECURSE_INLINE Route<Key, To> route(To &to) {
  return {to};
}

namespace detail {

UNRECURSE_ANY_SPACE
template <class Functor, class... Arguments>
UNRECURSE_INLINE auto invoke(Types<>, Functor &functor,
                             Arguments &&...arguments)
    -> decltype(functor(static_cast<Arguments &&>(arguments)...)) {
  return functor(static_cast<Arguments &&>(arguments)...);
}
UNRECURSE_ANY_SPACE
template <class Chosen, class Functor, class... Arguments>
UNRECURSE_INLINE auto invoke(Types<Chosen>, Functor &functor,
                             Arguments &&...arguments)
    -> decltype(functor.template operator()<Chosen>(
        static_cast<Arguments &&>(arguments)...)) {
  return functor.template operator()<Chosen>(
      static_cast<Arguments &&>(arguments)...);
}

template <class Key, class To>
UNRECURSE_INLINE To *findRoute(const Route<Key, To> *route) {
  return &route->to;
}
template <class Key> UNRECURSE_INLINE void findRoute(const void *) {}

} // namespace detail

// Stands for a function object. Calls that have no route are made at once.
template <class Functor, class... Routes> struct Relay : Routes... {
  UNRECURSE_ANY_SPACE
  template <class... Chosen, class... Arguments>
  UNRECURSE_INLINE auto operator()(Arguments &&...arguments) const
      -> decltype(detail::invoke(Types<Chosen...>(), detail::any<Functor &>(),
                                 static_cast<Arguments &&>(arguments)...)) {
    using Key = Types<Types<Chosen...>, Arguments &&...>;
    if constexpr (Is<decltype(detail::findRoute<Key>(this)), void>::kValue) {
      return detail::invoke(Types<Chosen...>(), functor,
                            static_cast<Arguments &&>(arguments)...);
    } else {
      UNRECURSE_KEEP_IN_USE(
          detail::invoke(Types<Chosen...>(), functor,
                         static_cast<Arguments &&>(arguments)...));
      return detail::findRoute<Key>(this)->put(
          static_cast<Arguments &&>(arguments)...);
    }
  }

  Functor &functor;
};

template <class Functor, class... Routes>
UNRECURSE_INLINE Relay<Functor, Routes...> relay(Functor *functor,
                                                 Routes... routes) {
  return {routes..., *functor};
}

#endif

} // namespace unrecurse

#endif // UNRECURSE_RELAY_CUH
