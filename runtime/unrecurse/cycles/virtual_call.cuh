// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells where a virtual call would land, without making it and without adding
// anything to the class. Elsewhere than under the Itanium ABI, which all device
// code follows, the answer is always "somewhere else", and the call is made.

#ifndef UNRECURSE_VIRTUAL_CALL_CUH
#define UNRECURSE_VIRTUAL_CALL_CUH

#include "../values/variable.cuh"

#if defined(__GXX_RTTI) && !defined(__CUDACC_RTC__)
#include <typeinfo>
#endif

namespace unrecurse {
namespace detail {

#ifdef __GXX_ABI_VERSION
constexpr bool kKnowsVtables = true;
#else
constexpr bool kKnowsVtables = false;
#endif

// Not read with memcpy, which nvcc turns into eight one-byte loads.
using Vtable = const void *const *;
using AliasingVtable __attribute__((may_alias)) = Vtable;

} // namespace detail

// Picks one of several overloads.
template <class Class, class Signature> using Member = Signature Class::*;

// The code that `object->*member` would run. Equal targets also adjust `this`
// alike, as a secondary base's slot holds a thunk of its own.
template <class Object, class Base, class Signature>
UNRECURSE_INLINE const void *targetOf(const Object *object,
                                      Signature Base::*member) {
  if (!detail::kKnowsVtables)
    return nullptr;
  // The member pointer starts with the slot's offset, plus one on some targets.
  Size offset = 0;
  UNRECURSE_MEMCPY(&offset, &member, sizeof offset);
  const void *start = static_cast<const Base *>(object);
  return (*static_cast<const detail::AliasingVtable *>(
      start))[offset / sizeof(void *)];
}

// In place of the member, where only an object of exactly the class may match.
template <class Base> struct ByVtable {};

template <class Object, class Base>
UNRECURSE_INLINE const void *targetOf(const Object *object, ByVtable<Base>) {
  const void *start = static_cast<const Base *>(object);
  return static_cast<const void *>(
      *static_cast<const detail::AliasingVtable *>(start));
}

// The start of the whole object, of which this may be a virtual base.
template <class Object> UNRECURSE_INLINE void *topOf(const Object *object) {
  const void *start = object;
  const void *offset =
      (*static_cast<const detail::AliasingVtable *>(start))[-2];
  return static_cast<char *>(const_cast<void *>(start)) +
         (long long)(Size(offset));
}

// A `Class` that is built from a zero for each of the `Parameters`.
template <class Class, class... Parameters> struct Zeroed;

namespace detail {

template <class Class, class Source = const Class &>
struct Prototype : Identity<Class> {
  UNRECURSE_ANY_SPACE
  static UNRECURSE_INLINE Class *make(Place place, void *zeros) {
    return ::new (place)
        Class(static_cast<Source>(*static_cast<Class *>(zeros)));
  }
};
template <class Class, class Unused>
struct Prototype<Class &&, Unused> : Prototype<Class, Class &&> {};
template <class Class, class... Parameters, class Unused>
struct Prototype<Zeroed<Class, Parameters...>, Unused> : Identity<Class> {
  UNRECURSE_ANY_SPACE
  static UNRECURSE_INLINE Class *make(Place place, void *) {
    return ::new (place) Class(Parameters()...);
  }
};

} // namespace detail

// What targetOf() gives for an object whose class is exactly `Class`. Copying
// zeros has the compiler write the vtable pointers, and it all folds to a
// constant. `Class &&` moves them instead. The tool checks that making the
// object has no other effect.
UNRECURSE_ANY_SPACE
template <class Class, class Selector>
UNRECURSE_INLINE const void *targetIn(Selector member) {
  using Object = typename detail::Prototype<Class>::Type;
  alignas(Object) char zeros[sizeof(Object)] = {};
  Var<Object> prototype;
  return unrecurse::targetOf(
      detail::Prototype<Class>::make(prototype.place(), zeros), member);
}

// Gives `object` the dynamic type `Class`, as its destructor does on entry.
template <class Class, class Base>
UNRECURSE_INLINE void setClass(Base *object) {
  void *start = object;
  *static_cast<detail::AliasingVtable *>(start) =
      static_cast<detail::Vtable>(unrecurse::targetIn<Class>(ByVtable<Base>()));
}

// In place of the member, for a host class that cannot be copied like that.
// Only an object of exactly the class matches, and none does without RTTI.
struct ByClass {};

#if defined(__GXX_RTTI) && !defined(UNRECURSE_ON_DEVICE)
template <class Object>
UNRECURSE_INLINE const void *targetOf(const Object *object, ByClass) {
  return &typeid(*object);
}
template <class Class> UNRECURSE_INLINE const void *targetIn(ByClass) {
  return &typeid(Class);
}
#else
UNRECURSE_INLINE const void *targetOf(const void *object, ByClass) {
  return object;
}
template <class Class> UNRECURSE_INLINE const void *targetIn(ByClass) {
  return nullptr;
}
#endif

template <class Class, class Object, class Member>
UNRECURSE_INLINE bool landsIn(const Object *object, Member member) {
  return detail::kKnowsVtables &&
         targetOf(object, member) == targetIn<Class>(member);
}

} // namespace unrecurse

#endif // UNRECURSE_VIRTUAL_CALL_CUH
