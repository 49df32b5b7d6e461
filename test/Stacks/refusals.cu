// A kind whose needs are plainly not met is refused, or replaced, with the reason.
// RUN: %unrecurse %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:

// CHECK-DAG: 'stack=pool' cannot hand its frames to other threads: they point to 'mine', in a thread's local memory
// CHECK-DAG: warning: {{.*}}'handsDown'
// unrecurse: stack=pool
__device__ void handsDown(int *above, int n) {
  int mine = *above + 1;
  for (int i = 0; i < n; i++)
    handsDown(&mine, i);
}

// CHECK-DAG: 'stack=pool' needs a function that returns nothing or an integer reduction
// CHECK-DAG: warning: {{.*}}'rounds'
// unrecurse: stack=pool
__device__ float rounds(int n) { return n < 2 ? 0.1f : rounds(n - 1) + rounds(n - 2); }

// CHECK-DAG: 'stack=pool' would let it write memory before its calls are done
// CHECK-DAG: warning: {{.*}}'merges'
// unrecurse: stack=pool
__device__ void merges(int *sums, int i) {
  if (i > 100)
    return;
  merges(sums, 2 * i);
  merges(sums, 2 * i + 1);
  sums[i] = sums[2 * i] + sums[2 * i + 1];
}

// CHECK-DAG: 'stack=pool' cannot run a barrier or a warp intrinsic for another thread
// CHECK-DAG: warning: {{.*}}'waits'
// unrecurse: stack=pool
__device__ void waits(int n) {
  __syncthreads();
  if (n > 0)
    waits(n - 1), waits(n - 2);
}

// CHECK-DAG: 'stack=block' would keep one 'own' for all threads
// CHECK-DAG: warning: {{.*}}'differs'
// unrecurse: stack=block
__device__ void differs(int *cells, int n) {
  int own = cells[threadIdx.x];
  if (n > 0)
    differs(cells, n - 1);
  cells[threadIdx.x] += own;
}

// CHECK-DAG: warning: 'again' gets a local stack, because it may be entered again while it runs
// unrecurse: stack=block
template <bool kOuter> __device__ int again(int n) {
  if constexpr (kOuter)
    n -= again<false>(n) & 1;
  return n < 2 ? n : again<kOuter>(n / 2) / 2 - n;
}
__global__ void kernel(int *p) { *p = again<true>(*p); }

// CHECK-DAG: warning: 'calledBack' gets a local stack, because it may be entered again
__device__ int helper(int n);
// unrecurse: stack=shared
__device__ int calledBack(int n) { return n < 2 ? n : calledBack(n / 2) / 2 - helper(n); }
__device__ int helper(int n) {
#ifdef CALLS_BACK
  n += calledBack(n - 1);
#endif
  return n;
}
