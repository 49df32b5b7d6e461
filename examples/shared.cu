// A shared stack suits lanes that are at different depths. `auto` would not
// risk it here, since the kernel has dynamic shared memory.
#include "result.cuh"

// unrecurse: stack=shared block-size=64
__device__ int ackermann(int m, int n) {
  if (m == 0)
    return n + 1;
  return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

__global__ void kernel() {
  extern __shared__ int values[];
  values[threadIdx.x] = ackermann(2, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0)
    result = values[blockDim.x - 1];
}

int main() {
  kernel<<<1, 64, 64 * sizeof(int)>>>();
  return printResult("A(2, 63)");
}
