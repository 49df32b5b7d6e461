// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How arguments travel as words, and those that a cycle takes only once.

#ifndef UNRECURSE_INVARIANTS_CUH
#define UNRECURSE_INVARIANTS_CUH

#include "../values/frame.cuh"
#include "../values/variable.cuh"

namespace unrecurse {
namespace detail {

// What a parameter is passed as, and what a variable that takes it holds.
template <class Held> struct Wire : Identity<Unqualified<Held>> {};
template <class Object> struct Wire<Object &> : Identity<Object *> {};
template <class Object> struct Wire<Object &&> : Identity<Object *> {};
template <class Declared> struct Wire<Var<Declared>> : Wire<Declared> {};

template <class Declared> struct Sender {
  static UNRECURSE_INLINE const Declared &wire(const Declared &value) {
    return value;
  }
};
template <class Object> struct Sender<Object &> {
  static UNRECURSE_INLINE Object *wire(Object &object) {
    return Binding<Object &>(object).address;
  }
};
template <class Object> struct Sender<Object &&> : Sender<Object &> {};

} // namespace detail

// In a cycle's key, the types of the arguments that every call passes on
// unchanged. As an object, what the outermost call starts the machine with.
template <class... Types>
struct Invariants
    : Words<detail::WordsIn<typename detail::Wire<Types>::Type...>::kValue> {
  Invariants() = default;
  UNRECURSE_INLINE Invariants(const char *name, Types... values)
      : function(name) {
    detail::pack<0>(*this, detail::Sender<Types>::wire(values)...);
  }

  template <class... Variables>
  UNRECURSE_INLINE void read(Variables &...variables) const {
    static_assert(
        detail::IsSame<void(typename detail::Wire<Types>::Type...),
                       void(typename detail::Wire<Variables>::Type...)>::kValue,
        "rewrite the original again for this configuration");
    detail::unpack<0>(*this, variables...);
  }

  const char *function;
};

namespace detail {

template <class... Key> struct InvariantsIn : Identity<Invariants<>> {};
template <class First, class... Rest>
struct InvariantsIn<First, Rest...> : InvariantsIn<Rest...> {};
template <class... Types, class... Rest>
struct InvariantsIn<Invariants<Types...>, Rest...>
    : Identity<Invariants<Types...>> {};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_INVARIANTS_CUH
