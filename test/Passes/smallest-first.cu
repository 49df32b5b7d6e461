// With the smaller call first, a sort needs log2(n) frames on any input.
// RUN: %differential %s --too-deep
// RUN: FileCheck %s < %t.cu
// RUN: %exits 2 %unrecurse %s -o %t.bad.cu -- -I%support -DMISSPELT 2>&1 | FileCheck %s --check-prefix=MISSPELT
// RUN: %exits 1 %unrecurse --strict %s -o %t.bad.cu -- -I%support -DMERGES 2>&1 | FileCheck %s --check-prefix=MERGES

#include "harness.cuh"

__device__ int partition(int *keys, int lo, int hi) {
  int pivot = keys[hi], end = lo;
  for (int i = lo; i < hi; i++) {
    int key = keys[i];
    if (key < pivot)
      keys[i] = keys[end], keys[end++] = key;
  }
  keys[hi] = keys[end], keys[end] = pivot;
  return end;
}

// CHECK-LABEL: __device__ void sort(
// CHECK:         unrecurse::swapValues(
// unrecurse: smallest-first=hi-lo max-depth=10
__device__ void sort(int *keys, int lo, int hi) {
  if (lo >= hi)
    return;
  int pivot = partition(keys, lo, hi);
  sort(keys, lo, pivot - 1);
  sort(keys, pivot + 1, hi);
}

// CHECK-LABEL: __device__ void guarded(
// CHECK:         unrecurse::swapValues(
// unrecurse: smallest-first=hi-lo max-depth=10
__device__ void guarded(int *keys, int lo, int hi) {
  int pivot = partition(keys, lo, hi);
  if (lo < pivot - 1)
    guarded(keys, lo, pivot - 1);
  if (pivot + 1 < hi)
    guarded(keys, pivot + 1, hi);
}

#ifdef MISSPELT
// MISSPELT: error: cannot use 'smallest-first=high-lo': 'high' is not a parameter
// unrecurse: smallest-first=high-lo
__device__ void misspelt(int lo, int hi) {
  if (lo < hi)
    misspelt(lo, hi - 1), misspelt(hi, hi);
}
#endif

#ifdef MERGES
// MERGES: 'smallest-first' finds no calls in a row at the end of the function
// unrecurse: smallest-first=hi-lo
__device__ void merges(int *keys, int lo, int hi) {
  if (lo >= hi)
    return;
  merges(keys, lo, (lo + hi) / 2);
  merges(keys, (lo + hi) / 2 + 1, hi);
  partition(keys, lo, hi);
}
#endif

const int kKeys = 1024;
__device__ int keys[kKeys];

__device__ void test() {
  for (int round = 0; round < 6; round++) {
    for (int i = 0; i < kKeys; i++)
      keys[i] = round % 3 == 0 ? i : round % 3 == 1 ? -i : i * 7919 % 1009;
    round < 3 ? sort(keys, 0, kKeys - 1) : guarded(keys, 0, kKeys - 1);
    unsigned hash = 0;
    for (int key : keys)
      hash = hash * 31 + key;
    printf("%u\n", hash);
  }
}
