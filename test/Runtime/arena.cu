// Stacks overflow into the arena, and give it back when the outermost call returns.
// The arena is far smaller than all that these calls take from it.
// RUN: %differential %s --too-deep --stack=local -- -DUNRECURSE_ARENA_BYTES=8388608
// RUN: %differential %s --too-deep --stack=shared -- -DUNRECURSE_ARENA_BYTES=8388608

#define TEST_THREADS 4
#define TEST_BLOCKS 2
#include "harness.cuh"

__device__ unsigned deep(unsigned long long a, unsigned long long b, int n) {
  if (n == 0)
    return 1;
  return (deep(b + 1, a * 3, n - 1) ^ unsigned(a >> 9)) * 31 + unsigned(b);
}

// It goes up and down across the edges of the chunks.
__device__ unsigned comb(unsigned seed, int n, bool isSpine) {
  if (n == 0)
    return seed;
  unsigned tooth = isSpine ? comb(seed + 1, 3, false) : 0;
  return (comb(seed * 5 + tooth, n - 1, isSpine) ^ seed) * 31 + tooth;
}

// Pinned objects in the arena keep their addresses, and are destroyed.
struct Link {
  __device__ ~Link() { *sum = *sum * 31 + value; }
  const Link *up;
  unsigned value, *sum;
};
__device__ unsigned linked(const Link &up, int n) {
  Link link = {&up, up.value * 7 + n, up.sum};
  if (n > 0)
    return linked(link, n - 1);
  unsigned total = 0;
  for (const Link *at = &link; at; at = at->up)
    total = total * 31 + at->value;
  return total;
}

// The inner stack takes and gives back chunks while the outer holds its own.
__device__ unsigned nested(unsigned seed, int n) {
  unsigned mine = n % 500 == 0 ? deep(seed, n, 700) : seed;
  return n == 0 ? mine : (nested(mine * 3 + 1, n - 1) ^ mine) * 31;
}

__device__ void test() {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, repeated = 0, destroyed = 0;
  for (int round = 0; round < 12; ++round)
    repeated += deep(thread, round, 10000 + 37 * thread);
  unsigned chain = linked(Link{nullptr, thread, &destroyed}, 3000);
  printf("%u: %u %u %u %u %u\n", thread, repeated, comb(thread, 3000, true), chain, destroyed,
         nested(thread, 3000));
}
