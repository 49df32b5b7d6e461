// A directive that would have no effect, or an unclear one, is an error.
// RUN: %exits 2 %unrecurse --check %s 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[#@LINE+1]]:15: error: unknown directive 'max_depth'; did you mean 'max-depth'?
// unrecurse: max_depth=4
__device__ void f0();

// CHECK: :[[#@LINE+1]]:15: error: unknown directive 'please'; expected one of skip, stack, max-depth, block-size
// unrecurse: please
__device__ void f1();

// CHECK: :[[#@LINE+1]]:15: error: unknown stack kind 'shraed'; did you mean 'shared'?
// unrecurse: stack=shraed
__device__ void f2();

// CHECK: :[[#@LINE+1]]:15: error: 'stack' needs a value, as in 'stack=local'
// unrecurse: stack = local
__device__ void f3();

// CHECK: :[[#@LINE+1]]:15: error: 'skip' takes no value
// unrecurse: skip=yes
__device__ void f4();

// CHECK: :[[#@LINE+1]]:27: error: 'max-depth' must be a number from 1 to 1073741824, not '0'
// unrecurse: stack=local max-depth=0
__device__ void f5();

// CHECK: :[[#@LINE+1]]:15: error: 'block-size' must be a number from 1 to 1024, not '2048'
// unrecurse: block-size=2048
__device__ void f6();

// CHECK: :[[#@LINE+1]]:4: error: empty directive
// unrecurse:
__device__ void f9();

// unrecurse: stack=local
__device__ bool odd(int n);
__device__ bool even(int n) { return n == 0 || odd(n - 1); }
// CHECK: :[[#@LINE+1]]:15: error: 'stack=shared' conflicts with 'stack=local', given for the same cycle at {{.*}}:[[#@LINE-3]]:15
// unrecurse: stack=shared
__device__ bool odd(int n) { return n != 0 && even(n - 1); }

// CHECK: :[[#@LINE+1]]:4: error: directive belongs to no function
// unrecurse: skip
__device__ int variable;

// CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: directive belongs to no function
__device__ void trailed(); // unrecurse: skip
__device__ void inBody() {
  // CHECK: :[[#@LINE+1]]:6: error: directive belongs to no function
  // unrecurse: skip
  trailed();
}

#if 0
// unrecurse: not even read
#endif

// CHECK: :[[#@LINE+1]]:4: error: directive belongs to no function
// unrecurse: skip
