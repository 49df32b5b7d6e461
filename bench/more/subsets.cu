// Subset sum: a search that ends at its first success, in blocks of 96.
#include "harness.cuh"

__device__ bool reaches(const int *weights, int count, int target) {
  if (target == 0)
    return true;
  if (count == 0 || target < 0)
    return false;
  return reaches(weights, count - 1, target - weights[count - 1]) ||
         reaches(weights, count - 1, target);
}

constexpr int kSearches = 96 << 12;

__global__ void kernel(const int *weights, int count, int *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] = reaches(weights, count, mix(thread) % 6000);
}

int main() {
  std::vector<int> sizes;
  for (int i = 0; i < 13; i++)
    sizes.push_back(100 + mix(i) % 1000);
  int *weights = upload(sizes);
  return measure<int>(kSearches, [=](int *out) {
    kernel<<<kSearches / 96, 96>>>(weights, 13, out);
  });
}
