// `auto` takes no shared memory for a function that unseen kernels may reach.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s
// RUN: %exits 1 %unrecurse --check --report %s -- -rdc=true 2>/dev/null | FileCheck %s --check-prefix=RDC
// RUN: cp %s %t.cuh
// RUN: %exits 1 %unrecurse --check --report %t.cuh 2>/dev/null | FileCheck %s --check-prefix=HEADER
// HEADER-NOT: stack: shared
// HEADER: stack: local (it is defined in a header)
// HEADER-NOT: stack: shared

// RDC-LABEL: : exported::f: rewritten
// RDC: stack: local (it is visible to other files under -rdc)
// CHECK-LABEL: : exported::f: rewritten
// CHECK: stack: shared
namespace exported {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace exported

// RDC-LABEL: : internal::f: rewritten
// RDC: stack: shared
// CHECK-LABEL: : internal::f: rewritten
// CHECK: stack: shared
namespace internal {
static __device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace internal

// RDC-LABEL: : wrapped::f: rewritten
// RDC: stack: local (it is reached from 'wrapped::g', which is visible to other files under -rdc)
// CHECK-LABEL: : wrapped::f: rewritten
// CHECK: stack: shared
namespace wrapped {
static __device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__device__ int g(int n) { return f(n); }
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace wrapped

// RDC-LABEL: : callsOut::f: rewritten
// RDC: stack: local (kernel 'callsOut::k' may call device code in another file)
// CHECK-LABEL: : callsOut::f: rewritten
// CHECK: stack: local
namespace callsOut {
static __device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__device__ int external(int);
__global__ void k(int *p) { *p = f(external(*p)); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace callsOut

// CHECK-LABEL: : taken::f: rewritten
// CHECK: stack: local (it has its address taken)
namespace taken {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__device__ int (*pointer)(int) = f;
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace taken

// CHECK-LABEL: : otherArch::f: rewritten
// CHECK: stack: local (it is reached from 'otherArch::entry', which is named in code that was not parsed)
namespace otherArch {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
__device__ int entry(int n) { return f(n); }
#if __CUDA_ARCH__ < 100
__global__ void old(int *p) { *p = entry(*p); }
#endif
__global__ void k(int *p) { *p = f(*p); }
void launch(int *p) { k<<<1, 64>>>(p); }
} // namespace otherArch

// CHECK-LABEL: : unreached::f: rewritten
// CHECK: stack: local (it is reached by no kernel in this file)
namespace unreached {
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
} // namespace unreached

// RDC-LABEL: : calledBack: rewritten
// RDC: stack: local (it may be entered again while it runs)
__device__ int external(int);
__device__ int calledBack(int n) {
  return n < 2 ? external(n) : calledBack(n - 1) / 2 - calledBack(n - 2);
}
