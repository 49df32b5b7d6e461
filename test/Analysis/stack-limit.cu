// A local stack grows with the limit that the program sets, if that is known.
// RUN: %exits 1 %unrecurse --check --report --stack=local %s -- -DLIMIT=8192 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=RAISED
// RUN: %exits 1 %unrecurse --check --report --stack=local %s -- -DLIMIT=bytes 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN
// RUN: %exits 1 %unrecurse --check --report --stack=local %s -- -DLIMIT=8192 -DWORDS=1024 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=ARRAY

// RAISED: memory: {{.*}}, {{[78][0-9][0-9][0-9]}} local per thread
// UNKNOWN: memory: {{.*}}, {{[0-9][0-9][0-9]}} local per thread
// ARRAY: memory: {{.*}}, {{[34][0-9][0-9][0-9]}} local per thread

#ifndef WORDS
#define WORDS 1
#endif

__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }

__global__ void kernel(int *p) {
  int words[WORDS] = {};
  *p = f(words[*p]);
}

void launch(int *p, size_t bytes) {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes);
  cudaDeviceSetLimit(cudaLimitStackSize, 16384);
  cudaDeviceSetLimit(cudaLimitStackSize, LIMIT);
  kernel<<<1, 64>>>(p);
}
