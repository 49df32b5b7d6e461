#include "walk.cuh"

__device__ int left(int n) { return n < 2 ? n : left(n - 1) / 2 - left(n - 2); }
__device__ int right(int n) { return n < 2 ? n : right(n - 1) / 3 - right(n - 2); }
__device__ int apart(int n) { return n < 2 ? n : apart(n - 1) / 4 - apart(n - 2); }

__global__ void both(int *p) { *p = left(*p) + right(*p) + stage(*p); }
__global__ void other(int *p) { *p = apart(*p); }

void launch(int *p) {
  both<<<1, 256>>>(p);
  other<<<1, 256>>>(p);
}

#if !defined(__NVCC__) || __CUDA_ARCH__ != 800 && defined(__CUDA_ARCH__)
#error not read as nvcc reads it
#endif
