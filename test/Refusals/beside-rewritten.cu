// A cycle that stays recursive does not hold back those that call it, or that it
// calls, and it keeps enough of the native stack.
// RUN: %differential %s --allow-recursion 2> %t.err
// RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning: < %t.err
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

// CHECK-LABEL: __device__ int below(int n) {
// CHECK-NOT:     below(
// CHECK:       {{^}}}
__device__ int below(int n) { return n < 2 ? n : below(n - 1) / 2 - below(n / 2) * n; }

// WARNING: warning: 'Level::Level' is left recursive
// CHECK:   __device__ explicit Level(int n) : value(n ? Level(n - 1).value + below(n + 5) : 1) {}
struct Level {
  __device__ explicit Level(int n) : value(n ? Level(n - 1).value + below(n + 5) : 1) {}
  int value;
};

// CHECK-LABEL: __device__ int above(int n) {
// CHECK-NOT:     above(
// CHECK:       {{^}}}
__device__ int above(int n) { return n == 0 ? 0 : Level(2).value * n - above(n - 1) / 2; }

__device__ void test() { printf("%d\n", above(30)); }
