// Stacks in the arena are safe in concurrent kernels and in graphs, on every GPU, and
// the host can supply the arena. Memory is given back, or the launches would use it up.
// RUN: %unrecurse --strict %s -o %t.cu -- -I%runtime
// RUN: %nvcc %if gpu %{ -arch=native %} -Werror=all-warnings -I%runtime -DUNRECURSE_ARENA_BYTES=4194304 %t.cu -o %t.gpu
// RUN: %if gpu %{ %t.gpu | FileCheck %s %}
// RUN: %if sanitize %{ compute-sanitizer --error-exitcode=1 %t.gpu %}

// CHECK:      streams: 0 wrong, no error
// CHECK-NEXT: graph: 0 wrong, no error
// CHECK-NEXT: too small: invalid argument
// CHECK-NEXT: sized: 0 wrong, no error
// CHECK-NEXT: supplied: 0 wrong, no error
// CHECK-NEXT: built in again: 0 wrong, no error

#include <stdio.h>
#include <unrecurse/stack.cuh>

// Keeps `x` from being a counter, which would not be saved.
__device__ unsigned next(unsigned x) { return x + 1; }

// Both give the sum of the `n` numbers from `x` on.
// unrecurse: stack=global
__device__ unsigned inGlobal(unsigned x, int n) {
  return n == 0 ? 0 : ~(~inGlobal(next(x), n - 1) - x);
}
__device__ unsigned inAuto(unsigned x, int n) {
  return n == 0 ? 0 : ~(~inAuto(next(x), n - 1) - x);
}

__device__ unsigned wrong;

__global__ void kernel(unsigned n) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, right = n * x + n * (n - 1) / 2;
  if (inGlobal(x, n) != right || inAuto(x, n) != right)
    atomicAdd(&wrong, 1);
}

void report(const char *what) {
  unsigned count = 1;
  cudaError_t status = cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(&count, wrong, sizeof count);
  printf("%s: %u wrong, %s\n", what, count, cudaGetErrorString(status));
}

void runOnDevice() {
  cudaStream_t streams[4];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  for (int i = 0; i < 40; i++)
    kernel<<<2, 64, 0, streams[i % 4]>>>(600);
  report("streams");

  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  kernel<<<2, 64, 0, streams[0]>>>(600);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&instance, graph, 0);
  for (int i = 0; i < 20; i++)
    cudaGraphLaunch(instance, streams[i % 4]);
  report("graph");

  printf("too small: %s\n", cudaGetErrorString(unrecurse::setArena(100)));
  unrecurse::setArena(32 << 20);
  kernel<<<8, 128>>>(2000);
  report("sized");

  void *memory;
  cudaMalloc(&memory, 32 << 20);
  unrecurse::setArena(memory, 32 << 20);
  kernel<<<8, 128>>>(2000);
  report("supplied");

  unrecurse::setArena(nullptr, 0);
  cudaFree(memory);
  kernel<<<2, 64>>>(600);
  report("built in again");
}

int main() {
  int devices = 0;
  cudaGetDeviceCount(&devices);
  for (int device = 0; device < devices; device++) {
    cudaSetDevice(device);
    runOnDevice();
  }
}
