// What sample-1.cu was made from. Neither may change.

#define TEST_THREADS 40
#include "harness.cuh"

// unrecurse: stack=local
__device__ unsigned inLocal(unsigned seed, int n) {
  return n <= 0 ? seed : inLocal(seed * 5 + 1, n - 1) / 2 + seed;
}

// unrecurse: stack=shared shared-bytes=24
__device__ unsigned inShared(unsigned seed, int n) {
  if (n <= 0)
    return seed;
  unsigned first = inShared(seed * 5 + 1, n - 1);
  return (first ^ seed) * 31 + (n % 32 == 0 ? inShared(first, n / 8) >> 1 : 0);
}

// unrecurse: stack=global
__device__ unsigned inGlobal(unsigned seed, int n) {
  return n <= 0 ? seed : inGlobal(seed * 7 + 1, n - 1) / 3 + seed;
}

// unrecurse: stack=warp max-depth=200
__device__ unsigned inWarp(unsigned seed, int n) {
  return n <= 0 ? seed : inWarp(seed * 9 + 1, n - 1) / 5 + seed;
}

// unrecurse: stack=block
__device__ unsigned inBlock(unsigned seed, int n) {
  return n <= 0 ? seed : inBlock(seed * 11 + 1, n - 1) / 7 + seed;
}

// unrecurse: stack=pool
__device__ long long inPool(int weight, int n) {
  return n < 2 ? weight - n : inPool(weight, n - 1) + inPool(weight, n - 2) + n;
}

// Idle lanes take pending calls.
__device__ unsigned helped(unsigned seed, int n) {
  unsigned bits = seed;
  for (int i = 0; i < n; i++)
    bits ^= helped(seed * 1664525 + i, i);
  return bits;
}

struct Counted {
  __device__ explicit Counted(int &live) : live(live) { ++live; }
  __device__ Counted(const Counted &other) : Counted(other.live) {}
  __device__ ~Counted() { --live; }
  int &live;
};

template <class T, class... Steps>
__device__ T pinned(const T *above, Counted guard, int n, Steps... steps) {
  const T row[2] = {T(*above + guard.live), T((0 + ... + steps))};
  T total = 0;
  for (const T &cell : row)
    total += n <= 0 ? cell : pinned(&cell, guard, n - 1, (steps + 1)...) / 2;
  return total;
}

struct Shape {
  __device__ virtual int size(int x) const { return x; }
};
struct Pair : Shape {
  __device__ int size(int x) const override { return left->size(x) / 2 - right->size(x + 1); }
  const Shape *left, *right;
};
struct Scaled : Shape {
  __device__ int size(int x) const override { return inner->size(3 * x) + 1; }
  const Shape *inner;
};

struct Tree {
  __device__ virtual int height() const { return 0; }
};
struct Stem : Tree {
  __device__ int height() const override { return 2 * next->height() + 1; }
  const Tree *next;
};

__device__ void test() {
  unsigned thread = threadIdx.x;
  int depth = thread % 16 == 0 ? 150 : thread % 9, live = 0, one = 1;
  unsigned own = inLocal(thread, 2 * depth) + inShared(thread, depth) + inGlobal(thread, depth);
  own += inWarp(thread, depth) + helped(thread, thread % 11);
  own += inBlock(blockIdx.x, 70);
  long long total = inPool(thread, thread == 0 ? 14 : thread % 4);
  int fromPins = pinned(&one, Counted(live), thread % 5, 1, 2);

  Shape leaf;
  Pair low, high;
  Scaled scaled;
  low.left = low.right = high.right = &leaf;
  scaled.inner = &low;
  high.left = &scaled;
  Tree bud;
  Stem stems[2];
  stems[0].next = &stems[1];
  stems[1].next = &bud;
  printf("%u: %u %lld %d %d %d %d\n", thread, own, total, fromPins, live, high.size(thread),
         stems[0].height());
}
