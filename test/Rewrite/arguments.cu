// Calls as arguments, and arguments that read the parameters that they replace.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int three(int a, int b, int c) { return mix(mix(a, b), c); }

// CHECK-LABEL: __device__ int ofOther(int n) {
// CHECK:         trace('a', n)
// CHECK:         three(
__device__ int ofOther(int n) {
  if (n == 0)
    return 1;
  return three(trace('a', n), ofOther(n - 1), trace('b', n)) +
         three(ofOther(n - 1), trace('c', n), ofOther(n - 1));
}

__device__ int ackermann(int m, int n) {
  if (m == 0)
    return n + 1;
  return n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

__device__ int tak(int x, int y, int z) {
  return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

__device__ void hanoi(int n, char from, char to, char via) {
  if (n == 0)
    return;
  hanoi(n - 1, from, via, to);
  printf(" %c%c", from, to);
  hanoi(n - 1, via, to, from);
}

__device__ int rotated(int a, int b, int c, int n) {
  return n == 0 ? three(a, b, c) : rotated(b + c, a, trace('b', b), n - 1);
}

// An argument reads an earlier parameter through its address.
__device__ int peek(const int &value) { return value; }
__device__ int hiddenRead(int a, int b) {
  const int *p = &a;
  return a > 20 ? mix(a, b) : hiddenRead(a + 3, *p + peek(a) + b);
}

__device__ int converted(double x, short s, bool flag, int n) {
  if (n == 0)
    return three(int(x * 4), s, flag);
  return mix(converted(n, s * 300, n & 2, n - 1), converted(float(x) / 8, int(x), s, n - 1));
}

__device__ int overloaded(char) { return 1; }
__device__ int overloaded(int) { return 2; }
__device__ int overloaded(long long, int) { return 3; }
__device__ int overloaded(int, int) { return 4; }
__device__ int overloaded(const int *, int) { return 5; }
__device__ char picksOverload(int n) {
  if (n == 0)
    return 0;
  trace('r', overloaded(picksOverload(n - 1)));
  trace('r', overloaded(trace('a', n) + 1LL, picksOverload(n - 1)));
  trace('r', overloaded(nullptr, picksOverload(n - 1)));
  return char(n);
}

// A literal zero is a null pointer, but a variable that holds zero is not.
__device__ int orElse(const int *p, int value) { return p ? *p : value; }
__device__ int nullPointer(const int *p, int n) {
  if (n == 0)
    return p ? *p : 9;
  return orElse(0, nullPointer(&n, n - 1)) + orElse(NULL, nullPointer(0, n - 1)) +
         nullPointer(0, nullPointer({}, 0) - 9);
}

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*chosen(int n))(int) { return trace('f', n) & 1 ? twice : negated; }
__device__ int calleeFirst(int n) { return n == 0 ? 1 : chosen(n)(calleeFirst(n - 1)) + 1; }

__device__ int variadic(int n) {
  if (n > 0)
    printf(" %d,%d,%g,%s", trace('a', n), variadic(n - 1), n * 0.5f, "x");
  return n;
}

__device__ int unnamed(int n, int, int unused) {
  (void)unused;
  return n == 0 ? 0 : mix(unnamed(n - 1, trace('a', n), trace('b', n)), n);
}

struct Pair {
  int first, second;
};
struct Built {
  __device__ Built(int a, int b) : value(mix(a, b)) {}
  int value;
};
__device__ int lists(int n) {
  if (n == 0)
    return 1;
  Pair pair = {trace('a', n), lists(n - 1)};
  int array[3] = {lists(n - 1), trace('b', n)};
  Built built(trace('c', n), lists(n - 1));
  return three(pair.first, pair.second, array[0] + array[1] + array[2]) + built.value +
         Built{lists(n - 1), trace('d', n)}.value;
}

__device__ void test() {
  SHOW(ofOther(2));
  SHOW(ackermann(2, 3));
  SHOW(tak(7, 4, 2));
  SHOW(hanoi(3, 'a', 'b', 'c'), 0);
  SHOW(rotated(1, 2, 3, 5));
  SHOW(hiddenRead(1, 1));
  SHOW(converted(2.75, 11, true, 3));
  SHOW(picksOverload(2));
  SHOW(nullPointer(nullptr, 3));
  SHOW(calleeFirst(4));
  SHOW(variadic(3));
  SHOW(unnamed(3, 0, 0));
  SHOW(lists(2));
}
