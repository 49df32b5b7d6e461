// A pool lets the idle threads of a block take calls from the busy ones.
#include "result.cuh"

// unrecurse: stack=pool
__device__ int partitions(int total, int largest) {
  if (total <= 0 || largest == 0)
    return total == 0;
  return partitions(total - largest, largest) + partitions(total, largest - 1);
}

__global__ void kernel(int total) {
  // The whole block enters, though only one thread brings work.
  int count = partitions(threadIdx.x == 0 ? total : 0, total);
  if (threadIdx.x == 0)
    result = count;
}

int main() {
  kernel<<<1, 256>>>(50);
  return printResult("Ways to write 50 as a sum");
}
