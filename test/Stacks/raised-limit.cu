// A program that raises the stack limit to go deep in every thread needs no change:
// all those frames would not fit in the arena, so the stack uses what the limit reserves.
// RUN: %unrecurse --strict %s -o %t.cu && FileCheck %s < %t.cu
// RUN: %if gpu %{ %nvcc -arch=native -I%runtime %t.cu -o %t.gpu && %t.gpu %}
// RUN: %unrecurse --strict --stack-limit=16384 %s -- -DUNSEEN | FileCheck %s
// RUN: %unrecurse --strict %s -- -DUNSEEN | FileCheck %s --check-prefix=DEFAULT

// CHECK:   /*kLocalBytes=*/16{{[0-9][0-9][0-9]}}>
// DEFAULT: /*kLocalBytes=*/{{[0-9][0-9][0-9]}}>

__device__ long long descend(long long x, int n) {
  return n == 0 ? 0 : ~(~descend(x * 1 + 1, n - 1) - x);
}

__global__ void kernel(int n) {
  long long x = blockIdx.x * blockDim.x + threadIdx.x;
  if (descend(x, n) != n * x + n * (n - 1) / 2)
    __trap();
}

int main() {
#ifndef UNSEEN
  cudaDeviceSetLimit(cudaLimitStackSize, 16384);
#endif
  kernel<<<4096, 256>>>(600);
  return cudaDeviceSynchronize() != cudaSuccess;
}
