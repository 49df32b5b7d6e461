// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The frame of a generated program, which builds as CUDA and as plain C++.
// It prints a line for each case, from the one that its argument numbers.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

using U = unsigned;
struct Trace {
  U result, hash, built, destroyed;
};

#ifdef __CUDACC__
constexpr int kThreads = 192;
#define THREAD ((blockIdx.x * blockDim.y + threadIdx.y) * 24 + threadIdx.x)
#define LAUNCH(function, out)                                                  \
  function<<<2, dim3(24, 4)>>>();                                              \
  if (cudaError_t error = cudaMemcpyFromSymbol(out, traces, sizeof out))       \
  exit(fprintf(stderr, "error: %s\n", cudaGetErrorString(error)) ? 1 : 2)
#else
constexpr int kThreads = 6;
int THREAD;
#define LAUNCH(function, out)                                                  \
  for (THREAD = 0; THREAD < kThreads; ++THREAD)                                \
    function();                                                                \
  memcpy(out, traces, sizeof out)
#endif

__device__ Trace traces[kThreads];
__device__ int thread() { return THREAD; }

//@ cases

template <class Case> __global__ void kernel() {
  traces[thread()] = {};
  U result = Case::enter(thread() * 2654435761u >> 7);
  traces[thread()].result = result;
}

template <class Case> void report() {
  static Trace all[kThreads];
  LAUNCH(kernel<Case>, all);
  Trace sum = {};
  for (const Trace &one : all)
    sum = {sum.result * 31 + one.result, sum.hash * 31 + one.hash,
           sum.built + one.built, sum.destroyed + one.destroyed};
  printf("result=%x trace=%x built=%u destroyed=%u\n", sum.result, sum.hash,
         sum.built, sum.destroyed);
  fflush(stdout);
}

int main(int argc, char **argv) {
#ifdef NATIVE_STACK
  if (cudaDeviceSetLimit(cudaLimitStackSize, NATIVE_STACK))
    return fputs("error: cannot raise the stack limit\n", stderr), 1;
#endif
  void (*const cases[])() = {
      //@ reports
  };
  for (U i = argc > 1 ? atoi(argv[1]) : 0; i < sizeof cases / sizeof *cases;
       ++i) {
    alarm(10); // Ends a case that hangs.
    cases[i]();
  }
}
