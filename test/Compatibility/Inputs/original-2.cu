// What sample-2.cu was made from. Neither may change.

#define TEST_THREADS 40
#include "harness.cuh"

struct Shape {
  __device__ virtual unsigned hit(unsigned x, int) const { return x * 3; }
};
struct List : Shape {
  __device__ unsigned hit(unsigned x, int n) const override {
    for (int i = 0; i < 2; ++i)
      x = x * 31 + (n > 0 ? items[i]->hit(x + i, n - 1) : 1);
    return x;
  }
  const Shape *items[2];
};
struct Moved : Shape {
  __device__ unsigned hit(unsigned x, int n) const override { return inner->hit(x + 7, n) / 2 + x; }
  const Shape *inner;
};

static __device__ unsigned g(unsigned x, int n);
static __device__ unsigned a(unsigned x, int n) { return n <= 0 ? x : g(x * 5, n - 1) / 2 + x; }
static __device__ unsigned b(unsigned x, int n) { return a(x + 1, n); }
static __device__ unsigned c(unsigned x, int n) { return b(x + 2, n) ^ x; }
static __device__ unsigned d(unsigned x, int n) { return c(x + 3, n); }
static __device__ unsigned e(unsigned x, int n) { return d(x + 4, n); }
static __device__ unsigned f(unsigned x, int n) { return e(x + 5, n) * 3; }
static __device__ unsigned g(unsigned x, int n) { return f(x + 6, n); }

__device__ void test() {
  Shape leaf;
  List list;
  Moved moved;
  list.items[0] = &leaf;
  list.items[1] = &moved;
  moved.inner = &list;
  unsigned thread = threadIdx.x;
  printf("%u %u %u\n", thread, list.hit(thread, thread), d(thread, 3 * thread));
}
