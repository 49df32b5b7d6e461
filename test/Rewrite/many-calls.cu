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

#define MIX(value) hash = hash * 31 + value

// So many results are pinned, and not saved again at each later call.
// CHECK-LABEL: __device__ int live(int n) {
// CHECK:         unrecurse::Slot<int> ur_v0;
// CHECK-NOT:     {{pushFrame|frameOf}}({{.*}}v0
// CHECK:       {{^}}}
__device__ int live(int n) {
  if (n < 1)
    return -n;
  unsigned hash = n;
  int v0 = live(n - 1); int v1 = live(n - 2); int v2 = live(n - 3); int v3 = live(n - 4);
  int v4 = live(n - 5); int v5 = live(n - 6); int v6 = live(n - 7); int v7 = live(n - 8);
  int v8 = live(n - 9); int v9 = live(n - 10); int v10 = live(n - 11); int v11 = live(n - 12);
  int v12 = live(n - 13); int v13 = live(n - 14); int v14 = live(n - 15); int v15 = live(n - 16);
  int v16 = live(n - 17); int v17 = live(n - 18); int v18 = live(n - 19); int v19 = live(n - 20);
  int v20 = live(n - 21); int v21 = live(n - 22); int v22 = live(n - 23); int v23 = live(n - 24);
  int v24 = live(n - 25); int v25 = live(n - 26); int v26 = live(n - 27); int v27 = live(n - 28);
  int v28 = live(n - 29); int v29 = live(n - 30); int v30 = live(n - 31); int v31 = live(n - 32);
  int v32 = live(n - 33); int v33 = live(n - 34); int v34 = live(n - 35); int v35 = live(n - 36);
  MIX(v0); MIX(v1); MIX(v2); MIX(v3); MIX(v4); MIX(v5);
  MIX(v6); MIX(v7); MIX(v8); MIX(v9); MIX(v10); MIX(v11);
  MIX(v12); MIX(v13); MIX(v14); MIX(v15); MIX(v16); MIX(v17);
  MIX(v18); MIX(v19); MIX(v20); MIX(v21); MIX(v22); MIX(v23);
  MIX(v24); MIX(v25); MIX(v26); MIX(v27); MIX(v28); MIX(v29);
  MIX(v30); MIX(v31); MIX(v32); MIX(v33); MIX(v34); MIX(v35);
  return hash % 1000;
}

__device__ void test() { printf("%d %u %d\n", chain(4), horner(4, 31), live(4)); }
