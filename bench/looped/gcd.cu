// Euclid's algorithm: one tail call.
#include "harness.cuh"

__device__ unsigned gcd(unsigned a, unsigned b) {
  return b == 0 ? a : gcd(b, a % b);
}

__global__ void kernel(unsigned *out) {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (unsigned i = 0; i < 256; i++)
    sum += gcd(mix(thread + i), mix(~thread - i));
  out[thread] = sum;
}

int main() {
  return measure<unsigned>(kThreads, [](unsigned *out) {
    kernel<<<kThreads / kBlock, kBlock>>>(out);
  });
}
