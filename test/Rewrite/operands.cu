// Calls as operands of built-in operators keep their place in the order of
// evaluation.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int counter;
__device__ int cells[8];

// CHECK-LABEL: __device__ int binary(int n) {
// CHECK-NOT:     binary(
// CHECK:         trace('a', n)
// CHECK-NOT:     binary(
// CHECK:       {{^}}}
__device__ int binary(int n) {
  if (n <= 0)
    return 1;
  return trace('a', n) - binary(n - 1) * trace('b', n) + (binary(n - 2) ^ trace('c', n));
}

__device__ int unary(int n) {
  return n == 0 ? 5 : -unary(n - 1) + ~unary(n - 1) * 2 + !unary(n - 1) + +n;
}

// The parentheses, not the position of the calls, decide the value.
__device__ int precedence(int n) {
  if (n == 0)
    return 3;
  return (n + 1) * precedence(n - 1) % 97 - (n - precedence(n - 1)) -
         (n << 1 | 1) * (precedence(n - 1) & 7);
}

__device__ int readsGlobalFirst(int n) {
  ++counter;
  return n == 0 ? 0 : counter * 100 - readsGlobalFirst(n - 1) + counter;
}

__device__ int rightSideFirst(int n) {
  if (n == 0)
    return 1;
  cells[trace('i', n)] = rightSideFirst(trace('v', n - 1)) + 1;
  cells[rightSideFirst(n - 1) & 7] = trace('w', n);
  return cells[n];
}

// The left side is read after the call has changed it.
__device__ int compound(int n) {
  counter += 3;
  if (n == 0)
    return 1;
  counter -= compound(n - 1);
  cells[trace('i', 1)] ^= compound(n - 1);
  return counter + cells[1];
}

__device__ int chained(int n) {
  int a = 0, b = n;
  if (n == 0)
    return 2;
  a = b += chained(n - 1);
  (a += 1) *= chained(n - 1) % 5;
  return mix(a, b);
}

__device__ int subscript(int n) {
  const int table[4] = {2, 3, 1, n & 3};
  return n == 0 ? 0 : table[subscript(n - 1)] & "abcd"[subscript(n - 1)] & 3;
}

__device__ int *pointerResult(int *p, int n) {
  if (n == 0)
    return p;
  *pointerResult(p + 1, n - 1) += trace('n', n);
  ++pointerResult(p, n - 1)[1];
  return pointerResult(p, n - 1) + 1;
}

__device__ long long casts(int n) {
  if (n == 0)
    return 0x1234567ffLL;
  return (char)casts(n - 1) + static_cast<unsigned short>(casts(n - 1)) + int(casts(n - 1) >> 8) +
         casts(n - 1);
}

// A kept operand has its own type, not that of the call.
__device__ unsigned char narrow(unsigned char n) {
  if (n == 0)
    return 200;
  long long wide = (1LL << 40) * trace('a', n) + narrow(n - 1);
  return (wide >> 38) + (trace('b', -1) < narrow(n - 1)) + 0.5 * narrow(n - 1);
}

__device__ int increments(int n) {
  int i = n;
  if (n <= 0)
    return 1;
  int a = i++ * increments(n - 1);
  int b = increments(--n) - i--;
  return mix(mix(a, b), i + n);
}

// CHECK-LABEL: __device__ int unevaluated(int n) {
// CHECK:         sizeof(unevaluated(trace('x', n)))
__device__ int unevaluated(int n) {
  decltype(unevaluated(0)) size = sizeof(unevaluated(trace('x', n)));
  return n == 0 ? 0 : mix(size, unevaluated(n - 1)) + size;
}

// Each sum rounds, so another order gives other bits.
__device__ float floats(float x, int n) {
  if (n == 0)
    return x;
  return x * 1.1f + floats(x * 0.37f, n - 1) + 1e4f - floats(x / 3, n - 1) - 1e4f;
}

// With a name for the call's result, none of these may become a declaration.
struct Loud {
  __device__ explicit Loud(int x) : value(trace('l', x)) {}
  int value;
};
__device__ int vexing(int n) {
  if (n <= 0)
    return 3;
  (void)long(vexing(n - 1));
  (void)Loud(n), (void)vexing(n - 2);
  Loud loud(int(vexing(n - 3)));
  return n + loud.value;
}

__device__ void test() {
  SHOW(vexing(4));
  SHOW(binary(4));
  SHOW(unary(3));
  SHOW(precedence(3));
  SHOW(readsGlobalFirst(4));
  SHOW(rightSideFirst(3));
  SHOW(compound(3));
  SHOW(chained(3));
  SHOW(subscript(5));
  SHOW(pointerResult(cells, 3) - cells);
  for (int cell : cells)
    SHOW(cell);
  SHOW(casts(2));
  SHOW(narrow(2));
  SHOW(increments(4));
  SHOW(unevaluated(3));
  printf("%.9g\n", floats(7.3f, 6));
}
