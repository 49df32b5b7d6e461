// Threads that met at a barrier or a warp intrinsic still meet there. As plain
// C++ the block has one thread, so only a GPU checks that in full.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu
// RUN: %if gpu %{ %differential %s --stack=local %}

#ifdef __CUDACC__
#define TEST_THREADS 64
#else
#define __shared__ static
static void __syncthreads() {}
static void __syncwarp() {}
static int __syncthreads_count(int vote) { return vote != 0; }
static int __shfl_xor_sync(unsigned, int value, int) { return value; }
static int __any_sync(unsigned, int vote) { return vote; }
#endif
#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ void reduce(
// CHECK:         __syncthreads();
// CHECK:       {{^}}}
__device__ void reduce(int *cells, unsigned width) {
  if (width >= blockDim.x)
    return;
  reduce(cells, width * 2);
  if (threadIdx.x < width)
    cells[threadIdx.x] = mix(cells[threadIdx.x], cells[threadIdx.x + width]);
  __syncthreads();
}

// All calls share the array, and the stack must keep out of it.
__device__ int rotate(int value, int n) {
  __shared__ int exchange[64];
  exchange[threadIdx.x] = value;
  __syncthreads();
  int neighbour = exchange[(threadIdx.x + 1) % blockDim.x];
  __syncthreads();
  return n == 0 ? neighbour : mix(rotate(neighbour, n - 1), rotate(value + n, n - 1));
}

__device__ int butterfly(int value, int distance) {
  if (distance == 32)
    return value;
  int inner = butterfly(value + distance, distance * 2);
  return mix(inner, __shfl_xor_sync(~0U, inner + value, distance));
}

// Lanes make different calls between the votes, and get there at different times.
__device__ int uneven(int n, bool together) {
  if (n <= 0)
    return 1;
  if (!together)
    return mix(uneven(n - 1, false), n);
  int own = uneven(threadIdx.x % 5, false);
  __syncwarp();
  own += __any_sync(~0U, own & 1) + __shfl_xor_sync(~0U, own, 1);
  own += __syncthreads_count(own & 2);
  return mix(own, uneven(n - 1, true));
}

__device__ void test() {
  __shared__ int cells[64];
  int thread = threadIdx.x;
  cells[thread] = thread + 1;
  __syncthreads();
  reduce(cells, 1);
  printf("%d: %d %d %d %d\n", thread, cells[0], rotate(thread, 3), butterfly(thread, 1),
         uneven(3, true));
}
