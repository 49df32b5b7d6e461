// Code that commutes with a call runs before it: the test of a loop, the arguments
// of a last call, and the callee's base cases.
// RUN: %differential %s --print-ir --stack=local 2>&1 | FileCheck %s
// RUN: %unrecurse --print-ir --disable-pass=last-calls,pending-calls,base-cases %s -o %t.off.cu \
// RUN:   -- -I%support 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not=defer \
// RUN:   --implicit-check-not=Start
// OFF: function lastOfLoop

#include "harness.cuh"

__device__ unsigned trace;
__device__ void note(int value) { trace = trace * 31 + value; }

// The last child needs no frame.
// CHECK-LABEL: function lastOfLoop
// CHECK:       defer
// CHECK:       tail call
__device__ void lastOfLoop(int n) {
  note(n);
  for (int i = 0; i < n; i++)
    lastOfLoop(i);
}

// A call may change what the test reads.
// CHECK-LABEL: function testReadsMemory
// CHECK-NOT:   defer
__device__ void testReadsMemory(int n, int *budget) {
  note(n);
  --*budget;
  for (int i = 0; i < n && *budget > 0; i++)
    testReadsMemory(i, budget);
}

// One word in place of two.
// CHECK-LABEL: function pending
// CHECK:       %pending_n = [a - b]
// CHECK:       restores(%pending_n):
__device__ void pending(int n) {
  note(n);
  int a = n / 2, b = n % 3;
  if (a <= 0)
    return;
  pending(a - 1);
  pending(a - b);
}

// CHECK-LABEL: function argumentReadsMemory
// CHECK-NOT:   %pending
__device__ void argumentReadsMemory(int n) {
  note(n);
  if (n <= 0)
    return;
  argumentReadsMemory(n - 1);
  argumentReadsMemory(n - 2 - trace % 2);
}

// The division is safe only under its test.
// CHECK-LABEL: function argumentMayFail
// CHECK-NOT:   %pending
__device__ void argumentMayFail(int n, int by) {
  note(n);
  if (n <= 0)
    return;
  argumentMayFail(n - 1, (by + 1) % 4);
  if (by > 1 && trace % 3 != 0)
    argumentMayFail(n / by, by);
}

// Both sites push the same thing, so they resume at one point.
// CHECK-LABEL: function eitherOrder
// CHECK:       restores(
// CHECK-NOT:   restores(
__device__ void eitherOrder(int lo, int hi, int target) {
  if (lo >= hi)
    return;
  int mid = (lo + hi) / 2;
  note(mid);
  if (target < mid) {
    eitherOrder(lo, mid, target);
    if (trace % 4 != 0)
      eitherOrder(mid + 1, hi, target);
  } else {
    eitherOrder(mid + 1, hi, target);
    if (trace % 4 != 0)
      eitherOrder(lo, mid, target);
  }
}

// CHECK-LABEL: function leaves
// CHECK:       branch [%next_n < 2]
// CHECK:       block Start
__device__ int leaves(int n) {
  if (n < 2)
    return n + 5;
  int first = leaves(n - 1);
  return first * 3 - leaves(n - 2);
}

// CHECK-LABEL: function leafHasEffects
// CHECK-NOT:   Start
__device__ int leafHasEffects(int n) {
  if (note(n), n < 2)
    return n;
  int first = leafHasEffects(n - 1);
  return first * 3 - leafHasEffects(n - 2);
}

// CHECK-LABEL: function recomputed
// CHECK:       restores(n):
// CHECK-NEXT:    half = [n >> 1]
__device__ void recomputed(int n) {
  int half = n >> 1;
  if (n != 0)
    recomputed(half);
  note(half);
  note(n);
}

// A search that ends in its first call never runs what follows, which may then fail.
struct Link {
  const Link *left, *right;
  int count;
};
__device__ bool followsNull(const Link *at) {
  return !at || followsNull(at->left) || followsNull(at->left->right);
}
__device__ bool testsNull(const Link *at) {
  if (!at)
    return true;
  int i = 0;
  do {
    if (testsNull(at->left))
      return true;
  } while (++i < at->left->count);
  return false;
}
__device__ bool dividesByZero(int n, int by) {
  return n <= 0 || dividesByZero(n - 1, by) || dividesByZero(n - 2, 7 / by);
}
__device__ bool overflows(int n, int large) {
  return n > 0 && overflows(n - 1, large) && overflows(n - 1, large * 3);
}

__device__ void test() {
  Link leaf = {nullptr, nullptr, 1};
  printf("%d %d\n", followsNull(&leaf), testsNull(&leaf));
  printf("%d %d\n", dividesByZero(3, int(trace)), overflows(3, 2000000000));
  for (int n = 0; n < 10; n++) {
    int budget = 20;
    lastOfLoop(n);
    testReadsMemory(n, &budget);
    pending(5 * n);
    argumentReadsMemory(n);
    argumentMayFail(n, 0);
    eitherOrder(0, 40, 4 * n);
    recomputed(9 * n);
    int sum = leaves(n) + leafHasEffects(n);
    printf("%u %d\n", trace, sum);
  }
}
