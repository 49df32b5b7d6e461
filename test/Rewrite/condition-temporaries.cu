// The objects that a call in a condition makes for itself end with the condition.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Guard {
  __device__ ~Guard() { trace('~', 0); }
};
// CHECK-LABEL: bool destroysDefault(
// CHECK:       endLifetime();
__device__ bool destroysDefault(int n, const Guard & = Guard()) {
  if (n == 0 || destroysDefault(n - 1))
    return true;
  return false;
}

__device__ int ticket;
__device__ bool keepsDefault(int n, const int &own = ticket++) {
  if (n == 0)
    return false;
  if (keepsDefault(n - 1))
    return true;
  return trace('k', own) < 0;
}

__device__ int keepsParameter(int n, const int *above) {
  if (n == 0)
    return *above;
  auto step = [&](int own) { return keepsParameter(n - 1, &own) + *above; };
  if (step(n * 3) > 0)
    return *above;
  return -1;
}

__device__ void test() {
  SHOW(destroysDefault(3));
  SHOW(keepsDefault(4));
  SHOW(keepsParameter(3, &ticket));
}
