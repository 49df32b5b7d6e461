// A local stack leaves shared memory to the kernel. With a depth that fits in
// it, the program needs no arena either.
#include "result.cuh"

// unrecurse: stack=local max-depth=32
__device__ long long power(long long base, unsigned exponent) {
  if (exponent == 0)
    return 1;
  long long root = power(base, exponent / 2);
  return root * root * (exponent % 2 ? base : 1);
}

__global__ void kernel(unsigned exponent) { result = power(3, exponent); }

int main() {
  kernel<<<1, 1>>>(30);
  return printResult("3 to the 30th");
}
