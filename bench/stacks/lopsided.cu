// Counts queens' placements. One thread of each block has a whole board, and
// the rest a nearly full one.
#include "harness.cuh"

__device__ unsigned solve(unsigned all, unsigned columns, unsigned left,
                          unsigned right) {
  if (columns == all)
    return 1;
  unsigned count = 0;
  for (unsigned open = all & ~(columns | left | right); open;
       open &= open - 1) {
    unsigned bit = open & -open;
    count += solve(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return count;
}

__global__ void kernel(unsigned all, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] = solve(all,
                      threadIdx.x == blockIdx.x % kBlock
                          ? 0
                          : all & (mix(thread) | mix(~thread)),
                      0, 0);
}

int main() {
  return measure<unsigned>(512 * kBlock, [](unsigned *out) {
    kernel<<<512, kBlock>>>((1 << 11) - 1, out);
  });
}
