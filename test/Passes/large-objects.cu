// An object that is pinned for its size alone outlasts calls that could be moved.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

struct Large {
  long a, b, c, d, e, f, g, h, i, j;
};
__device__ Large table[8], last;
__device__ unsigned hash;

__device__ void note(long value) { hash = hash * 31 + value; }

// CHECK-LABEL: __device__ void inLoop(int n) {
// CHECK:         ur_pins.pushRecord();
// CHECK:       {{^}}}
__device__ void inLoop(int n) {
  if (n <= 0)
    return;
  Large own = table[n];
  for (int i = 0; i < 2; ++i) {
    last = own;
    note(last.a);
    inLoop(n - 1);
  }
}

// CHECK-LABEL: __device__ void pending(int n) {
// CHECK:         ur_pins.pushRecord();
// CHECK:       {{^}}}
__device__ void pending(int n) {
  if (n <= 0)
    return;
  Large own = table[n];
  note(n);
  pending(n - 1);
  last = own;
  if (own.a & 1)
    pending(n - 2);
}

__device__ void test() {
  for (int n = 0; n < 8; ++n)
    table[n].a = n;
  inLoop(5);
  pending(7);
  printf("%u\n", hash);
}
