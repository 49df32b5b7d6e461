// `auto` takes shared memory only where no kernel can break for it.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s
// RUN: %exits 1 %unrecurse --check --report %s -- --optix-ir 2>/dev/null | FileCheck %s --check-prefix=OPTIX
// OPTIX: stack: local (OptiX may run it)

#include <cstdio>
#include <cooperative_groups.h>

// CHECK-LABEL: : harmless::f: rewritten
// CHECK: stack: shared
namespace harmless {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) {
  asm volatile("{ .reg .b32 x; ld.shared.b32 x, [0]; }");
  printf("%f", sinf(f(*p)));
}
void launch(int *p) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, (const void *)k);
  cudaFuncSetCacheConfig(k, cudaFuncCachePreferShared);
  cudaFuncSetAttribute(k, cudaFuncAttributePreferredSharedMemoryCarveout, 50);
  k<<<1, 64, 0, 0>>>(p);
}
} // namespace harmless

// CHECK-LABEL: : cached::f: rewritten
// CHECK: stack: local (kernel 'cached::k' prefers L1 to shared memory)
// CHECK-LABEL: : cached::g: rewritten
// CHECK: stack: local (kernel 'cached::l' prefers L1 to shared memory)
namespace cached {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__device__ int g(int n) { return n < 2 ? n : g(n - 1) / 2 - g(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
__global__ void l(int *p) { *p = g(*p); }
void launch(int *p) {
  cudaFuncSetCacheConfig(k, cudaFuncCachePreferL1);
  cudaFuncSetAttribute(l, cudaFuncAttributePreferredSharedMemoryCarveout, 0);
  k<<<1, 64>>>(p);
  l<<<1, 64>>>(p);
}
} // namespace cached

// CHECK-LABEL: : dynamic::f: rewritten
// CHECK: stack: local (kernel 'dynamic::k' uses dynamic shared memory)
namespace dynamic {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
extern __shared__ int buffer[];
__device__ int first() { return buffer[0]; }
__global__ void k(int *p) { *p = f(first()); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace dynamic

// CHECK-LABEL: : third::f: rewritten
// CHECK: stack: local (kernel 'third::k' is launched with dynamic shared memory)
namespace third {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) {
  k<<<1, 64>>>(p);
  k<<<1, 64, *p>>>(p);
}
} // namespace third

// CHECK-LABEL: : optIn::f: rewritten
// CHECK: stack: local (kernel 'optIn::k' has its address taken)
namespace optIn {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) {
  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16);
  k<<<1, 64>>>(p);
}
} // namespace optIn

// CHECK-LABEL: : together::f: rewritten
// CHECK: stack: local (kernel 'together::k' is launched cooperatively)
namespace together {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { cudaLaunchCooperativeKernel((void *)k, 1, 64, nullptr); }
} // namespace together

// CHECK-LABEL: : grid::f: rewritten
// CHECK: stack: local (kernel 'grid::k' synchronises its whole grid)
namespace grid {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) {
  *p = f(*p);
  cooperative_groups::this_grid().sync();
}
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace grid

// CHECK-LABEL: : table::f: rewritten
// CHECK: stack: local (kernel 'table::k' has its address taken)
namespace table {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
void (*kernels[])(int *) = {k};
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace table

// CHECK-LABEL: : elsewhere::f: rewritten
// CHECK: stack: local (kernel 'elsewhere::k' is not launched in this file)
namespace elsewhere {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
} // namespace elsewhere

// CHECK-LABEL: : hostPass::f: rewritten
// CHECK: stack: local (kernel 'hostPass::twice' is named in code that was not parsed)
namespace hostPass {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void twice(int *p) { *p = f(*p); }
void launch(int *p) {
  twice<<<1, 64>>>(p);
#ifndef __CUDA_ARCH__
  twice<<<1, 64, 48 << 10>>>(p);
#endif
}
} // namespace hostPass

// CHECK-LABEL: : assembly::f: rewritten
// CHECK: stack: local (kernel 'assembly::k' declares shared memory in inline assembly)
namespace assembly {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) {
  asm volatile(".shared .b32 words[4096];");
  *p = f(*p);
}
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace assembly
