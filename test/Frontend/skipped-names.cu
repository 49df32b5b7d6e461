// In a branch that is not taken, a variable or a member may have a kernel's
// name. Only what could be a launch keeps the kernel from shared memory.

// RUN: %unrecurse --report %s | FileCheck %s
// CHECK: apart: rewritten
// CHECK: stack: shared
// CHECK: launched: rewritten
// CHECK: stack: local (kernel 'other' is named in code that was not parsed)

__device__ int apart(int n) { return n < 2 ? n : apart(n - 1) + apart(n - 2); }
__device__ int launched(int n) { return n < 2 ? n : launched(n - 1) + launched(n - 2); }
__global__ void k(int *out) { out[threadIdx.x] = apart(threadIdx.x); }
__global__ void other(int *out) { out[threadIdx.x] = launched(threadIdx.x); }

void launch(int *out) {
  k<<<1, 32>>>(out);
  other<<<1, 32>>>(out);
#ifdef ELSEWHERE
  int k;
  for (k = 0; k < settings.k; ++k)
    other<<<1, 1024>>>(out);
#endif
}
