// The host keeps the original body of a function that it shares with the device.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %cxx -x c++ -D__device__= -D__host__= -D__global__= -I%S -I%support -I%runtime -E -P %t.cu \
// RUN:   | FileCheck %s --check-prefix=HOST

#include "Inputs/trace.cuh"

// CHECK-LABEL: __host__ __device__ int both(int n) {
// CHECK-NEXT:  #if defined(__CUDA_ARCH__) || defined(UNRECURSE_ON_HOST)
// CHECK:       #else
// CHECK-NEXT:    // The base case.
// CHECK-NEXT:    if (n < 2)
// CHECK-NEXT:      return n;
// CHECK-NEXT:    return both(n - 1) * 2 - both(n - 2);
// CHECK-NEXT:  #endif
// CHECK-NEXT:  {{^}}}
// HOST:          return both(n - 1) * 2 - both(n - 2);
__host__ __device__ int both(int n) {
  // The base case.
  if (n < 2)
    return n;
  return both(n - 1) * 2 - both(n - 2);
}

// HOST: return n == 0 ? 1 : n - oneLine(n - 1) * 2;
__device__ __host__ inline int oneLine(int n) { return n == 0 ? 1 : n - oneLine(n - 1) * 2; }

#define ANYWHERE __host__ __device__
struct List {
  // HOST: return next ? value - next->alternate() : value;
  ANYWHERE int alternate() const { return next ? value - next->alternate() : value; }
  int value;
  const List *next;
};

template <class T> ANYWHERE T power(T x, int n) {
  if (n == 0)
    return 1;
  T half = power(x, n / 2);
  return n & 1 ? half * half * x : half * half;
}

ANYWHERE int byTarget(int n) {
#ifdef __CUDA_ARCH__
  int bits = __popc(n);
#else
  int bits = __builtin_popcount(n);
#endif
  return n == 0 ? 0 : byTarget(n - 1) * 2 - bits;
}

// CHECK-LABEL: __device__ int deviceOnly(int n) {
// CHECK-NOT:   #if
// CHECK:       {{^}}}
__device__ int deviceOnly(int n) { return n == 0 ? 1 : mix(deviceOnly(n - 1), both(n)); }

// CHECK: int hostOnly(int n) { return n == 0 ? both(3) : n * hostOnly(n - 1) + power(n, 2); }
int hostOnly(int n) { return n == 0 ? both(3) : n * hostOnly(n - 1) + power(n, 2); }

__device__ void test() {
  List tail = {3, nullptr}, middle = {8, &tail}, head = {2, &middle};
  SHOW(both(9));
  SHOW(oneLine(6));
  SHOW(head.alternate());
  SHOW(power(3, 7));
  SHOW(power(1.5, 9));
  SHOW(byTarget(7));
  SHOW(deviceOnly(4));
}
