// Variables of every kind of type keep their values across a call.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int scalars(int n, char c, bool flag, double d, unsigned long long wide) {
  short s = short(-n);
  float f = n / 4.0f;
  if (n == 0)
    return 1;
  int inner = scalars(n - 1, char(c + 1), !flag, d / 2, wide << 7);
  printf(" %d,%c,%d,%g,%llx,%d,%g", n, c, flag, d, wide, s, f);
  return inner + 1;
}

// CHECK-LABEL: __device__ int constants(const int n, const int *const p) {
// CHECK-NOT:     constants(
// CHECK:       {{^}}}
__device__ int constants(const int n, const int *const p) {
  const int doubled = 2 * n + *p;
  if (n == 0)
    return doubled;
  const int inner = constants(n - 1, p + 1);
  return mix(mix(inner, constants(n - 1, p)), doubled + *p);
}

// The overload shows that a constant stays one.
__device__ int kind(int &) { return 1; }
__device__ int kind(const int &) { return 2; }
__device__ int kind(int &&) { return 3; }
__device__ int staysConstant(const int n) {
  const int fixed = n * n;
  int loose = n;
  if (n == 0)
    return 0;
  int inner = kind(staysConstant(n - 1));
  static_assert(sizeof(fixed) == sizeof(int), "");
  return trace('k', 1000 * kind(n) + 100 * kind(fixed) + 10 * kind(loose) + inner);
}

template <int kValue> __device__ int asArgument() { return kValue; }
__device__ int constantExpression(int n) {
  const int size = 3;
  int inner = n > 0 ? constantExpression(n - 1) : 0;
  int array[size] = {inner, n, asArgument<size>()};
  return mix(array[0], array[1] + array[2]);
}

struct Odd {
  char bytes[7];
};
struct Range {
  int lo, hi;
};
__device__ Range structs(Range range, Odd odd) {
  if (range.hi - range.lo < 2)
    return {range.lo * odd.bytes[6], range.hi};
  int mid = (range.lo + range.hi) / 2;
  ++odd.bytes[6];
  Range left = structs({range.lo, mid}, odd);
  range.lo = mid;
  return Range{mix(left.lo, structs(range, odd).lo), left.hi + odd.bytes[6]};
}

// No default constructor, and no assignment.
struct Fixed {
  __device__ Fixed(int value) : value(value) {}
  const int value;
};
__device__ Fixed unassignable(Fixed fixed) {
  if (fixed.value == 0)
    return 7;
  Fixed first = unassignable(fixed.value - 1);
  return mix(first.value, unassignable(Fixed(fixed.value / 2)).value + fixed.value);
}

// The constructor runs where the declaration is, and nowhere else.
struct Announced {
  __device__ Announced() : value(trace('A', 4)) {}
  int value;
};
struct Defaulted {
  int value = 6;
};
__device__ int constructed(int n) {
  if (n == 0)
    return 0;
  Announced announced;
  Defaulted defaulted;
  int zero{}, one(1);
  announced.value += constructed(n - 1);
  return announced.value + defaulted.value++ + zero++ + one++;
}

struct Assigns {
  Assigns() = default;
  Assigns(const Assigns &) = default;
  __device__ Assigns &operator=(const Assigns &other) {
    value = trace('=', other.value);
    return *this;
  }
  int value;
};
__device__ int neverAssigned(Assigns given) {
  Assigns next = given;
  return --next.value < 0 ? 0 : mix(neverAssigned(next), given.value + next.value);
}

__device__ int arrays(int n, const int above[]) {
  int small[2] = {n, above[0]};
  char text[] = "abc";
  int large[40] = {};
  large[n * 9] = n;
  text[n % 3] = 'x';
  if (n > 0)
    small[n & 1] += arrays(n - 1, above + 1);
  return mix(mix(small[0], small[1]), text[1] + large[n * 9] + large[9]);
}

__device__ int isVolatile(volatile int n, volatile int *out) {
  volatile int mine = n * 2;
  if (n == 0)
    return 0;
  *out = isVolatile(n - 1, out) + mine;
  return *out + n;
}

// Only a pointer that never changes may keep its promise.
__device__ int restricted(const int *__restrict__ in, int *__restrict__ out, int n) {
  int *__restrict__ slot = out;
  if (n == 0)
    return 0;
  int inner = restricted(in, out + 1, n - 1);
  return *slot = inner + in[n];
}

struct Bits {
  unsigned low : 3, high : 5;
  int sign : 2;
};
__device__ int bitFields(Bits bits, int n) {
  if (n == 0)
    return bits.low;
  Bits next = bits;
  next.low += 3;
  bits.high = bitFields(next, n - 1) + 30;
  next.sign = -1;
  // A narrow unsigned field is promoted to int.
  return (bits.low - bitFields(next, n - 1) - 9 < 0) + bits.high + next.sign;
}

union Punned {
  unsigned word;
  unsigned char bytes[4];
  struct {
    unsigned short low, high;
  } halves;
};
__device__ int unions(int n) {
  Punned punned;
  punned.word = 0x01020304U * n;
  if (n > 0)
    punned.halves.low = (unsigned short)unions(n - 1);
  return int(punned.word % 1009) + punned.bytes[3];
}

struct Empty {};
struct Derived : Range, Empty {
  int extra;
};
__device__ int sliced(Range range, Empty empty, int Range::*field, int n) {
  Derived derived;
  derived.lo = range.hi, derived.hi = range.lo + n, derived.extra = n;
  if (n == 0)
    return range.*field;
  return mix(sliced(derived, empty, n & 1 ? &Range::lo : &Range::hi, n - 1),
             derived.*field + derived.extra);
}

__device__ void test() {
  int numbers[6] = {1, 2, 3, 4, 5, 6}, out[6] = {};
  SHOW(scalars(4, 'a', true, 1e100, 0x123456789));
  SHOW(constants(3, numbers));
  SHOW(staysConstant(2));
  SHOW(constantExpression(3));
  SHOW(structs({0, 7}, Odd()).lo);
  SHOW(unassignable(4).value);
  SHOW(constructed(3));
  SHOW(neverAssigned({3}));
  SHOW(arrays(4, numbers));
  SHOW(isVolatile(3, out));
  SHOW(restricted(numbers, out, 4), mix(out[0], out[3]));
  SHOW(bitFields({1, 2, 0}, 3));
  SHOW(unions(3));
  SHOW(sliced({1, 2}, {}, &Range::lo, 4));
}
