// The checking mode catches threads that do not recurse alike under stack=block.
// REQUIRES: gpu
// RUN: %unrecurse --strict %s -o %t.cu
// RUN: %nvcc -arch=native -I%runtime -DUNRECURSE_CHECK_PROMISES %t.cu -o %t.gpu
// RUN: not %t.gpu values | FileCheck %s --check-prefixes=CHECK,VALUES
// RUN: not %t.gpu calls | FileCheck %s --check-prefixes=CHECK,CALLS

// CHECK:  kept: no error
// VALUES: unrecurse: broken promise of stack=block in 'descend' at depth 1: the threads of a block save different values
// CALLS:  unrecurse: broken promise of stack=block in 'descend' at depth {{[0-9]}}: the threads of a block make different calls

#include <stdio.h>

// unrecurse: stack=block
__device__ int descend(int seed, int n) { return n == 0 ? 1 : seed - descend(seed * 3, n - 1) / 2; }

__device__ int sink;
__global__ void kernel(char broken) {
  sink = descend(1 + (broken == 'v') * threadIdx.x, 5 + (broken == 'c') * threadIdx.x / 32);
}

int main(int, char **arguments) {
  kernel<<<1, 64>>>(0);
  printf("kept: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  kernel<<<1, 64>>>(arguments[1][0]);
  return cudaDeviceSynchronize() != cudaSuccess;
}
