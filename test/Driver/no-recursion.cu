// A file without recursion passes through byte for byte.
// RUN: %unrecurse %s -- -I%support > %t.stdout.cu
// RUN: cmp %s %t.stdout.cu
// RUN: %differential %s --std=c++11
// RUN: FileCheck %s < %t.cu
#define TEST_THREADS 2, 2
#include "harness.cuh"

// CHECK: __device__ int twice(int n)   { return 2*n; }
__device__ int twice(int n)   { return 2*n; }

__device__ void test() { printf("%d\n", twice(threadIdx.x + threadIdx.y)); }
