// Code that nvcc takes and Clang by itself does not. None of it gets in the way
// of rewriting a cycle, and none of it is mentioned.

// RUN: %nvcc -rdc=true -w -c %s -o %t.o
// RUN: %unrecurse --strict %s -o %t.cu -- -rdc=true 2>&1 | count 0
// RUN: %unrecurse --strict %t.cu -- -rdc=true 2>&1 | cmp - %t.cu
// RUN: FileCheck %s < %t.cu
// CHECK: {{^}}#include <unrecurse/stack.cuh>

__managed__ int visits;
__global__ void child() {}

// All of this is within the cycle, where an error would not be tolerated.
__device__ int walk(int n) {
  register int step = 1;
  int narrowed[] = {n + 0L};
  ++visits;
  child<<<1, 1>>>();
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 12 && defined(__CUDACC_RDC__)
  return n ? walk(n - step) + narrowed[0] : 0;
#endif
}

struct Both {
  __device__ Both() {}
};
Both hostGlobal;

int hostOnly() { return 1; }
__host__ __device__ inline int callsHost() { return hostOnly(); }

__device__ int qualifiersDiffer();
__host__ __device__ int qualifiersDiffer() { return 2; }

__device__ int jumpsPastDeclaration(int n) {
  switch (n) {
  case 0:
    int twice = 2 * n;
    return twice;
  default:
    return n;
  }
}

struct Initialised {
  int value = 0;
};

__global__ void kernel(int *out) {
  __shared__ Initialised shared;
  *out = walk(*out) + shared.value;
}

#pragma GCC diagnostic error "-Wunused-variable"
__device__ void warns() { int unused; }
