// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The frame of a generated program, which builds as CUDA, SYCL and plain C++.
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
constexpr int kThreads = 1024, kPatience = 30;
#define THREAD                                                                 \
  ((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#elif defined(SYCL_LANGUAGE_VERSION)
#include <sycl/sycl.hpp>
// The first launch compiles every kernel.
constexpr int kThreads = 6, kPatience = 600;
#define THREAD sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0)
#else
constexpr int kThreads = 6, kPatience = 10;
int THREAD;
#endif

#ifdef SYCL_LANGUAGE_VERSION
sycl::ext::oneapi::experimental::device_global<Trace[kThreads]> traces;
#else
__device__ Trace traces[kThreads];
#endif
__device__ int thread() { return THREAD; }

//@ cases

template <class Case> __global__ void kernel() {
  traces[thread()] = {};
  U result = Case::enter(thread() * 2654435761u >> 7);
  traces[thread()].result = result;
}

char line[512];

void describe(const Trace *all, int threads) {
  Trace sum = {};
  for (const Trace *one = all; one != all + threads; ++one)
    sum = {sum.result * 31 + one->result, sum.hash * 31 + one->hash,
           sum.built + one->built, sum.destroyed + one->destroyed};
  sprintf(line + strlen(line), "result=%x trace=%x built=%u destroyed=%u",
          sum.result, sum.hash, sum.built, sum.destroyed);
}

#ifdef __CUDACC__
// From small to large, so that a launch that fails changes no later result.
// They are not const, so the tool cannot know them.
dim3 blockSizes[] = {{24, 4}, {129}, {8, 64}, {700}, {1024}};

U blocksOf(dim3 block) { return kThreads / (block.x * block.y); }

void collect(dim3 block) {
  static Trace all[kThreads];
  cudaError_t error = cudaGetLastError();
  if (error == cudaErrorLaunchOutOfResources) {
    strcat(line, "result=none");
  } else if (error || (error = cudaMemcpyFromSymbol(all, traces, sizeof all))) {
    fprintf(stderr, "error: %s in blocks of %u\n", cudaGetErrorString(error),
            block.x * block.y);
    exit(1);
  } else {
    describe(all, blocksOf(block) * block.x * block.y);
  }
  sprintf(line + strlen(line), " in blocks of %u; ", block.x * block.y);
}

template <class Case> void report() {
  for (dim3 block : blockSizes) {
    kernel<Case><<<blocksOf(block), block>>>();
    collect(block);
  }
}
#elif defined(SYCL_LANGUAGE_VERSION)
sycl::queue queue{sycl::property::queue::in_order()};

template <class Case> void report() {
  Trace all[kThreads];
  queue.parallel_for(sycl::nd_range<1>(kThreads, kThreads), [](sycl::nd_item<1>) { kernel<Case>(); });
  queue.memcpy(all, traces).wait();
  describe(all, kThreads);
}
#else
template <class Case> void report() {
  for (THREAD = 0; THREAD < kThreads; ++THREAD)
    kernel<Case>();
  describe(traces, kThreads);
}
#endif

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
    alarm(kPatience); // Ends a case that hangs.
    line[0] = 0;
    cases[i]();
    puts(line);
    fflush(stdout);
  }
}
