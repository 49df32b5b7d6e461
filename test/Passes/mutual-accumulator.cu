// Functions that call each other hand one running total on.
// RUN: %differential %s --std=c++11
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

// CHECK-LABEL: int up(int n) {
// CHECK-NOT:   pushFrame
// CHECK:       ur_down::callPart(ur_stack, n - 1, ur_result);
// CHECK-NOT:   pushFrame
// CHECK:       unrecurse::Sum::identity<int>()
__device__ int down(int n);
__device__ int up(int n) { return n == 0 ? 7 : n + down(n - 1); }
// CHECK-LABEL: int down(int n) {
// CHECK:       ur_down::readArguments(ur_stack, n, ur_result);
// CHECK-NOT:   pushFrame
__device__ int down(int n) { return n == 0 ? -3 : up(n - 1) + 2 * n; }

// A narrow total goes through a loop, and a function that only forwards.
// CHECK-LABEL: short tree(int n, char salt) {
// CHECK:       unrecurse::BitXor::foldIn
__device__ short forest(int n);
__device__ short tree(int n, char salt) {
  short bits = salt * 37;
  for (int i = 0; i < n; i++)
    bits ^= forest(i);
  return bits;
}
__device__ short forest(int n) { return tree(n, n + 1); }

// CHECK-LABEL: long mask(int n) {
// CHECK:       unrecurse::BitAnd::identity<long>()
__device__ long clear(int n);
__device__ long mask(int n) { return n < 2 ? -2L : clear(n - 1) & clear(n - 2); }
__device__ long clear(int n) { return n < 1 ? -5L : ~(1L << n) & mask(n); }

// CHECK-LABEL: unsigned adds(int n) {
// CHECK-NOT:   foldIn
__device__ unsigned multiplies(int n);
__device__ unsigned adds(int n) { return n == 0 ? 1 : 3 + multiplies(n - 1); }
__device__ unsigned multiplies(int n) { return n == 0 ? 2 : 5 * adds(n - 1); }

// Each return of `narrow` drops bits.
// CHECK-LABEL: int wide(int n) {
// CHECK-NOT:   foldIn
__device__ unsigned char narrow(int n);
__device__ int wide(int n) { return n == 0 ? 0 : 200 + narrow(n - 1); }
__device__ unsigned char narrow(int n) { return n == 0 ? 0 : 100 + wide(n - 1); }

// Only `stores` writes what `loads` reads after its call.
// CHECK-LABEL: int loads(int n, int *cell) {
// CHECK:       pushFrame
__device__ int stores(int n, int *cell);
__device__ int loads(int n, int *cell) {
  if (n == 0)
    return 0;
  int below = stores(n - 1, cell);
  return below + *cell;
}
__device__ int stores(int n, int *cell) {
  *cell += n;
  return loads(n, cell);
}

// CHECK-LABEL: void test() {
__device__ void test() {
  int cell = 1;
  printf("%d\n", loads(5, &cell));
  for (int n = 0; n < 9; n++)
    printf("%d %d %d %ld %u %d\n", up(n), down(n), tree(n, 5), mask(n), adds(n), wide(n));
}
