// A shared stack gives each thread words of its own at any block size and shape,
// whatever the plan expected, and spills when the calls go deeper.
// RUN: %differential %s --stack=shared -- -DTEST_THREADS=33
// RUN: FileCheck %s < %t.cu
// RUN: %if gpu %{ %differential %s --stack=shared -- -DTEST_THREADS=1 %}
// RUN: %if gpu %{ %differential %s --stack=shared -- -DTEST_THREADS=256 %}
// RUN: %if gpu %{ %differential %s --stack=shared -- -DTEST_THREADS=1024 -maxrregcount=64 %}
// RUN: %if gpu %{ %differential %s --stack=shared -- -DFLAT %}
// RUN: %if gpu %{ %differential %s --stack=shared -- -DSOLID %}

#if defined(FLAT)
#define TEST_THREADS 13, 7
#elif defined(SOLID)
#define TEST_THREADS 3, 5, 11
#endif
#define TEST_BLOCKS 3
#include "harness.cuh"

// CHECK-LABEL: __device__ unsigned narrow(
// CHECK:         unrecurse::Shared<
// unrecurse: block-size=32
__device__ unsigned narrow(unsigned seed, int n) {
  if (n <= 0)
    return seed;
  unsigned first = narrow(seed * 1664525 + 1, n - 1);
  return (first ^ seed) * 31 + (n % 16 == 0 ? narrow(first, n / 4) >> 1 : 0);
}

// In a large block, not one of these frames fits in the thread's share.
// CHECK-LABEL: __device__ unsigned wide(
// CHECK:         unrecurse::Shared<
// unrecurse: block-size=32
__device__ unsigned wide(unsigned long long a, unsigned long long b, unsigned c, int n) {
  if (n == 0)
    return narrow(c, c % 9);
  unsigned inner = wide(b * 3 + c, a ^ (b << 9), unsigned(a >> 7), n - 1);
  return (inner ^ c) * 31 + unsigned(a % 1000003) + unsigned(b % 999983);
}

__device__ void test() {
  unsigned row = threadIdx.y + blockDim.y * (threadIdx.z + blockDim.z * blockIdx.x);
  unsigned thread = threadIdx.x + blockDim.x * row;
  printf("%u: %u %u\n", thread, narrow(thread, thread % 70), wide(thread, 1, 2, thread % 23));
}
