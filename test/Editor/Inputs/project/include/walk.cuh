#pragma once
#include <scale.h>

inline __device__ int walk(int n) { return n < 2 ? n : walk(n - 1) / kScale - walk(n - 2); }

// A plan that missed this body would take more shared memory than a kernel may have.
inline __device__ int stage(int n) {
  __shared__ int tile[12200];
  tile[n] = n;
  __syncthreads();
  return tile[n + 1];
}
