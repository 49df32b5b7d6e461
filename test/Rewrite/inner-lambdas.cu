// A local lambda that calls its function back is expanded at each of its calls.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ int twice(int n) {
// CHECK-NOT:   {{visit|twice\(}}
// CHECK:       // Goes with the body.
// CHECK-NOT:   {{visit|twice\(}}
// CHECK:       {{^}}}
__device__ int twice(int n) {
  int total = n;
  auto visit = [&](int n) {
    // Goes with the body.
    for (int i = 0; i < 2; ++i)
      if (n + i < 1)
        return i;
    total = mix(total, twice(n - 1));
    return n;
  };
  visit(n - 2);
  return mix(total, visit(n));
}

// The closure's copies are made once, and are its own.
__device__ int copies(int n, const int &start) {
  if (n == 0)
    return start;
  int count = start, seen = 0;
  auto next = [=, &seen]() mutable { seen += copies(n - 1, ++count) + start; };
  count = 1000;
  next();
  next();
  return mix(seen, count);
}

__device__ Noisy objects(int n) {
  Noisy guard(n);
  if (n == 0)
    return Noisy(7);
  const auto below = [&](Noisy own, const Noisy &bound) {
    Noisy inner(own.get() + bound.get());
    return objects(n - 1);
  };
  auto outer = [&below](int k) -> int { return below(Noisy(k), Noisy(2)).get(); };
  trace('o', outer(n));
  return [&] { return below(guard, guard); }();
}

struct Tree {
  // A closure that does not recurse keeps the `this` of its own call.
  // CHECK-LABEL: __device__ int &deepest(int depth) {
  // CHECK:       [&, ur_this]
  __device__ int &deepest(int depth) {
    auto scaled = [&] { return value * depth; };
    auto descend = [this, depth](Tree *child) -> int & {
      return child ? child->deepest(depth + 1) : value;
    };
    descend(left) += scaled();
    value += scaled();
    return descend(right);
  }
  int value;
  Tree *left, *right;
};

template <class T> __device__ T generic(T x, int n) {
  auto step = [&](T y) -> T { return n == 0 ? y : T(generic(y, n - 1) + x); };
  auto show = [&] { trace('g', int(step(x))); };
  show();
  return step(T(x * 3));
}

__device__ int newCaptures(int n, int *above) {
  int total = n, own = ++*above;
  auto step = [n = n - 1, &sum = total, at = &own, calls = trace('c', 0)]() mutable {
    sum += newCaptures(n--, at) + ++calls;
  };
  if (n > 0)
    step(), step();
  return mix(total, n + own);
}

__device__ void test() {
  int top = 0;
  SHOW(newCaptures(3, &top));
  SHOW(twice(5));
  SHOW(copies(3, 1));
  SHOW(objects(2).get());
  Tree leaf = {3, nullptr, nullptr}, middle = {5, &leaf, nullptr}, root = {7, &middle, &leaf};
  SHOW(root.deepest(1));
  SHOW(generic(2, 2) + generic<unsigned char>(200, 2));
}
