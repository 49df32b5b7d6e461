// A bitonic sort that each block does together, with barriers between the
// levels.
#include "harness.cuh"

constexpr int kKeys = 4096;

__device__ void merge(unsigned *keys, int count, bool rising) {
  for (int stride = count / 2; stride != 0; stride /= 2) {
    for (int pair = threadIdx.x; pair < count / 2; pair += blockDim.x) {
      int i = 2 * pair - (pair & (stride - 1));
      unsigned a = keys[i], b = keys[i + stride];
      if ((a > b) == rising)
        keys[i] = b, keys[i + stride] = a;
    }
    __syncthreads();
  }
}

__device__ void sort(unsigned *keys, int first, int count, bool rising) {
  if (count == 1)
    return;
  sort(keys, first, count / 2, true);
  sort(keys, first + count / 2, count / 2, false);
  merge(keys + first, count, rising);
}

__global__ void kernel(int count, unsigned *out) {
  __shared__ unsigned keys[kKeys];
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    keys[i] = mix(blockIdx.x * count + i);
  __syncthreads();
  sort(keys, 0, count, true);
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    out[blockIdx.x * count + i] = keys[i];
}

int main() {
  return measure<unsigned>(1024 * kKeys, [](unsigned *out) {
    kernel<<<1024, kBlock>>>(kKeys, out);
  });
}
