// Passes keep the type of what they move and the time at which a reference is
// read, and add no overflow. The CPU's run has the undefined-behaviour
// sanitizer.
// RUN: %differential %s --print-ir -- --expt-relaxed-constexpr \
// RUN:   -Wno-braced-scalar-init 2>&1 | FileCheck %s

#include "harness.cuh"
#include <algorithm>

// CHECK-LABEL: function assignsBraces
__device__ int assignsBraces(int n) {
  int r;
  r = {};
  for (int i = 0; i < n; i++)
    r += assignsBraces(i) + 1;
  return r;
}

__device__ int leafHasBraces(const int *values, int n) {
  if (n < 2)
    return {values[n]};
  int first = leafHasBraces(values, {n - 1});
  return first * 3 - leafHasBraces(values, {n - 2});
}

// Only a constant may be narrowed.
struct Tagged {
  char tag;
  int value;
};
__device__ constexpr int tagFor(int kind) { return kind + 1; }
__device__ int narrowsConstant(int n) {
  if (n == 0)
    return 0;
  Tagged made = {tagFor(4), narrowsConstant(n - 1)};
  return made.tag + made.value * 2;
}

// CHECK-LABEL: function factorial
// CHECK:       accumulate *
__device__ unsigned __int128 factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

// CHECK-LABEL: function wideSum
// CHECK:       accumulate +
__device__ __int128 wideSum(int n, __int128 unit) {
  return n < 2 ? -unit : wideSum(n - 1, unit + 1) + wideSum(n - 2, unit * 2) + n;
}

// CHECK-LABEL: function wideMinimum
// CHECK:       accumulate min
__device__ __int128 wideMinimum(int n, __int128 value) {
  if (n == 0)
    return value;
  __int128 below = wideMinimum(n - 1, value * 3);
  return std::min(below, value);
}

// CHECK-LABEL: function narrowSum
// CHECK:       accumulate +
__device__ signed char narrowSum(int n) {
  if (n == 0)
    return 100;
  return narrowSum(n - 1) + 50 + (n > 2);
}

// The sum starts from -0, so adding 0 matters.
// CHECK-LABEL: function zero
// CHECK:       accumulate + 0
// unrecurse: reorder-floats
__device__ float zero(int n) {
  if (n == 0)
    return 0;
  return -0.f + zero(n - 1);
}

__device__ int best;
__device__ int update() {
  best += 5;
  return 0;
}

// CHECK-LABEL: function readsLate
// CHECK-NOT:   accumulate
__device__ int readsLate(int n) {
  if (n == 0)
    return 0;
  int below = readsLate(n - 1);
  return std::max(best, std::max(below, update()));
}

// CHECK-LABEL: function readsAfterCall
__device__ int readsAfterCall(int n) {
  return n == 0 ? update() : std::max(std::max(best, n), readsAfterCall(n - 1));
}

// Each search ends before the code that would overflow.
// CHECK-LABEL: function doubles until true
// CHECK:       WrappingMultiply
__device__ bool doubles(int n, int start) {
  if (n == 0)
    return true;
  for (int i = start; i > 0; i *= 2)
    if (doubles(n - 1, i))
      return true;
  return false;
}

__device__ bool counts(int n, int start) {
  if (n == 0)
    return true;
  for (int i = start; i != 0; ++i)
    if (counts(n - 1, i))
      return true;
  return false;
}

__device__ int twice(int value) { return value * 2; }
__device__ bool inCallee(int n, int large) {
  return n <= 0 || inCallee(n - 1, large) || inCallee(n - 1, twice(large));
}
__device__ bool inCast(int n, int large) {
  return n <= 0 || inCast(n - 1, large) || inCast(n - 1, int(large + large));
}
__device__ bool shifts(int n, int by) {
  return n <= 0 || shifts(n - 1, by) || shifts(n - 1, 1 << by);
}
__device__ bool converts(int n, float large) {
  return n <= 0 || converts(n - 1, large) || converts(int(large), large);
}
__device__ bool inBaseCase(int n) {
  if (n * 2 <= 0)
    return true;
  return inBaseCase(n - 1) || inBaseCase(2000000000);
}

// So does a test.
__device__ void guarded(int n, int large) {
  best += n;
  if (n <= 0)
    return;
  guarded(n - 1, large);
  if (large < 100)
    guarded(n - 1, twice(large));
}

__device__ void printWide(__int128 value) {
  printf("%llx %llx\n", (unsigned long long)(value >> 64), (unsigned long long)value);
}

__device__ void test() {
  const int values[] = {3, 4}, largest = 0x7fffffff;
  for (int n = 0; n < 6; n++) {
    printf("%d %d %d %d\n", assignsBraces(n), leafHasBraces(values, n), narrowsConstant(n),
           narrowSum(n));
    printf("%g\n", zero(n));
    printWide(factorial(6 * n));
    printWide(wideSum(n, __int128(1) << 70));
    printWide(wideMinimum(n, __int128(1) << 100));
    printf("%d\n", readsLate(n));
    printf("%d\n", readsAfterCall(n));
    printf("%d %d %d %d %d %d %d\n", doubles(n, 1 << 30), counts(n, largest), inCallee(n, largest),
           inCast(n, largest), shifts(n, 99), converts(n, 1e30f), inBaseCase(n));
    guarded(n, largest);
  }
}
