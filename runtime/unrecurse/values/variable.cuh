// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Homes for variables that cannot simply be declared before the loop and
// assigned to: references, constants, and objects with constructors.

#ifndef UNRECURSE_VARIABLE_CUH
#define UNRECURSE_VARIABLE_CUH

#include "../support/config.cuh"

namespace unrecurse {

// Selects the placement new below, since <new> may not be at hand.
struct Place {
  void *address;
};

} // namespace unrecurse

UNRECURSE_INLINE void *operator new(unrecurse::Size, unrecurse::Place place) {
  return place.address;
}
UNRECURSE_INLINE void operator delete(void *, unrecurse::Place) noexcept {}

namespace unrecurse {

// Gives back to a stored result or temporary the value category that it had.
template <class Object> UNRECURSE_INLINE Object &&rvalue(Object &object) {
  return static_cast<Object &&>(object);
}

// Lets an array be built and destroyed like any other object.
template <class Elements> struct Array {
  Elements elements;
};

// In `new T(T())`, nvcc makes and destroys one more object if `T` has a
// destructor and no constructor. It does not in `new Braced<T>{T()}`.
template <class Object> using Braced = Array<Object>;

// A reference that can be made with placement new.
template <class Reference> class Binding {
public:
#ifdef UNRECURSE_HAS_ADDRESS_SPACES
  explicit Binding(Reference object) : address(__builtin_addressof(object)) {}
#else
  UNRECURSE_INLINE explicit Binding(Reference object)
      : address(reinterpret_cast<Referent<Reference> *>(&const_cast<char &>(
            reinterpret_cast<const volatile char &>(object)))) {}
#endif
  Referent<Reference> *address;
};

namespace detail {

template <class Declared> struct Storing : Identity<Unqualified<Declared>> {
  static UNRECURSE_INLINE Declared &open(Unqualified<Declared> &stored) {
    return stored;
  }
};
template <class Element, Size kCount>
struct Storing<Element[kCount]> : Identity<Array<Element[kCount]>> {
  using Elements = Element[kCount];
  static UNRECURSE_INLINE Elements &open(Array<Elements> &stored) {
    return stored.elements;
  }
};
template <class Object> struct Storing<Object &> : Identity<Binding<Object &>> {
  static UNRECURSE_INLINE Object &open(Binding<Object &> stored) {
    return *stored.address;
  }
};
template <class Object>
struct Storing<Object &&> : Identity<Binding<Object &&>> {
  static UNRECURSE_INLINE Object &open(Binding<Object &&> stored) {
    return *stored.address;
  }
};

template <class Declared> struct Unrestricted : Identity<Declared> {};
template <class Object>
struct Unrestricted<Object *__restrict__> : Identity<Object *> {};
template <class Object>
struct Unrestricted<Object *const __restrict__> : Identity<Object *const> {};

} // namespace detail

// The object that holds a variable of the declared type.
template <class Declared>
using Stored = typename detail::Storing<Declared>::Type;

// Room for one variable, which runs no constructor or destructor by itself.
template <class Declared> class Var {
  using Seen = typename detail::Unrestricted<Declared>::Type;

public:
  UNRECURSE_INLINE Var() {}
  Var(const Var &) = delete;
  Var &operator=(const Var &) = delete;
  UNRECURSE_INLINE ~Var() {}

  UNRECURSE_INLINE Referent<Seen> &operator*() {
    return detail::Storing<Seen>::open(storedObject());
  }
  UNRECURSE_INLINE Stored<Seen> *operator->() {
    return static_cast<Stored<Seen> *>(place().address);
  }
  UNRECURSE_INLINE Place place() {
    return {&const_cast<char &>(reinterpret_cast<volatile char &>(stored))};
  }

  // Initialises it as a parameter would be.
  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE void initialize(Unqualified<Seen> value) {
    ::new (place()) Stored<Seen>(static_cast<Unqualified<Seen> &&>(value));
  }

  // These let a Var stand where a template may have a Slot.
  UNRECURSE_INLINE void constructed(const volatile void *) {}
  UNRECURSE_INLINE void endLifetime() {}

protected:
#ifdef UNRECURSE_AVOIDS_UNIONS
  UNRECURSE_INLINE Stored<Seen> &storedObject() { return *operator->(); }
  alignas(Stored<Seen>) char stored[sizeof(Stored<Seen>)];
#else
  UNRECURSE_INLINE Stored<Seen> &storedObject() { return stored; }
  union {
    Stored<Seen> stored;
  };
#endif
};

// The address of what a reference is bound to.
template <class Object> class Var<Object &> {
public:
  UNRECURSE_INLINE Object &operator*() const { return *address; }
  // nvcc 13.0 drops bare braces here on their way to the host compiler.
  UNRECURSE_INLINE Place place() { return Place{&address}; }

  UNRECURSE_INLINE void initialize(Object &object) {
    address = Binding<Object &>(object).address;
  }
  // A temporary would be gone too soon. The tool pins those that it sees.
  void initialize(Unqualified<Object> &&) = delete;

  UNRECURSE_INLINE void constructed(const volatile void *) {}
  UNRECURSE_INLINE void endLifetime() {}

private:
  Object *address = nullptr;
};

// How a template keeps the operand `decltype((e))` while a call runs: a scalar
// is read at once, as a built-in operator would, and an object is referred to.
template <class Expression>
using Operand = Choose<IsScalar<Referent<Expression>>::kValue, Auto<Expression>,
                       Expression>;

template <class Declared>
UNRECURSE_INLINE Declared &&forward(Referent<Declared> &object) {
  return static_cast<Declared &&>(object);
}

} // namespace unrecurse

#endif // UNRECURSE_VARIABLE_CUH
