// A conditional between two variables is copied if it is only read. A reference to
// one of them would outlast the step that declares it.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: void masked(int n, int *sum) {
// CHECK:         ur_chosen = first;
__device__ void masked(int n, int *sum) {
  if (n == 0)
    return;
  int first = n * 3, second = n + 8;
  second &= (first % 4 == 1 ? first : (masked(n - 1, sum), second));
  *sum = mix(*sum, second);
}

template <class T> __device__ void added(int n, T *sum) {
  if (n == 0)
    return;
  T first = n * 3, second = n;
  *sum += (first == 6 ? first : (added(n - 1, sum), second));
}

__device__ void test() {
  int sum = 0;
  masked(6, &sum);
  added(5, &sum);
  SHOW(sum);
}
