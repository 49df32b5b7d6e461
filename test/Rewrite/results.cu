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

// Some of the loop's types exist only where their branch is compiled.
struct Sized {
  using Count = long;
  __device__ Count size() const { return 3; }
};
template <class T> __device__ long guarded(T value, int n) {
  if (n == 0)
    return 1;
  if constexpr (__is_class(T)) {
    typename T::Count before = value.size() + n;
    auto size = value.size();
    return value.size() * guarded(value, n - 1) / 2 + before - size;
  } else {
    return guarded(value, n - 1) / 2 + value;
  }
}

// CHECK-LABEL: __device__ int unnamedTypes(int n) {
// CHECK:       using ur_Unnamed1 = union { int whole; short half; };
// CHECK:       /* in twos */
__device__ int unnamedTypes(int n) {
  // clang-format off
  union { int whole; short half; } both = {n};
  struct Named { int x; } first = {n}, *second = &first;
  // clang-format on
  enum { Low, High } level = n > 2 ? High : Low;
  int /* in twos */ step = 2;
  if (n > 0)
    step += unnamedTypes(n - 1);
  return mix(both.whole + second->x, step) + (level == High);
}

// The outermost return destroys the inner result before the argument it came from.
__device__ Noisy afterArgument(int n, Noisy own) {
  if (n == 0)
    return Noisy(7);
  return Noisy(afterArgument(n - 1, own).get() + own.get());
}

__device__ void test() {
  SHOW(afterArgument(2, Noisy(1)).get());
  SHOW(guarded(Sized(), 4) + guarded(5, 4));
  SHOW(unnamedTypes(4));
  SHOW(sum(2).get());
  SHOW(forwarded(3, Noisy(1)).get());
  SHOW(discarded(3).get());
  SHOW(immovable(5).value);
  const char letters[] = "abcdef";
  const float reals[] = {1.5f, 2, 3, 4};
  SHOW(deduced(letters, 5));
  SHOW(deduced(reals, 3));
}
