// Small values share words, and a depth that the source proves needs no arena.
// RUN: %differential %s --report | FileCheck %s
// RUN: %unrecurse --report --disable-pass=pack,depth-bound %s -- -I%support \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=depth-bound

#include "harness.cuh"

// CHECK-LABEL: packed: rewritten
// CHECK:       frame: 8 bytes
// OFF-LABEL:   packed: rewritten
// OFF:         frame: 16 bytes
__device__ int packed(bool flag, int n, signed char small) {
  if (n <= 0)
    return small;
  int first = packed(!flag, n / 2, small - 9) % 100;
  packed(flag, n / 3 + first / 100, small);
  return flag ? n % 50 : small;
}

// CHECK-LABEL: countsDown: rewritten
// CHECK:       depth-bound
__device__ int countsDown(int levels, int x) {
  return levels == 0 ? x : countsDown(levels - 1, x + 1) / 2 - x;
}

// From 7 it steps over its limit.
// CHECK-LABEL: misses: rewritten
// CHECK-NOT:   depth-bound
__device__ int misses(int levels, int x) {
  return levels == 0 || x > 40 ? x : misses(levels - 2, x + 1) / 2 - x;
}

// Another configuration may start elsewhere.
#define LEVELS 6
// CHECK-LABEL: fromMacro: rewritten
// CHECK-NOT:   depth-bound
__device__ int fromMacro(int levels, int x) {
  return levels == 0 ? x : fromMacro(levels - 1, x + 1) / 2 - x;
}

// CHECK-LABEL: oneUnknownCaller: rewritten
// CHECK-NOT:   depth-bound
__device__ int oneUnknownCaller(int levels, int x) {
  return levels == 0 ? x : oneUnknownCaller(levels - 1, x + 1) / 2 - x;
}

// Another configuration may make this call.
#define WHEN_DEBUGGING(code)
// CHECK-LABEL: hiddenCaller: rewritten
// CHECK-NOT:   depth-bound
__device__ int hiddenCaller(int levels) {
  return levels == 0 ? 1 : hiddenCaller(levels - 1) / 2 + 3;
}

// A virtual call enters it too.
// CHECK-LABEL: Derived::count: rewritten
// CHECK-NOT:   depth-bound
struct Base {
  __device__ virtual int count(int) { return 0; }
};
struct Derived : Base {
  __device__ int count(int n) override { return n <= 0 ? 1 : Derived::count(n - 1) / 2 + n; }
};

__device__ void test() {
  WHEN_DEBUGGING(hiddenCaller(100);)
  printf("%d\n", hiddenCaller(2));
  Derived derived;
  Base &base = derived;
  printf("%d %d\n", derived.Derived::count(3), base.count(100));
  const int kLevels = 9;
  for (int n = 0; n < 30; n++)
    printf("%d %d %d %d %d %d %d\n", packed(n & 1, n, 0), countsDown(5, n), countsDown(kLevels, n),
           misses(7, n), fromMacro(LEVELS, n), oneUnknownCaller(3, n), oneUnknownCaller(n, n));
}
