// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Supplies main() to a test that defines `__device__ void test()` and prints
// its results. One thread runs it, unless these come before the include:
//
//   #define TEST_THREADS 64      // or a shape: 8, 4, 2
//   #define TEST_BLOCKS 3
//
// As plain C++ the threads run one after another.

#ifndef UNRECURSE_TEST_HARNESS_CUH
#define UNRECURSE_TEST_HARNESS_CUH

#include <stdio.h>

#ifndef TEST_THREADS
#define TEST_THREADS 1
#endif
#ifndef TEST_BLOCKS
#define TEST_BLOCKS 1
#endif

__device__ void test();

// The tool plans for what it skips, so HIP shares this kernel, and gets
// hip_runtime.h from its command. Only CUDA launches it.
#if defined(__CUDACC__) || defined(__HIP__)
__global__ void testKernel() { test(); }
#endif

#ifdef __CUDACC__

int main() {
#ifdef TEST_STACK_BYTES
  cudaDeviceSetLimit(cudaLimitStackSize, TEST_STACK_BYTES);
#endif
  cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20);
  testKernel<<<TEST_BLOCKS, dim3(TEST_THREADS)>>>();
  cudaError_t Status = cudaGetLastError();
  if (Status == cudaSuccess)
    Status = cudaDeviceSynchronize();
  if (Status == cudaSuccess)
    return 0;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(Status));
  return 1;
}

#elif !defined(__HIP__)

// CUDA chose these names.
// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __noinline__

struct dim3 {
  dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : x(X), y(Y), z(Z) {}
  unsigned x, y, z;
};
static dim3 threadIdx, blockIdx(0, 0, 0);
static const dim3 blockDim(TEST_THREADS), gridDim(TEST_BLOCKS);
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

int main() {
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x)
    for (threadIdx.z = 0; threadIdx.z < blockDim.z; ++threadIdx.z)
      for (threadIdx.y = 0; threadIdx.y < blockDim.y; ++threadIdx.y)
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x)
          test();
}

#endif

#endif // UNRECURSE_TEST_HARNESS_CUH
