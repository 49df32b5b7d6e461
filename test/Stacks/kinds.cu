// Every kind gives each thread its own result, at any block size and shape. One
// program has them all, as compute-sanitizer takes long to start.
// RUN: %differential %s -- -DTEST_THREADS=33
// RUN: FileCheck %s < %t.cu
// RUN: %if gpu %{ %differential %s -- -DTEST_THREADS=1 %}
// RUN: %if gpu %{ %differential %s -- -DTEST_THREADS=256 %}
// RUN: %if gpu %{ %differential %s -- -DTEST_THREADS=1024 -maxrregcount=64 %}
// RUN: %if gpu %{ %differential %s -- -DFLAT %}
// RUN: %if gpu %{ %differential %s -- -DFLAT -G -rdc=true -Xnvlink=-suppress-stack-size-warning %}

#ifdef FLAT
#define TEST_THREADS 13, 7
#endif
#define TEST_BLOCKS 2
#include "harness.cuh"

#define UNEVEN(f)                                                                                  \
  if (n <= 0)                                                                                      \
    return seed;                                                                                   \
  unsigned first = f(seed * 1664525 + 1, n - 1);                                                   \
  return (first ^ seed) * 31 + (n % 32 == 0 ? f(first, n / 8) >> 1 : 0)

// CHECK-LABEL: unsigned inLocal(
// CHECK:         unrecurse::Local<
// unrecurse: stack=local
__device__ unsigned inLocal(unsigned seed, int n) { UNEVEN(inLocal); }

// CHECK-LABEL: unsigned inShared(
// CHECK:         unrecurse::Shared<
// unrecurse: stack=shared shared-bytes=24 block-size=256
__device__ unsigned inShared(unsigned seed, int n) { UNEVEN(inShared); }

// CHECK-LABEL: unsigned inGlobal(
// CHECK:         unrecurse::Global<
// unrecurse: stack=global
__device__ unsigned inGlobal(unsigned seed, int n) { UNEVEN(inGlobal); }

// Lanes leave each instantiation apart, and enter the next in groups.
// unrecurse: stack=global
template <class T> __device__ T inTurn(T seed, int n) {
  return n <= 0 ? seed : T(seed - inTurn(T(seed * 5), n - 1) / 2);
}

// CHECK-LABEL: unsigned inWarp(
// CHECK:         unrecurse::Warp<
// CHECK:         if (ur_stack.mayReturn(
// unrecurse: stack=warp
__device__ unsigned inWarp(unsigned seed, int n) { UNEVEN(inWarp); }

// CHECK-LABEL: unsigned ping(
// CHECK:         unrecurse::Warp<
__device__ unsigned pong(unsigned seed, int n);
// unrecurse: stack=warp
__device__ unsigned ping(unsigned seed, int n) { UNEVEN(pong); }
__device__ unsigned pong(unsigned seed, int n) {
  return n % 5 ? ping(seed + 3, n - 1) ^ seed : ping(seed, n - 2);
}

// CHECK-LABEL: void inBlock(
// CHECK:         unrecurse::Block<
// unrecurse: stack=block
__device__ void inBlock(unsigned seed, int n, unsigned &own) {
  if (n <= 0)
    return;
  inBlock(seed * 1664525 + 1, n - 1, own);
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
  if (n % 32 == 0)
    inBlock(seed + 7, n / 8, own);
  own = own * 31 + seed;
}

// What the last call takes differs from thread to thread, so it must not be pushed.
// CHECK-LABEL: void ownArgument(
// CHECK-NOT:     ur_pending
// unrecurse: stack=block
__device__ void ownArgument(unsigned thread, unsigned x, int n, long long level, unsigned &own) {
  own = own * 31 + x;
  if (n <= 0)
    return;
  long long below = level * 3, beside = level + n;
  ownArgument(thread, 1, n - 1, below, own);
  ownArgument(thread, thread + n, n - 2, below ^ beside, own);
}

// CHECK-LABEL: long long inPool(
// CHECK:         unrecurse::Pool<ur_Frame, unrecurse::Sum,
// unrecurse: stack=pool
__device__ long long inPool(int weight, int n) {
  return n < 2 ? weight - n : inPool(weight, n - 1) + inPool(weight, n - 2) + n;
}

__device__ int marks[TEST_BLOCKS][4096];

// CHECK-LABEL: void mark(
// CHECK:         unrecurse::Pool<ur_Frame, void, void,
// CHECK:         ur_stack.keepIfLocal(cells);
// unrecurse: stack=pool
__device__ void mark(int *cells, int lo, int hi) {
  if (hi - lo == 1)
    cells[lo] += lo;
  if (hi - lo <= 1)
    return;
  mark(cells, lo, lo + (hi - lo + 2) / 3);
  mark(cells, lo + (hi - lo + 2) / 3, hi);
}

// With no directive, idle lanes help the busy ones.
// CHECK-LABEL: unsigned helped(
// CHECK:         unrecurse::WarpSharing<ur_Own, unrecurse::BitXor,
__device__ unsigned helped(const unsigned salt, unsigned seed, int n) {
  unsigned bits = seed * salt;
  for (int i = 0; i < n; i++)
    bits ^= helped(salt, seed * 1664525 + i, i);
  return bits;
}

__device__ void test() {
  unsigned thread = threadIdx.x + blockDim.x * threadIdx.y, own = thread;
  int depth = thread % 16 == 0 ? 150 : thread % 9;
  // The lanes of a warp enter apart.
  unsigned apart = thread % 3 ? inWarp(thread, depth) + helped(thread, 1, thread % 11)
                              : inGlobal(thread, depth) ^ inWarp(1, depth / 2);
  printf("%u %u: %u %u %u %u %u\n", blockIdx.x, thread, inLocal(thread, depth),
         inShared(thread, depth), inGlobal(thread, depth), ping(thread, depth), apart);

  own += inTurn(own, 100 - thread % 3);
  own += inTurn<unsigned long long>(own, 100 - thread % 3);
  own += inTurn<unsigned char>(own, 100 - thread % 3);
  inBlock(blockIdx.x, 70, own);
  ownArgument(thread, 0, 5, 1, own);
  long long total = inPool(thread, thread % 100 == 0 ? 16 : thread % 4);
  int mine[40] = {};
  int *cells = thread == 0 ? marks[blockIdx.x] : mine;
  int count = thread == 0 ? 4096 : thread == 1 ? 40 : 1;
  mark(cells, 0, count);
  for (int i = 0; i < count; i++)
    own = own * 31 + cells[i];
  printf("%u %u: %u %lld\n", blockIdx.x, thread, own, total);
}
