// Under stack=warp a lane that holds a lock gets to release it, though others in its
// warp spin for it, within a step or by recursing.
// RUN: %differential %s --stack=warp --too-deep
// RUN: FileCheck %s < %t.cu

#define TEST_THREADS 40
#include "harness.cuh"

__device__ int lock, inside;

#ifdef __CUDA_ARCH__
__device__ bool tryLock() { return atomicCAS(&lock, 0, 1) == 0 && (__threadfence(), true); }
__device__ void unlock() { __threadfence(), atomicExch(&lock, 0); }
#else
__device__ bool tryLock() { return true; }
__device__ void unlock() {}
#endif

// CHECK: unrecurse::Warp<
__device__ int guarded(int n, bool retries) {
  if (n == 0)
    return 1;
  if (n != 2)
    return guarded(n - 1, retries) / 2 + n;
  while (!tryLock())
    if (retries)
      return guarded(n, retries);
  int others = inside++, below = guarded(1, retries);
  inside--;
  unlock();
  return below + 100 * others;
}

__device__ void test() {
  printf("%d %d\n", guarded(2 + threadIdx.x % 3, false), guarded(2 + threadIdx.x % 5, true));
}
