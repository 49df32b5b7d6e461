// A depth that is known shrinks the stacks, and spares the module its arena if it
// fits. A directive overrides the options.
// RUN: %unrecurse --report --stack=local --max-depth=8 %s | FileCheck %s
// RUN: %unrecurse --stack=local --max-depth=8 %s -o %t.cu
// RUN: %nvcc -I%runtime -ptx %t.cu -o - | FileCheck %s --check-prefix=NO-ARENA
// RUN: %unrecurse --report --stack=local --max-depth=8 %s -o %t.cu -- -DDEEP \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DEEP
// RUN: %nvcc -I%runtime -DDEEP -ptx %t.cu -o - | FileCheck %s --check-prefix=ARENA

// NO-ARENA-NOT: arena{{.*}}own
// NO-ARENA:     .entry
// ARENA:        .global {{.*}}arena{{.*}}own

#define BODY(f) n < 2 ? n : f(n - 1) / 2 - f(n / 2) * n

// CHECK-LABEL: fromOption: rewritten
// CHECK:       stack: local (as asked)
// CHECK-NEXT:  max depth: 8
// CHECK:       memory: 0 bytes shared per block, {{1?[0-9][0-9]}} local per thread, 0 arena
__device__ int fromOption(int n) { return BODY(fromOption); }

// CHECK-LABEL: fromDirective: rewritten
// CHECK:       stack: shared (as asked)
// CHECK-NEXT:  max depth: 2
// CHECK:       memory: {{[0-9][0-9][0-9]}} bytes shared per block, {{[0-9]+}} local per thread, 0 arena
// unrecurse: stack=shared max-depth=2 block-size=32
__device__ int fromDirective(int n) { return BODY(fromDirective); }

// CHECK-LABEL: pinned: rewritten
// CHECK:       frame: {{[0-9]+}} bytes, and {{[0-9]+}} pinned
// CHECK-NEXT:  memory: {{.*}}, 0 arena
__device__ int pinned(const int *above, int n) {
  int mine = *above + n;
  return n < 2 ? *above : pinned(&mine, n / 2) / mine;
}

#ifdef DEEP
// Local memory keeps to the stack limit, however deep the calls may go.
// DEEP-LABEL: deep: rewritten
// DEEP:       max depth: 100000
// DEEP:       memory: {{.*}}, {{[0-9][0-9][0-9]}} local per thread, {{[1-9][0-9]*}} arena
// unrecurse: max-depth=100000
__device__ int deep(int n) { return BODY(deep); }
__global__ void deepKernel(int *p) { *p = deep(*p); }
#endif

__global__ void kernel(int *p) { *p = fromOption(*p) + fromDirective(*p) + pinned(p, *p); }
