// Where a directive may stand. It overrides the command line.
// RUN: %exits 1 %unrecurse --check --report --stack=local --max-depth=99 %s 2>/dev/null | FileCheck %s
// RUN: sed 's/$/\r/' %s > %t.cu
// RUN: %exits 1 %unrecurse --check --report --stack=local --max-depth=99 %t.cu 2>/dev/null | FileCheck %s

// CHECK-LABEL: : none: rewritten
// CHECK: stack: local (as asked)
// CHECK: max depth: 99
__device__ int none(int n) { return n ? none(n - 1) / 2 - n : 0; }

// CHECK-LABEL: : amongComments: rewritten
// CHECK: stack: shared (as asked)
// CHECK: max depth: 24

/// Documentation may come before it,
// unrecurse: stack=shared max-depth=24 block-size=64
/// and after it. A name like the next is no directive.
// unrecurse::Stack
[[nodiscard]] static __device__ int amongComments(int n) {
  return n ? amongComments(n - 1) / 2 - n : 0;
}

// CHECK-LABEL: : Tree::height: rewritten
// CHECK: max depth: 7
struct Tree {
  Tree *left;
  /* unrecurse: max-depth=7 */ __device__ int height(int n);
};
__device__ int Tree::height(int n) { return left ? left->height(n) / 2 - n : 0; }

// CHECK-LABEL: : generic: skipped
/**
 * unrecurse: skip
 */
template <class T> __device__ T generic(T n) { return n ? generic(n - 1) : 0; }
template __device__ int generic(int);

// CHECK-LABEL: : configured: rewritten
// CHECK: max depth: 5
#ifdef LARGE
// unrecurse: max-depth=500
#else
// unrecurse: max-depth=5
#endif
extern "C" __device__ int configured(int n) { return n ? configured(n - 1) / 2 - n : 0; }

// One member speaks for its cycle.
// CHECK-LABEL: : even, odd: skipped
// unrecurse: skip
__device__ bool odd(int n);
__device__ bool even(int n) { return n == 0 || odd(n - 1); }
__device__ bool odd(int n) { return n != 0 && even(n - 1); }
