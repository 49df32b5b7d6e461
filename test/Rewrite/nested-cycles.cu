// One cycle calls another, so both stacks are in use at once.
// RUN: %differential %s
// RUN: %differential %s --stack=shared --disable-pass=families
// RUN: FileCheck %s < %t.cu

#define TEST_THREADS 48
#include "Inputs/trace.cuh"

__device__ int inner(int n) { return n < 2 ? n : mix(inner(n - 1), inner(n / 4)) + n; }
__device__ int sibling(int n, long long wide) {
  return n == 0 ? 1 : mix(sibling(n - 1, wide * 3 % 1000), int(wide));
}

// A call to another cycle stays a call.
// CHECK-LABEL: __device__ int middle(int n) {
// CHECK:         inner(n + 9)
__device__ int middle(int n) {
  if (n == 0)
    return inner(7);
  int before = inner(n + 9);
  return mix(mix(before, middle(n - 1)), sibling(n + 30, before));
}

__device__ int helper(int n) { return middle(n % 4) + 1; }
__device__ int outer(int n, const int *above) {
  int mine = helper(n) + *above;
  return n == 0 ? mine : mix(outer(n - 1, &mine), inner(outer(0, above) % 9)) + mine;
}

// Two instantiations of one template are active together.
template <int kLevel> __device__ int levels(int n) {
  if (n == 0)
    return kLevel;
  int below = n;
  if constexpr (kLevel > 0)
    below = levels<0>(n + 3);
  return mix(levels<kLevel>(n - 1), below);
}

// Overloads share a name, but not a stack.
__device__ int overloaded(int n) { return n == 0 ? 1 : mix(overloaded(n - 1), n); }
__device__ int overloaded(int n, int m) {
  return n == 0 ? m : mix(overloaded(n - 1, m + 1), overloaded(m)) + n;
}

__device__ void test() {
  int thread = threadIdx.x;
  printf("%d: %d %d %d\n", thread, outer(thread % 13, &thread), levels<1>(thread % 7),
         overloaded(thread % 9, 3));
}
