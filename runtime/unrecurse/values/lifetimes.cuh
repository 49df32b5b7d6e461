// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps of `new` and `delete`, for a loop that runs the body of a
// constructor or a destructor between them.

#ifndef UNRECURSE_LIFETIMES_CUH
#define UNRECURSE_LIFETIMES_CUH

#include "variable.cuh"

namespace unrecurse {

// Selects the constructor that does all that comes before another's recursion.
template <unsigned kIndex> struct Shell {};

template <class Object>
UNRECURSE_INLINE Object *unconst(const volatile Object *object) {
  return const_cast<Object *>(object);
}

// As its owner's destructor would.
UNRECURSE_ANY_SPACE
template <class Held> UNRECURSE_INLINE void destroy(Held &member) {
  member.Held::~Held();
}
template <class Element, Size kCount>
UNRECURSE_INLINE void destroy(Element (&members)[kCount]) {
  for (Size index = kCount; index != 0; index--)
    unrecurse::destroy(members[index - 1]);
}

namespace detail {

template <class Declared, bool = IsSame<Declared, Referent<Declared>>::kValue>
struct Declaration {
  static UNRECURSE_INLINE void destroy(Declared &member) {
    unrecurse::destroy(member);
  }
};
template <class Declared> struct Declaration<Declared, false> {
  static UNRECURSE_INLINE void destroy(Referent<Declared> &) {}
};

// Overloads that take a higher rank are tried first.
template <unsigned kRank> struct Rank : Rank<kRank - 1> {};
template <> struct Rank<0> {};

UNRECURSE_ANY_SPACE
template <class Object>
UNRECURSE_INLINE auto deallocate(void *memory, Rank<2>)
    -> decltype(Object::operator delete(memory)) {
  Object::operator delete(memory);
}
UNRECURSE_ANY_SPACE
template <class Object>
UNRECURSE_INLINE auto deallocate(void *memory, Rank<1>)
    -> decltype(Object::operator delete(memory, sizeof(Object))) {
  Object::operator delete(memory, sizeof(Object));
}
UNRECURSE_ANY_SPACE
template <class Object>
UNRECURSE_INLINE void deallocate(void *memory, Rank<0>) {
  ::operator delete(memory);
}

} // namespace detail

// For a member that may be declared as a reference.
template <class Declared>
UNRECURSE_INLINE void destroyDeclared(Referent<Declared> &member) {
  detail::Declaration<Declared>::destroy(member);
}

// As `delete` would, once the object is destroyed.
template <class Object> UNRECURSE_INLINE void deallocate(Object *object) {
  detail::deallocate<Object>(object, detail::Rank<2>());
}

} // namespace unrecurse

#endif // UNRECURSE_LIFETIMES_CUH
