// A call under &&, ||, ?: or a comma runs only where it did before.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ bool both(int n) {
// CHECK-NOT:     both(
// CHECK:       {{^}}}
__device__ bool both(int n) {
  return trace('a', n) <= 0 || (both(n - 1) && trace('b', n % 3) && both(n - 2));
}

// The operators give 0 or 1, whatever the call returns.
__device__ int toBool(int n) {
  if (n == 0)
    return 7;
  return 10 * (n > 1 && toBool(n - 1)) + (toBool(n - 1) || trace('x', n)) + 4;
}
__device__ int lastOperand(int n) { return n == 3 ? 42 : n > 5 || lastOperand(n + 1); }

__device__ int negated(int n) {
  if (!(n > 0 && !(negated(n - 1) & 1)) || !negated(n - 2))
    return trace('t', n + 3);
  return trace('f', n);
}

__device__ int asStatement(int n) {
  n > 0 && asStatement(n - 1);
  n < 2 || asStatement(n - 2);
  return trace('s', n);
}

__device__ int nested(int n) {
  return n <= 0              ? 1
         : nested(n - 1) & 1 ? (nested(n - 2) > 3 ? trace('a', n) : nested(n - 3) + 1)
         : trace('b', n) % 3 ? nested(n - 2) * 2 + 1
                             : 6;
}

// The arms are converted to their common type before the result's.
__device__ long long commonType(int n) {
  if (n == 0)
    return -1;
  return n & 1 ? int(commonType(n - 1)) : 1U;
}
__device__ int throughFloat(int n) {
  if (n == 0)
    return 16777217;
  return n > 5 ? 1.0f : throughFloat(n - 1);
}

__device__ int lvalueArms(int n) {
  int a = 1, b = 2;
  if (n == 0)
    return 3;
  (lvalueArms(n - 1) & 1 ? a : b) += 10;
  (n & 1 ? a : b) = lvalueArms(n - 1);
  int &picked = lvalueArms(n - 1) & 2 ? a : b;
  picked += lvalueArms(n - 1);
  return mix(a, b);
}

__device__ void voidArms(int n) {
  n > 0 ? voidArms(n - 1) : (void)trace('z', n);
  return n > 1 ? voidArms(n - 2) : void();
}

__device__ int commas(int n) {
  if (n == 0)
    return 0;
  int x = (trace('a', n), commas(n - 1), trace('b', n));
  x += 1, commas(n - 1), x *= 2;
  return trace('c', x), mix(x, (commas(n - 1), commas(n - 1)));
}

// What was evaluated before the choice is kept on both of its paths.
__device__ int keptAcross(int n) {
  return trace('a', n) * 100 - (n > 0 ? keptAcross(n - 1) : trace('b', n)) +
         (n > 1 && keptAcross(n - 2) > 0) * trace('c', n);
}

__device__ const char *pointers(int n) {
  return n == 0 ? "abcdef" : pointers(n - 1) && n != 4 ? pointers(n - 1) + 1 : 0;
}

__device__ void test() {
  SHOW(both(4));
  SHOW(toBool(3));
  SHOW(lastOperand(0));
  SHOW(negated(4));
  SHOW(asStatement(3));
  SHOW(nested(6));
  SHOW(commonType(1));
  SHOW(throughFloat(2));
  SHOW(lvalueArms(3));
  SHOW(voidArms(3), 0);
  SHOW(commas(2));
  SHOW(keptAcross(3));
  SHOW(*pointers(3));
  SHOW(pointers(5) == nullptr);
}
