// Binary search: two tail calls.
#include "harness.cuh"

__device__ int find(const unsigned *keys, int lo, int hi, unsigned key) {
  if (lo >= hi)
    return lo;
  int mid = (lo + hi) / 2;
  if (keys[mid] < key)
    return find(keys, mid + 1, hi, key);
  return find(keys, lo, mid, key);
}

__global__ void kernel(const unsigned *keys, int count, int *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int i = 0; i < 128; i++)
    sum += find(keys, 0, count, mix(thread * 128 + i));
  out[thread] = sum;
}

int main() {
  std::vector<unsigned> sorted;
  for (int i = 0; i < 10000; i++)
    sorted.push_back(mix(i));
  std::sort(sorted.begin(), sorted.end());
  unsigned *keys = upload(sorted);
  return measure<int>(kThreads, [=](int *out) {
    kernel<<<kThreads / kBlock, kBlock>>>(keys, 10000, out);
  });
}
