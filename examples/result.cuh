// Waits for an example's kernel, and prints what it left in `result`.
#pragma once
#include <cstdio>

__managed__ long long result;

inline int printResult(const char *what) {
  cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess)
    printf("%s: %lld\n", what, result);
  else
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return status != cudaSuccess;
}
