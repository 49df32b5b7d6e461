// The built-in variables have nvcc's types, so they can be copied and bound.

// RUN: %unrecurse --strict %s -o %t.cu 2>&1 | count 0
// RUN: %nvcc -Werror=all-warnings -I%runtime -G -ptx %t.cu -o %t.ptx
// RUN: %python %support/ptx_calls.py %t.ptx

// They are the same after a call, so no frame holds them.
// RUN: %unrecurse --report %s -o %t.cu 2>&1 | FileCheck %s
// CHECK: steady: rewritten
// CHECK: frame: 4 bytes{{$}}

#include <device_launch_parameters.h>
#include <type_traits>

static_assert(std::is_same<decltype(threadIdx), const uint3>::value, "");
static_assert(std::is_same<decltype(gridDim), const dim3>::value, "");

template <class Vector> __device__ unsigned sum(Vector v) { return v.x + v.y; }
__device__ unsigned pick(uint3 index, unsigned rest) { return index.x ^ rest; }
__device__ unsigned pick(dim3 size, unsigned rest) { return size.y ^ rest; }

__device__ unsigned steady(unsigned n) {
  return n ? pick(threadIdx, blockDim.x - steady(n - 1)) / n : 0;
}

__device__ unsigned copies(unsigned n) {
  auto size = blockDim;
  size.x += n;
  const auto &index = n % 2 ? threadIdx : blockIdx;
  const uint3 &block = blockIdx;
  return n ? copies(n - 1) / sum(size) + index.x + block.y + sum(gridDim) : 0;
}

__device__ unsigned binds(const uint3 &index, const unsigned &x, unsigned n) {
  if (n == 0)
    return &x == &index.x;
  return binds(threadIdx, blockIdx.x, n - 1) / x + index.y;
}

__global__ void kernel(unsigned *out) {
  *out = steady(*out) + copies(*out) + binds(blockIdx, threadIdx.x, *out);
}
