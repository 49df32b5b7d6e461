// Pragmas stay with their statements, and `__LINE__` keeps its value.
// RUN: %differential %s -- -Wno-unknown-pragmas
// RUN: FileCheck %s < %t.cu
// clang-format off

#include "Inputs/trace.cuh"

#define HERE (__LINE__ * 2)
__device__ int lines(int n) {
  if (n <= 0)
    return __LINE__;
  int first = lines(n - 1);
  return mix(first + HERE, lines(n - 2));
}

#define UNROLL _Pragma("unroll")
// CHECK-LABEL: __device__ int hints(int n) {
// CHECK-NOT:     {{UNROLL|unroll}}
// CHECK:         UNROLL
// CHECK-NEXT:    for (int k = 0;
__device__ int hints(int n) {
  int sum = n;
  UNROLL
  for (int i = 0; i < 2 && n > 0; ++i)
    sum = mix(sum, hints(n - 1));
#ifndef NO_HINTS
#pragma unroll 2
#endif
  for (int j = 0; j < 2 && n > 1; ++j)
    sum = mix(sum, hints(n - 2));
  UNROLL
  for (int k = 0; k < 4; ++k)
    sum += k;
  return sum;
}

// CHECK-LABEL: __device__ int region(int n) {
// CHECK:         #pragma GCC diagnostic push
// CHECK:         int unused;
// CHECK-NEXT:    #pragma GCC diagnostic pop
__device__ int region(int n) {
  if (n == 0)
    return 1;
  int inner = region(n - 1);
  {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
    [[maybe_unused]] int unused;
#pragma GCC diagnostic pop
    inner = mix(inner, n);
  }
  return inner;
}

__device__ void test() {
  SHOW(lines(4));
  SHOW(hints(3));
  SHOW(region(3));
}
