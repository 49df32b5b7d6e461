// A kernel's own shared memory leaves less for the stack, wherever it is declared.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s

#include <cub/block/block_load.cuh>

// CHECK-LABEL: : callee::f: rewritten
// CHECK: stack: local (too few of its frames fit
namespace callee {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
template <int N> __device__ int scratch(int i) {
  __shared__ int words[N];
  return words[i];
}
__global__ void k(int *p) { *p = f(scratch<6000>(*p) + scratch<6288>(*p)); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace callee

// CHECK-LABEL: : once::f: rewritten
// CHECK: stack: shared
namespace once {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__shared__ int words[7000];
__device__ int a(int i) { return words[i]; }
__global__ void k(int *p) { *p = f(a(*p) + words[0]); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace once

// CHECK-LABEL: : library::f: rewritten
// CHECK: stack: local (too few of its frames fit
namespace library {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) {
  // This constructor declares the storage itself.
  int items[191];
  cub::BlockLoad<int, 64, 191, cub::BLOCK_LOAD_TRANSPOSE>().Load(p, items);
  *p = f(items[*p]);
}
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace library

// nvcc charges every address-taken function to a kernel with an indirect call.
// CHECK-LABEL: : indirect::f: rewritten
// CHECK: stack: local (too few of its frames fit
namespace indirect {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__device__ char unrelated(char i) {
  __shared__ char bytes[48 << 10];
  return bytes[i];
}
__device__ char (*pointer)(char) = unrelated;
__device__ void (*callback)();
__global__ void k(int *p) {
  callback();
  *p = f(*p);
}
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace indirect
