// Integer results that one operation combines go straight into a total.
// RUN: %differential %s --print-ir --stack=local 2>&1 | FileCheck %s
// RUN: %unrecurse --print-ir --disable-pass=accumulator %s -o %t.off.cu -- -I%support 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=accumulate --implicit-check-not=until
// OFF: function sum

#include "harness.cuh"

// CHECK-LABEL: function sum
// CHECK:       accumulate + %next_n
// CHECK:       tail call
__device__ int sum(int n) { return n < 2 ? n : sum(n - 1) + sum(n - 2); }

// CHECK-LABEL: function product
// CHECK-NOT:   restores
// CHECK:       accumulate * n
__device__ unsigned product(unsigned n) { return n == 0 ? 1 : n * product(n - 1); }

// CHECK-LABEL: function inLoop
// CHECK:       accumulate ^
__device__ long inLoop(int n) {
  long bits = n * 77;
  for (int i = 0; i < n; i++)
    bits ^= inLoop(i);
  return bits;
}

// Regrouped, these terms overflow on the way to a total that fits.
// CHECK-LABEL: function cancels
// CHECK:       accumulate +
__device__ int cancels(int n) {
  return n == 0 ? -2000000000 : (n == 1 ? 0 : 2000000000) + cancels(n - 1);
}

// CHECK-LABEL: function twoOperations
// CHECK-NOT:   accumulate
__device__ int twoOperations(int n) {
  return n < 2 ? 1 : twoOperations(n - 1) + 2 * twoOperations(n - 2);
}

// CHECK-LABEL: function looksAtPart
// CHECK-NOT:   accumulate
__device__ int looksAtPart(int n) {
  if (n == 0)
    return 1;
  int part = looksAtPart(n - 1);
  return part > 5 ? part : part + looksAtPart(n - 1);
}

// CHECK-LABEL: function dropsPart
// CHECK-NOT:   accumulate
__device__ int dropsPart(int n) {
  if (n == 0)
    return 1;
  int part = n + dropsPart(n - 1);
  if (n % 3 == 0)
    return 7;
  return part;
}

// CHECK-LABEL: function countsTwice
// CHECK-NOT:   accumulate
__device__ int countsTwice(int n) {
  if (n == 0)
    return 1;
  int part = countsTwice(n - 1);
  return part + part;
}

// CHECK-LABEL: function narrows
// CHECK-NOT:   accumulate
__device__ int narrows(int n) {
  if (n == 0)
    return 1;
  unsigned char part = narrows(n - 1);
  return part + 100;
}

// CHECK-LABEL: function floats
// CHECK-NOT:   accumulate
__device__ float floats(int n) { return n == 0 ? 1e8f : 3.f + floats(n - 1); }

// CHECK-LABEL: function reordered
// CHECK:       accumulate +
// unrecurse: reorder-floats
__device__ float reordered(int n) { return n == 0 ? 1.f : 0.5f + reordered(n - 1); }

// CHECK-LABEL: function anyPath until true
__device__ bool anyPath(int n, int &visits) {
  visits++;
  return n == 7 || (n > 7 && (anyPath(n - 5, visits) || anyPath(n - 3, visits)));
}

// CHECK-LABEL: function allPaths until false
__device__ bool allPaths(int n, int &visits) {
  visits++;
  if (n == 3)
    return false;
  for (int step = 4; step <= n; step += 2)
    if (!allPaths(n - step, visits))
      return false;
  return true;
}

// A caller has something to undo.
// CHECK-LABEL: function backtracks{{$}}
__device__ bool backtracks(int n, int &path) {
  if (n <= 0)
    return n == 0;
  if (backtracks(n - 3, path)) {
    path = path * 2 + 1;
    return true;
  }
  return backtracks(n - 5, path);
}

__device__ void test() {
  printf("%d\n", cancels(2));
  for (int n = 0; n < 14; n++) {
    printf("%d %u %ld %d %d %d %d %d %.1f %.1f\n", sum(n), product(n), inLoop(n), twoOperations(n),
           looksAtPart(n), dropsPart(n), countsTwice(n), narrows(n), floats(n), reordered(n));
    int visits = 0, path = 0;
    bool any = anyPath(2 * n, visits), all = allPaths(n, visits), found = backtracks(n, path);
    printf("%d %d %d %d %d\n", any, all, visits, found, path);
  }
}
