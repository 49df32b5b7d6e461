// Text that is never compiled may have a backslash that splices no lines.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

// CHECK-LABEL: __device__ int walk(int n) {
// CHECK-NOT:     walk(n
// CHECK:       {{^}}}
__device__ int walk(int n) {
#if 0
  \returns a number
#endif
  return n < 2 ? n : walk(n - 1) * 3 - walk(n - 2);
}

__device__ void test() { printf("%d\n", walk(12)); }
