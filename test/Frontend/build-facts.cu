// -rdc and OptiX reach the planner, which then keeps out of shared memory.

// RUN: %unrecurse --report %s | FileCheck %s --check-prefix=SHARED
// RUN: %unrecurse --report %s -- -rdc=true | FileCheck %s --check-prefix=LOCAL
// RUN: %unrecurse --report %s -- -fgpu-rdc | FileCheck %s --check-prefix=LOCAL
// RUN: %unrecurse --report %s -- --optix-ir | FileCheck %s --check-prefix=LOCAL
// SHARED: stack: shared
// LOCAL: stack: local

__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
__global__ void kernel(int *out) { out[threadIdx.x] = fib(threadIdx.x); }
void launch(int *out) { kernel<<<1, 32>>>(out); }
