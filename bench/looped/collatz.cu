// The length of a Collatz sequence: one call, whose result is added to.
#include "harness.cuh"

__device__ int steps(uint64_t n) {
  if (n == 1)
    return 0;
  return 1 + steps(n % 2 ? 3 * n + 1 : n / 2);
}

__global__ void kernel(int *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int i = 0; i < 32; i++)
    sum += steps(mix(thread * 32 + i) | 1);
  out[thread] = sum;
}

int main() {
  return measure<int>(
      kThreads, [](int *out) { kernel<<<kThreads / kBlock, kBlock>>>(out); });
}
