// Quicksort of keys that are sorted already, falling in one block and rising in
// the other.
#include "harness.cuh"

constexpr int kKeys = 16384;

// In a sorted range it moves nothing, and each call is one key smaller than its
// caller.
__device__ int partition(int *keys, int lo, int hi) {
  int pivot = keys[hi], end = lo;
  for (int i = lo; i < hi; i++) {
    int key = keys[i];
    if (key < pivot)
      keys[i] = keys[end], keys[end++] = key;
  }
  keys[hi] = keys[end], keys[end] = pivot;
  return end;
}

// unrecurse: smallest-first=hi-lo max-depth=16
__device__ void quicksort(int *keys, int lo, int hi) {
  if (lo >= hi)
    return;
  int pivot = partition(keys, lo, hi);
  quicksort(keys, lo, pivot - 1);
  quicksort(keys, pivot + 1, hi);
}

__global__ void kernel(int *out) {
  int *keys = out + blockIdx.x * kKeys;
  for (int i = 0; i < kKeys; i++)
    keys[i] = blockIdx.x == 0 ? i : kKeys - 1 - i;
  quicksort(keys, 0, kKeys - 1);
}

int main() {
  int *result;
  measure<int>(
      2 * kKeys, [&](int *out) { kernel<<<2, 1>>>(result = out); }, /*runs=*/1);
  std::vector<int> keys(2 * kKeys);
  check(cudaMemcpy(keys.data(), result, keys.size() * sizeof(int),
                   cudaMemcpyDeviceToHost));
  for (int i = 0; i < 2 * kKeys; i++)
    if (keys[i] != i % kKeys)
      return 1;
}
