// One thread in EVERY goes DEPTH calls deep, and the rest eight. Also prints
// the device memory in use.
#include "harness.cuh"

__device__ unsigned descend(unsigned seed, int depth) {
  if (depth == 0)
    return seed;
  return mix(descend(mix(seed), depth - 1)) - seed;
}

__global__ void kernel(int depth, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread < THREADS)
    out[thread] = descend(thread, thread % EVERY == 0 ? depth : 8);
}

// What descend() gives, with no stack: no native one is large enough for every
// DEPTH.
unsigned expected(unsigned seed, int depth) {
  std::vector<unsigned> seeds = {seed};
  while (depth-- != 0)
    seeds.push_back(mix(seeds.back()));
  unsigned result = seeds.back();
  for (size_t i = seeds.size() - 1; i-- != 0;)
    result = mix(result) - seeds[i];
  return result;
}

int main() {
  unsigned *result, first;
  measure<unsigned>(THREADS, [&](unsigned *out) {
    kernel<<<(THREADS + kBlock - 1) / kBlock, kBlock>>>(DEPTH, result = out);
  });
  check(cudaMemcpy(&first, result, sizeof first, cudaMemcpyDeviceToHost));
  size_t free, total;
  check(cudaMemGetInfo(&free, &total));
  printf("%zu\n", (total - free) >> 20);
  return first != expected(0, DEPTH);
}
