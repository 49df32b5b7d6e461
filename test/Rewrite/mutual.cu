// Functions that call each other share one loop, wherever each of them is.
// RUN: %differential %s --std=c++11
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ bool even(int n) {
// CHECK:       unrecurse::Cycle<
// CHECK:       ur_odd::callPart(ur_stack, n - 1);
// CHECK-NOT:   pushFrame
// CHECK-LABEL: __device__ bool odd(int n) {
static __device__ bool odd(int n);
__device__ bool even(int n) { return n == 0 ? true : odd(n - 1); }
static __device__ bool odd(int n) { return n == 0 ? false : even(n - 1); }

namespace lib {
class Tree;
}
namespace app {
__device__ long walk(const lib::Tree &tree, int n, float weight = 2);
}

namespace lib {
class Tree {
  struct Secret {
    int value;
  };
  int bias = 3;
  friend __device__ long app::walk(const Tree &, int, float);
  __device__ int eval(int n) const {
    if (n <= 0)
      return bias;
    Secret secret = {n * bias};
    return mix(int(app::walk(*this, n - 1)), secret.value);
  }

public:
  __device__ int start(int n) const { return eval(n); }
};
} // namespace lib

namespace app {
static __device__ int helper(long x) { return int(x) * 7 + 1; }
__device__ long walk(const lib::Tree &tree, int n, float weight) {
  return tree.eval(n) + helper(n) + long(weight * tree.bias);
}
// Declared later and a better match, so it must not be chosen.
__device__ int helper(int) { return -1; }
} // namespace app

// Overloads, different results, an unnamed parameter, and addresses handed down.
__device__ void visit(int n, int *count);
__device__ double visit(const Noisy &noisy, int n, char) {
  int count = noisy.get();
  visit(n - 1, &count);
  return count * 0.5;
}
__device__ void visit(int n, int *count) {
  Noisy mine(n);
  for (int i = 0; i < n; ++i)
    *count += int(visit(Noisy(i), i, 'x')) + mine.get();
}

// An object passed by value is built once, and destroyed by its caller.
__device__ int second(Noisy noisy, int n);
__device__ int first(Noisy noisy, int n) {
  return n == 0 ? noisy.get() : mix(second(noisy, n - 1), first(noisy, n - 1));
}
__device__ int second(Noisy noisy, int n) { return first(noisy, n) + 1; }

template <class T, int kStep> __device__ T down(T value, int n);
template <class T, int kStep> __device__ T up(T value, int n) {
  return n == 0 ? value : down<T, kStep>(value + kStep, n - 1) * 2;
}
template <class T, int kStep> __device__ T down(T value, int n) {
  return up<T, kStep>(value, n) - value;
}

__device__ void test() {
  SHOW(even(301));
  SHOW(lib::Tree().start(9));
  SHOW(app::walk(lib::Tree(), 4));
  SHOW(visit(Noisy(1), 4, 'y'));
  const Noisy noisy(5);
  SHOW(first(noisy, 2));
  SHOW(up<int, 2>(1, 5));
  SHOW(up<float, 3>(1.5f, 5));
}
