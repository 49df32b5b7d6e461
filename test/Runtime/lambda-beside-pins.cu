// In a function that has a lambda, nvcc 13.0 may leave out an implicit destructor
// that only the pinned record calls, and call a null pointer in its place.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

// CHECK: unrecurse::Slot<

#include "harness.cuh"

struct Loud {
  __device__ ~Loud() { printf("%u\n", *value); }
  const unsigned *value;
};

__device__ unsigned descend(int n, unsigned x) {
  if (n <= 0)
    return [](unsigned y) { return y + 1; }(x);
  unsigned own[3] = {x, x * 3, ~x};
  Loud loud = {own + n % 3};
  return descend(n - 1, own[1]) / 2 + own[x % 3];
}

__device__ void test() { printf("%u\n", descend(5, 7)); }
