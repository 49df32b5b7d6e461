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

// The same for an object whose class is exactly `Class`. Copying zeros has the
// compiler write the vtable pointers, and it all folds to a constant. The tool
// checks that the copy has no other effect.
UNRECURSE_ANY_SPACE
template <class Class, class Base, class Signature>
UNRECURSE_INLINE const void *targetIn(Signature Base::*member) {
  alignas(Class) char zeros[sizeof(Class)] = {};
  Var<Class> prototype;
  void *source = zeros;
  return targetOf(::new (prototype.place())
                      Class(*static_cast<const Class *>(source)),
                  member);
}

// In place of the member, for a host class that cannot be copied like that.
// Only an object of exactly the class matches, and none does without RTTI.
struct ByClass {};

#if defined(__GXX_RTTI) && !defined(__CUDA_ARCH__)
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
