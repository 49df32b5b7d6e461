// In a configuration where one function of a cycle keeps its own body, it enters
// the loop anew, so the loop cannot keep its frames in the thread's shared memory.
// RUN: %unrecurse --strict --report %s -o %t.cu -- -I%support -I%S | FileCheck %s
// DEFINE: %{cpu} = %cxx -std=c++17 -x c++ -D__device__= -D__host__= -DOTHER -I%S -I%support -I%runtime
// RUN: %{cpu} %s -o %t.old && %t.old > %t.expected
// RUN: %{cpu} %t.cu -o %t.new && %t.new | diff %t.expected -

#include "Inputs/trace.cuh"

// CHECK: stack: local (it may be entered again while it runs)
__device__ int second(int n);
__device__ int first(int n) { return n <= 0 ? 1 : mix(n, first(n - 2)) + mix(second(n - 1), n); }
__device__ int second(int n) {
#ifdef OTHER
  return first(n) + 2;
#else
  return first(n) + 1;
#endif
}

__device__ void test() { SHOW(first(9)); }
