// Each work-item sorts 64 keys of its own: a long inner loop between the calls.
#include "harness.hpp"

int partition(int *keys, int lo, int hi) {
  int pivot = keys[hi], end = lo;
  for (int i = lo; i < hi; i++) {
    int key = keys[i];
    if (key < pivot)
      keys[i] = keys[end], keys[end++] = key;
  }
  keys[hi] = keys[end], keys[end] = pivot;
  return end;
}

void quicksort(int *keys, int lo, int hi) {
  if (lo >= hi)
    return;
  int pivot = partition(keys, lo, hi);
  quicksort(keys, lo, pivot - 1);
  quicksort(keys, pivot + 1, hi);
}

int main() {
  return compare(kItems, [](int item) {
    int keys[64];
    for (int i = 0; i < 64; i++)
      keys[i] = mix(item * 64 + i) >> 1;
    quicksort(keys, 0, 63);
    unsigned hash = 0;
    for (int key : keys)
      hash = hash * 31 + key;
    return hash;
  });
}
