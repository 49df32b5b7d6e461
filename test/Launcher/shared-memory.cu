// If ptxas finds too little shared memory, the launcher tries again without.
// RUN: %unrecurse --strict --report %s -- -arch=sm_90 | FileCheck %s --check-prefix=PLAN
// RUN: %unrecurse --strict %nvcc -arch=sm_90 -cubin -Xptxas -v %s -o %t.cubin 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error --implicit-check-not=warning
// PLAN: stack: shared
// CHECK: 49152 bytes smem

// OptiX has none in the first place.
// RUN: %unrecurse --strict --report %nvcc --optix-ir %s -o %t.optixir -DOPTIX 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OPTIX
// RUN: test -s %t.optixir
// OPTIX: stack: local ({{.*}}OptiX

// The tool sees the small size, and nvcc the large one.
#if __has_builtin(__builtin_bitreverse8) // only Clang
constexpr int Words = 1;
#else
constexpr int Words = 48 * 1024 / 4;
#endif

__device__ int walk(int n) { return n < 2 ? n : walk(n - 1) / 2 - walk(n - 2); }

__global__ void kernel(int *data) {
#ifndef OPTIX
  __shared__ int tile[Words];
  tile[data[1]] = data[2];
  __syncthreads();
  data[3] = tile[data[4]];
#endif
  data[0] = walk(data[0]);
}

void launch(int *data) { kernel<<<1, 64>>>(data); }
