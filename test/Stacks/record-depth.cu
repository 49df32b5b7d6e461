// The recorded depth is the least max-depth that the program runs with.
// RUN: %unrecurse --strict --max-depth=37 %s -o %t.cu -- -I%support
// DEFINE: %{flags} = -DUNRECURSE_RECORD_DEPTH -I%runtime -I%support %t.cu -o %t.run
// RUN: %cxx -x c++ -D__device__= %{flags} && %t.run | FileCheck %s
// RUN: %if gpu %{ %nvcc -arch=native %{flags} && %t.run | FileCheck %s %}

// CHECK:      unrecurse: 'descend' reached depth 5
// CHECK-NEXT: unrecurse: 'descend' reached depth 37
// CHECK-NOT:  unrecurse:

#include "harness.cuh"

__device__ int descend(int n) {
  int half = n / 2;
  return n == 0 ? 1 : half - descend(n - 1) / 2;
}

__device__ int depths[] = {5, 3, 37, 37, 20};

__device__ void test() {
  for (int &depth : depths)
    depth = descend(depth);
}
