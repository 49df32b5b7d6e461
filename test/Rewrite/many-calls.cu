// The text grows in proportion to a function's calls.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

// A long operand's type builds on that of the one before, and follows each promotion.
// CHECK-LABEL: __device__ short chain(int n) {
// CHECK:         unrecurse::resultOf<ur_operand{{[0-9]*}}_type>()
// CHECK:       {{^}}}
__device__ short chain(int n) {
  if (n < 1)
    return 7 - n;
  return short((n - chain(n - 1) - chain(n - 2) - chain(n - 3) - chain(n - 4) - chain(n - 5) -
                chain(n - 6) - chain(n - 7) - chain(n - 8) - chain(n - 9) - chain(n - 10) -
                chain(n - 11) - chain(n - 12) - chain(n - 13) - chain(n - 14) - chain(n - 15) -
                chain(n - 16) - chain(n - 17) - 1u - chain(n - 18) - 5000000000LL - chain(n - 19) -
                0.5 - chain(n - 20) - chain(n - 21)) /
               1e6 * chain(n - 22) / 64);
}

// CHECK-LABEL: __device__ unsigned horner(int n, unsigned x) {
// CHECK:         unrecurse::resultOf<ur_operand{{[0-9]*}}_type>()
// CHECK:       {{^}}}
__device__ unsigned horner(int n, unsigned x) {
  if (n < 1)
    return x + n;
  return (((((((((horner(n - 1, x) * x ^ horner(n - 2, x)) * x ^ horner(n - 3, x)) * x ^
                horner(n - 4, x)) * x ^ horner(n - 5, x)) * x ^ horner(n - 6, x)) * x ^
             horner(n - 7, x)) * x ^ horner(n - 8, x)) * x ^ horner(n - 9, x)) * x ^
          horner(n - 10, x)) * x ^ horner(n - 11, x);
}

__device__ void test() { printf("%d %u\n", chain(4), horner(4, 31)); }
