// What sample-3.cu was made from. Neither may change.

#define TEST_THREADS 40
#include "harness.cuh"

#define PING(other) n <= 0 ? x : other(x * 5 + 1, n - 1) / 2 + x
#define PONG(other) other(x ^ n, n) * 3 - n

__device__ unsigned sharedPong(unsigned x, int n);
// unrecurse: stack=shared shared-bytes=48
__device__ unsigned sharedPing(unsigned x, int n) { return PING(sharedPong); }
__device__ unsigned sharedPong(unsigned x, int n) { return PONG(sharedPing); }

__device__ unsigned globalPong(unsigned x, int n);
// unrecurse: stack=global
__device__ unsigned globalPing(unsigned x, int n) { return PING(globalPong); }
__device__ unsigned globalPong(unsigned x, int n) { return PONG(globalPing); }

template <int kStep, class T> __device__ T warpPong(T x, int n);
// unrecurse: stack=warp max-depth=400
template <int kStep, class T> __device__ T warpPing(T x, int n) {
  return n <= 0 ? x : warpPong<kStep>(x + kStep, n - 1) / 2 + x;
}
template <int kStep, class T> __device__ T warpPong(T x, int n) {
  return warpPing<kStep>(x ^ n, n) * 3 - n;
}

// A result that is built in place, a pinned variable, and a conditional.
struct Total {
  __device__ explicit Total(unsigned value) : value(value) {}
  __device__ Total(const Total &other) : value(other.value) {}
  unsigned value;
};
__device__ Total gather(const unsigned *above, int n);
__device__ Total split(const unsigned *above, int n, bool) {
  unsigned own = *above * 7 + n;
#ifdef NEVER
  own++;
#endif
  return Total(n <= 0 ? own : gather(&own, n - 1).value / 2 + own);
}
__device__ Total gather(const unsigned *above, int n) {
  return Total(split(above, n, true).value ^ *above);
}

#ifdef LATER
__device__ unsigned later(unsigned x, int n);
#endif

__device__ void test() {
  unsigned thread = threadIdx.x;
  int depth = thread % 16 == 0 ? 150 : thread % 9;
  unsigned own = sharedPing(thread, depth) + globalPong(thread, depth);
#ifdef LATER
  own += later(thread, depth % 7);
#endif
  printf("%u: %u %u %u\n", thread, own, warpPing<3>(thread, depth), gather(&thread, depth).value);
}
