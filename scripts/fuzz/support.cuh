// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What generated cases call. A program gets each paragraph whose name it uses.

//@ Byte
using Byte = unsigned char;

//@ Wide
using Wide = unsigned long long;

//@ Tiny
using Tiny = signed char;

//@ Half
using Half = unsigned short;

//@ Huge
using Huge = unsigned __int128;

//@ Vast
using Vast = __int128;

//@ Varying
#ifdef OTHER_CONFIGURATION
using Varying = Wide;
#else
using Varying = U;
#endif

//@ std
#include <algorithm>

//@ kDeep
#ifdef __CUDACC__
constexpr int kDeep = 300; // The original must fit the native stack.
#else
constexpr int kDeep = 3000;
#endif

//@ mix
__host__ __device__ constexpr U mix(U a, U b) {
  return ((a << 7 | a >> 25) ^ b) * 0x9e3779b1u + 1u;
}

//@ note
__device__ U note(U x) {
  U &hash = traces[thread()].hash;
  hash = mix(hash, x);
  return hash >> 8;
}

//@ peek
template <class T> __host__ __device__ constexpr T peek(const T &x) {
  return x;
}

//@ bump
__host__ __device__ constexpr U bump(U &x, U by) { return x = x * 3u + by; }

//@ lvalue
__host__ __device__ constexpr U &lvalue(U &&x) { return static_cast<U &>(x); }

//@ named
template <class T> __host__ __device__ constexpr T &named(T &&x) {
  return static_cast<T &>(x);
}

//@ least
template <class T> __host__ __device__ constexpr T least(T a, T b) {
  return a < b ? a : b;
}

//@ most
template <class T> __host__ __device__ constexpr T most(T a, T b) {
  return a > b ? a : b;
}

//@ widen
__host__ __device__ constexpr Wide widen(U x) { return x * 0x100000003ull; }

//@ fold
__host__ __device__ constexpr U fold(Wide x) { return U(x) + U(x >> 32) * 5u; }

//@ stretch
__host__ __device__ constexpr Huge stretch(U x) {
  return Huge(widen(x)) << 61 | x;
}

//@ squeeze
__host__ __device__ constexpr U squeeze(Huge x) {
  return fold(Wide(x)) + fold(Wide(x >> 64)) * 7u;
}

//@ real
__host__ __device__ inline float real(U x) { return (x % 199u) * 0.013f - 1.f; }

//@ bits
__host__ __device__ inline U bits(double x) {
  Wide pattern = 0;
  memcpy(&pattern, &x, sizeof x);
  return x == x ? fold(pattern) : 1u; // NaNs may differ in sign.
}

//@ Pair
struct Pair {
  U a;
  Byte b;
};
__host__ __device__ constexpr Pair operator+(Pair x, const Pair &y) {
  return {x.a * 3u + y.a, Byte(x.b ^ y.b)};
}

//@ pairOf
__host__ __device__ constexpr Pair pairOf(U x) { return {x, Byte(x * 7u)}; }

//@ digest
__host__ __device__ constexpr U digest(Pair x) { return x.a + 31u * x.b; }

//@ tripleOf
struct Triple {
  U items[3];
  __host__ __device__ constexpr const U *begin() const { return items; }
  __host__ __device__ constexpr const U *end() const { return items + 3; }
};
__host__ __device__ constexpr Triple tripleOf(U x) { return {{x, 2u, ~x}}; }

//@ Object
// Traces its lifetime, and notices being moved as plain bytes.
class Object {
  U value;
  const Object *home = this;

public:
  __device__ explicit Object(U x) : value(x) {
    ++traces[thread()].built;
    note(value);
  }
  __device__ Object(const Object &other) : Object(other.get() + 1u) {}
  __device__ Object &operator=(const Object &other) {
    value = note(other.get());
    return *this;
  }
  __device__ ~Object() {
    ++traces[thread()].destroyed;
    note(~get());
  }
  __device__ U get() const { return home == this ? value : 0xbadu; }
};
__device__ Object operator+(const Object &a, const Object &b) {
  return Object(mix(a.get(), b.get()));
}

