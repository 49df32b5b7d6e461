// Every architecture of nvcc is known, with its suffix.

// RUN: touch %t.cpp
// RUN: %nvcc --list-gpu-code | sed 's/.*/--gpu=&:48/' \
// RUN:   | xargs -I GPU %unrecurse GPU --report --host %t.cpp
// RUN: %unrecurse --report %s -- -arch=sm_121f | FileCheck %s
// RUN: %unrecurse --report %s -- -arch=sm_88 | FileCheck %s
// CHECK: 14336

// RUN: %unrecurse --report --gpu=sm_90a:132 %s -- -arch=sm_90a 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SUFFIX --implicit-check-not=warning
// SUFFIX: registers

// unrecurse: max-depth=200
__device__ int walk(const int *t, int n) {
  return n < 0 ? 0 : walk(t, t[2 * n]) * 3 + walk(t, t[2 * n + 1]) + 1;
}
__global__ void kernel(const int *t, int *out) { *out = walk(t, threadIdx.x); }
void launch() { kernel<<<1, 128>>>(nullptr, nullptr); }

#ifdef __CUDA_ARCH__
#if __CUDA_ARCH__ == 900
__global__ void fence() { asm volatile("wgmma.fence.sync.aligned;"); }
#endif
#endif
