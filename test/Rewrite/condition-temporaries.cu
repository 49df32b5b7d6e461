// The objects that a call in a condition makes for itself end with the condition.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Guard {
  __device__ ~Guard() { trace('~', 0); }
};
// CHECK-LABEL: bool destroysDefault(
// CHECK:       unrecurse::Braced<const ::Guard>{Guard()}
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

// nvcc copies an object with no constructor that `new T(value)` builds.
struct Plain {
  int value;
  __device__ ~Plain() { trace('p', value); }
};
// CHECK-LABEL: Plain plain(
// CHECK:       unrecurse::Braced<Plain>{Plain{1}}
__device__ Plain plain(int n) {
  if (n == 0)
    return Plain{1};
  Plain own = Plain{n * 10};
  Plain below = plain(n - 1);
  return Plain{below.value + own.value};
}

__device__ void test() {
  SHOW(plain(3).value);
  SHOW(destroysDefault(3));
  SHOW(keepsDefault(4));
  SHOW(keepsParameter(3, &ticket));
}
