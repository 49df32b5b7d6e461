// A global stack takes device memory as it grows, and no local or shared
// memory. The host may size the arena that it comes from.
#include "result.cuh"
#include <unrecurse/stack.cuh>

// unrecurse: stack=global
__device__ int survivor(int people, int stride) {
  if (people == 1)
    return 0;
  return (survivor(people - 1, stride) + stride) % people;
}

__global__ void kernel(int people) { result = survivor(people, 2); }

int main() {
  if (unrecurse::setArena(16 << 20) != cudaSuccess)
    return 1;
  kernel<<<1, 1>>>(1000000);
  return printResult("The last of a million in a ring");
}
