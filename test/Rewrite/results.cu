// A result that cannot be copied unnoticed is built where its caller wants it.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ Noisy sum(int n) {
// CHECK:       if (!ur_out) return Noisy(1);
// CHECK-NEXT:  ::new (unrecurse::Place{ur_out}) Noisy(Noisy(1));
__device__ Noisy sum(int n) {
  if (n == 0)
    return Noisy(1);
  Noisy left = sum(n - 1);
  const Noisy &right = sum(n - 1);
  return Noisy(left.get() + right.get() + sum(0).get());
}

// The innermost call builds the outermost's result, and then the guards go.
__device__ Noisy forwarded(int n, Noisy seed) {
  Noisy guard(100 + n);
  return n == 0 ? seed : forwarded(n - 1, Noisy(seed.get() * 2));
}

__device__ Noisy discarded(int n) {
  for (int i = 0; i < n; ++i) {
    discarded(i);
    for (int j = 0; j < n; ++j) {
      Noisy inner(50 + j);
      if (i + j == 3)
        return Noisy(inner.get());
    }
  }
  return Noisy(n);
}

struct Immovable {
  __device__ Immovable(int value) : value(value), self(this) { trace('i', value); }
  Immovable(Immovable &&) = delete;
  __device__ ~Immovable() { trace('d', self == this ? value : -1); }
  int value;
  const Immovable *volatile self;
};
__device__ Immovable immovable(int n) {
  if (n < 2)
    return {n};
  if (n == 4)
    return immovable(3);
  return immovable(n - 1).value + immovable(n - 2).value;
}

template <class T> __device__ auto deduced(const T *values, int n) {
  if (n == 0)
    return values[0] + values[1];
  return deduced(values, n - 1) * 2 - values[n];
}

__device__ void test() {
  SHOW(sum(2).get());
  SHOW(forwarded(3, Noisy(1)).get());
  SHOW(discarded(3).get());
  SHOW(immovable(5).value);
  const char letters[] = "abcdef";
  const float reals[] = {1.5f, 2, 3, 4};
  SHOW(deduced(letters, 5));
  SHOW(deduced(reals, 3));
}
