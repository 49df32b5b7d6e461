// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A template's variables, whose home is picked for each instantiation: saved if
// a trait such as IsScalar holds for the type, and pinned if not.

#ifndef UNRECURSE_FLEXIBLE_CUH
#define UNRECURSE_FLEXIBLE_CUH

#include "../stacks/pinned_stack.cuh"

namespace unrecurse {
namespace detail {

template <class Declared> struct NotPinned {};

template <class Declared> struct IsSaved {
  template <template <class> class Savable>
  using If = unrecurse::Choose<Savable<Stored<Declared>>::kValue,
                               NotPinned<Declared>, Slot<Declared>>;
};
template <class Object> struct IsSaved<Object &> {
  template <template <class> class> using If = NotPinned<Object &>;
};

} // namespace detail

// The variable's member in the pinned record.
template <class Declared, template <class> class Savable>
using Pin = typename detail::IsSaved<Declared>::template If<Savable>;

// Reaches the variable, given the type of a pointer to its Pin. Frames take
// `saved`.
template <class Member> class Flexible;

template <class Declared, class Record>
class Flexible<detail::NotPinned<Declared> Record::*> {
public:
  template <class Pins>
  UNRECURSE_INLINE Flexible(Pins &, detail::NotPinned<Declared> Record::*) {}

  UNRECURSE_INLINE auto operator*()
      -> decltype(*detail::any<Var<Declared> &>()) {
    return *saved;
  }
  UNRECURSE_INLINE Place place() { return saved.place(); }
  UNRECURSE_INLINE void constructed(const volatile void *) {}
  UNRECURSE_INLINE void endLifetime() {}

  Var<Declared> saved;
};

template <class Declared, bool kDestroys, class Record>
class Flexible<Slot<Declared, kDestroys> Record::*> {
  using Member = Slot<Declared, kDestroys> Record::*;

public:
  template <class Pins>
  UNRECURSE_INLINE Flexible(Pins &pins, Member pin)
      : running(pins.operator->()), member(pin) {}

  UNRECURSE_INLINE auto operator*()
      -> decltype(*detail::any<Var<Declared> &>()) {
    return *(running->*member);
  }
  UNRECURSE_INLINE Place place() { return (running->*member).place(); }
  UNRECURSE_INLINE void constructed(const volatile void *object) {
    (running->*member).constructed(object);
  }
  UNRECURSE_INLINE void endLifetime() { (running->*member).endLifetime(); }

  detail::NotPinned<Declared> saved;

private:
  Record *const &running;
  const Member member;
};

// A parameter: a copy if it can be saved, else the object that the caller
// built.
template <class Declared, template <class> class Savable>
using Parameter = Var<Choose<Savable<Declared>::kValue, Declared, Declared &>>;

} // namespace unrecurse

#endif // UNRECURSE_FLEXIBLE_CUH
