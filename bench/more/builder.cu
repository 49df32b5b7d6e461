// Each thread builds a tree of intervals, with a constructor that makes its
// children.
#include "harness.cuh"

struct Pool {
  char *next;
};

struct Interval {
  static __device__ void *operator new(size_t bytes, Pool &pool) {
    return (pool.next += bytes) - bytes;
  }
  static __device__ void operator delete(void *, Pool &) {}

  __device__ Interval(Pool &pool, int first, int count, uint32_t seed)
      : first(first) {
    if (count <= 2) {
      weight = mix(seed + first);
      return;
    }
    int before = 1 + mix(seed) % (count - 1);
    left = new (pool) Interval(pool, first, before, seed * 2);
    right = new (pool)
        Interval(pool, first + before, count - before, seed * 2 + 1);
    weight = left->weight * 3 + right->weight;
  }

  int first;
  unsigned weight;
  Interval *left = nullptr, *right = nullptr;
};

constexpr int kTrees = kThreads / 4, kItems = 64;

__global__ void kernel(Interval *memory, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  Pool pool = {reinterpret_cast<char *>(memory + thread * 2 * kItems)};
  out[thread] = (new (pool) Interval(pool, 0, kItems, mix(thread)))->weight;
}

int main() {
  Interval *memory;
  check(cudaMalloc(&memory, sizeof(Interval) * kTrees * 2 * kItems));
  return measure<unsigned>(kTrees, [=](unsigned *out) {
    kernel<<<kTrees / kBlock, kBlock>>>(memory, out);
  });
}
