// CUDA's own types, built-in variables, qualifiers and inline assembly. Plain C++
// has none of them, so the results are compared only on a GPU.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu

#define TEST_THREADS 5
#include "Inputs/trace.cuh"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ float3 operator+(float3 a, float3 b) {
  return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}
__device__ float3 vectors(float3 origin, const float3 &step, int n) {
  if (n == 0)
    return origin;
  return origin + vectors(origin + step, make_float3(step.y, step.z, step.x), n - 1);
}

__device__ __half halves(__half x, int n) {
  return n == 0 ? x : __hadd(halves(__hmul(x, x), n - 1), x);
}

// These have copy constructors of their own.
template <class Pair> __device__ Pair pairs(Pair x, int n) {
  if (n == 0)
    return x;
  Pair sum = __hadd2(x, pairs(x * x, n - 1));
  sum = __hsub2(pairs(sum, n / 2), pairs(x, n - 1));
  return sum;
}

__device__ int builtIns(int n) {
  dim3 size(n, 2);
  uint3 thread = threadIdx;
  if (n == 0)
    return 1;
  return (threadIdx.x * builtIns(n - 1) - blockDim.x) * size.x + thread.x + warpSize;
}

// The assembly writes `n`, so it cannot be recomputed.
// CHECK-LABEL: __device__ __noinline__ int assembly(int n) {
// CHECK:         asm("add.s32 %0, %0, %1;" : "+r"(n) : "r"(inner));
__device__ __noinline__ int assembly(int n) {
  unsigned lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  int inner = n > 0 ? assembly(n - 1) : 0;
  asm("add.s32 %0, %0, %1;" : "+r"(n) : "r"(inner));
  return n + lane;
}

__device__ __forceinline__ float library(float x, int n) {
  return n == 0 ? x : fmaxf(x, library(x / 2, n - 1)) + sqrt(library(x, n - 1));
}

__device__ void onDevice(int n) {
  printf("%d: %g %g %d %d %.9g\n", n, vectors({1, 2, 3}, {4, 5, 6}, n).y,
         __half2float(halves(__float2half(0.9f), n)), builtIns(n), assembly(n), library(3, n));
  printf("%d: %g %g\n", n, __high2float(pairs(__floats2half2_rn(0.5f, 0.25f), n)),
         __high2float(pairs(__floats2bfloat162_rn(0.5f, 0.25f), n)));
}
#endif

__device__ void test() {
#ifdef __CUDACC__
  onDevice(threadIdx.x);
#else
  printf("needs a GPU\n");
#endif
}
