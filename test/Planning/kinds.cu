// `auto` takes shared memory where it is safe and helps, and says why not.
// RUN: %unrecurse --report %s | FileCheck %s
// RUN: %unrecurse --report --stack=local %s | FileCheck %s --check-prefix=LOCAL
// RUN: %unrecurse --report --stack=shared %s 2> %t.err | FileCheck %s --check-prefix=SHARED
// RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning: < %t.err

// ptxas refuses a kernel that has more than 48 KiB.
// RUN: %unrecurse %s -o %t.cu
// RUN: %nvcc -I%runtime -cubin %t.cu -o %t.cubin
// RUN: %unrecurse --stack=shared %s -o %t.cu 2>/dev/null
// RUN: %nvcc -I%runtime -cubin %t.cu -o %t.cubin

// LOCAL-NOT: stack: shared
// LOCAL:     stack: local (as asked)
// LOCAL-NOT: stack: shared

#define BODY(f) n < 2 ? n : f(n - 1) / 2 - f(n / 2) * n

template <int kBytes> __device__ int stage(int value) {
  __shared__ volatile int words[kBytes / 4];
  words[value] = value;
  return words[0];
}

// CHECK-LABEL: roomy::f: rewritten
// CHECK:       stack: shared (every kernel that reaches it has room
// CHECK:       memory: {{[1-9][0-9]+}} bytes shared
namespace roomy {
__device__ int f(int n) { return BODY(f); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 128>>>(p); }
} // namespace roomy

// CHECK-LABEL:  tail::f: rewritten
// CHECK:        stack: none (all its calls are tail calls)
// SHARED-LABEL: tail::f: rewritten
// SHARED:       stack: none
namespace tail {
__device__ int f(int a, int b) { return b ? f(b, a % b) : a; }
__global__ void k(int *p) { *p = f(p[0], p[1]); }
void launch(int *p) { k<<<1, 128>>>(p); }
} // namespace tail

// The tightest kernel decides, and has 8 KiB left.
// CHECK-LABEL: tight::f: rewritten
// CHECK:       stack: shared
// CHECK:       memory: {{[1-8][0-9][0-9][0-9]}} bytes shared
namespace tight {
__device__ int f(int n) { return BODY(f); }
__global__ void empty(int *p) { *p = f(*p); }
__global__ void k(int *p) { *p = f(stage<40 << 10>(*p)); }
void launch(int *p) { empty<<<1, 64>>>(p), k<<<1, 64>>>(p); }
} // namespace tight

// It leaves 1 KiB for variables that are added after the rewrite.
// CHECK-LABEL:  greedy::f: rewritten
// CHECK:        memory: 48128 bytes shared
// SHARED-LABEL: greedy::f: rewritten
// SHARED:       memory: 49152 bytes shared
namespace greedy {
__device__ int f(int n) { return BODY(f); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 1024>>>(p); }
} // namespace greedy

// CHECK-LABEL:  cramped::f: rewritten
// CHECK:        stack: local (too few of its frames fit
// CHECK:        memory: 0 bytes shared
// SHARED-LABEL: cramped::f: rewritten
// SHARED:       stack: shared (as asked)
namespace cramped {
__device__ int f(int n) { return BODY(f); }
__global__ void k(int *p) { *p = f(stage<47 << 10>(*p)); }
void launch(int *p) { k<<<1, 1024>>>(p); }
} // namespace cramped

// CHECK-LABEL: full::f: rewritten
// CHECK:       stack: local (too few of its frames fit
// WARNING:     warning: 'full::f' gets a local stack, because too few of its frames fit
namespace full {
__device__ int f(int n) { return BODY(f); }
__global__ void k(int *p) { *p = f(stage<48 << 10>(*p)); }
void launch(int *p) { k<<<1, 32>>>(p); }
} // namespace full

// One kernel with a hazard is enough, but the user may know better.
// CHECK-LABEL:  mixed::f: rewritten
// CHECK:        stack: local (kernel 'mixed::risky' is launched with dynamic shared memory)
// SHARED-LABEL: mixed::f: rewritten
// SHARED:       stack: shared (as asked)
namespace mixed {
__device__ int f(int n) { return BODY(f); }
__global__ void safe(int *p) { *p = f(*p); }
__global__ void risky(int *p) { *p = f(*p); }
void launch(int *p) { safe<<<1, 64>>>(p), risky<<<1, 64, 1024>>>(p); }
} // namespace mixed

// CHECK-LABEL: unreached::f: rewritten
// CHECK:       stack: local (it is reached by no kernel in this file)
namespace unreached {
__device__ int f(int n) { return BODY(f); }
} // namespace unreached

// Both instantiations would use the same words at once.
// CHECK-LABEL: reentered::f: rewritten
// CHECK:       stack: local (it may be entered again while it runs)
// WARNING:     warning: 'reentered::f' gets a local stack, because it may be entered again
namespace reentered {
template <bool kOuter> __device__ int f(int n) {
  if constexpr (kOuter)
    n -= f<false>(n) & 1;
  return BODY(f<kOuter>);
}
__global__ void k(int *p) { *p = f<true>(*p); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace reentered
