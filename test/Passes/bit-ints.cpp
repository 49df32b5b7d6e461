// A _BitInt may not hold even small numbers, and its width is a part of its type.
// REQUIRES: clang
// RUN: %unrecurse --strict %s -o %t.cpp -- -x cu && FileCheck %s < %t.cpp
// RUN: %cxx -D__device__= -D__global__= -Wno-bit-int-extension -Wno-constant-conversion -I%runtime %t.cpp -o %t && %t

// CHECK-LABEL: int climb(int n)
// CHECK-NOT:     {{k[M]axDepth}}
static __device__ int climb(int n) { return n >= 100 ? 1 : climb(n + 1) / 2 + n; }

// CHECK: <unsigned _BitInt(5)> {{u[r]}}_result
__device__ unsigned _BitInt(5) power(int n) { return n ? power(n - 1) * 3 / 2 : 7; }

__global__ void kernel(int *out) {
  const unsigned _BitInt(3) start = 96;
  *out = climb(start) + power(2);
}

#ifndef __CUDACC__
int main() {
  int result;
  kernel(&result);
  return result != 1 + 15;
}
#endif
