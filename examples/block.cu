// A block stack suits recursion that all threads of a block do together.
#include "result.cuh"

// Turns `values` into their running sums.
// unrecurse: stack=block
__device__ void scan(int *values, int first, int count) {
  if (count == 1)
    return;
  int half = count / 2;
  scan(values, first, half);
  scan(values, first + half, count - half);
  for (int i = half + threadIdx.x; i < count; i += blockDim.x)
    values[first + i] += values[first + half - 1];
  __syncthreads();
}

__global__ void kernel() {
  __shared__ int values[1000];
  for (int i = threadIdx.x; i < 1000; i += blockDim.x)
    values[i] = i + 1;
  __syncthreads();
  scan(values, 0, 1000);
  if (threadIdx.x == 0)
    result = values[999];
}

int main() {
  kernel<<<1, 128>>>();
  return printResult("The sum of 1 to 1000");
}