//@ Value
class Value {
  U parts[2];

public:
  __host__ __device__ constexpr explicit Value(U x = 0) : parts{x, ~x} {}
  __host__ __device__ constexpr Value(const Value &other)
      : parts{other.parts[0], other.parts[1]} {}
  constexpr Value &operator=(const Value &) = default;
  __host__ __device__ constexpr U get() const {
    return parts[0] * 3u + parts[1];
  }
};

//@ Owner
struct Owner {
  __device__ explicit Owner(U x) : held(x) {}
  __device__ Owner(Owner &&other) : held(other.held.get() ^ 9u) {}
  Object held;
};

//@ Aligned
struct alignas(64) Aligned {
  __device__ U get() const { return value + U(Wide(this) % 64u); }
  U value;
};

//@ BitFields
// All but `whole` are promoted to int, whatever their declared types.
template <class T> struct BitFields {
  U low : 5, high : 11;
  int delta : 6;
  Wide wide : 9;
  T own : 7;
  U whole : 32;

  __host__ __device__ constexpr U all() const {
    return U(low + high * 3 + delta * 5 + wide * 7 + own * 9) + whole;
  }
};

//@ Fields
using Fields = BitFields<U>;

//@ fieldsOf
__host__ __device__ constexpr Fields fieldsOf(U x) {
  return {x % 32u, x % 61u, int(x % 41u) - 20, x % 53u, x % 37u, x % 47u};
}

//@ Stamp
struct Stamp {
  U given;
  U stamp = note(given);
};

//@ Stamps
struct Stamps {
  U given;
  Stamp items[2];
};

//@ Derived
struct Derived : Stamp {};

//@ Converts
struct Converts {
  __device__ operator U() const { return note(given); }
  __device__ const Converts *operator->() const { return note(2u), this; }
  U given;
};

//@ Converted
struct Converted {
  __device__ Converted(U x = 3u) : given(note(x)) {}
  U given;
};

//@ givenTo
__device__ U givenTo(const Converted &x) { return x.given; }

//@ Inherits
struct Inherits : Converted {
  using Converted::Converted;
};

//@ defaulted
__device__ U defaulted(U x, U y = note(4u)) { return x ^ y; }

//@ Closes
struct Closer {
  __device__ ~Closer() { note(given); }
  U given;
};
struct Closes {
  Closer member;
};

//@ Copies
struct Copier {
  Copier() = default;
  __device__ Copier(const Copier &) { note(5u); }
  __device__ void operator=(const Copier &) { note(6u); }
};
struct Copies {
  U given;
  Copier members[2];
};

//@ Counted
struct Counted {
  __device__ const U *begin() const { return note(given), &given; }
  __device__ const U *end() const { return &given + 1; }
  U given;
};

//@ Padding
struct Padding {
  __device__ virtual U other() { return word; }
  U word = 3;
};

//@ min
#ifndef __CUDACC__
template <class T> T min(T a, T b) { return a < b ? a : b; }
#endif

//@ max
#ifndef __CUDACC__
template <class T> T max(T a, T b) { return a > b ? a : b; }
#endif

//@ SAME
// With one pair of parentheses, `SAME(int(U(x))) & y` would be a cast.
#define SAME(...) ((__VA_ARGS__))

//@ TWICE
#define TWICE(...) ((void)(__VA_ARGS__), (__VA_ARGS__))

//@ PLUS_N
#define PLUS_N(...) (U(n) + (__VA_ARGS__))

//@ CALL
#define CALL(function, ...) function(__VA_ARGS__)

//@ RETURN_IF
#define RETURN_IF(condition, ...)                                              \
  do {                                                                         \
    if (condition)                                                             \
      return __VA_ARGS__;                                                      \
  } while (0)

//@ REPEAT
#define REPEAT(i, count) for (U i = 0; i < count; ++i)
