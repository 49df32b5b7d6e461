// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What generated cases call. A program gets each paragraph whose name it uses.

//@ Byte
using Byte = unsigned char;

//@ Wide
using Wide = unsigned long long;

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

//@ Fields
struct Fields {
  U low : 5, high : 20;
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
