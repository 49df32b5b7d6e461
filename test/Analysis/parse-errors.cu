// Code that only nvcc takes neither hides a cycle nor lets its kernel look safe.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s

// CHECK: : f: rewritten
// CHECK: stack: local (kernel 'kernel' {{.*}} parse
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }

struct Counted {
  int count = 0;
};

__global__ void kernel(int *p) {
  __shared__ Counted all[12000];
  *p = f(*p) + all[*p].count;
}

void launch(int *p) { kernel<<<1, 64>>>(p); }
