// A default argument is evaluated at each call that omits it, and means what it
// meant where it was declared.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int tickets;
__device__ int nextTicket() { return trace('t', ++tickets); }

// CHECK-LABEL: __device__ int constant(int n, int scale = 2 + 1, const char *name = "x") {
__device__ int constant(int n, int scale = 2 + 1, const char *name = "x") {
  if (n == 0)
    return scale + *name;
  return mix(constant(n - 1), constant(n - 1, scale * 2)) + constant(0, n, "y") * scale;
}

__device__ int withEffect(int n, int ticket = nextTicket()) {
  if (n == 0)
    return ticket;
  return mix(withEffect(trace('a', n - 1)), withEffect(withEffect(0) * 0)) + ticket;
}

__device__ int declaredEarlier(int n, int step = 4);
__device__ int declaredEarlier(int n, int step) {
  return n <= 0 ? step : mix(declaredEarlier(n - step), step);
}

struct Range {
  int lo, hi;
};
__device__ int braces(int n, Range range = {1, 2}, const Range &other = Range{3, 4}) {
  if (n == 0)
    return range.hi + other.lo;
  return mix(braces(n - 1), braces(n - 1, other)) + range.lo + other.hi;
}

__device__ int object(int n, const Noisy &noisy = Noisy(7)) {
  return n == 0 ? 0 : object(n - 1) + noisy.get();
}

__device__ int reference(int n, int &count = tickets) {
  int own = 0;
  ++count;
  return n == 0 ? 0 : reference(n - 1) + reference(n - 1, own) + own;
}

// The inner namespace declares the name only after the default has used it.
__device__ const int base = 100;
namespace inner {
__device__ int hiddenLater(int n, int start = base);
__device__ const int base = 200;
__device__ int hiddenLater(int n, int start) {
  return n == 0 ? start : mix(hiddenLater(n - 1), base);
}
} // namespace inner

struct Walker {
  enum { kStride = 2 };
  __device__ int walk(int n, int stride = kStride) const {
    return n <= 0 ? n : mix(walk(n - stride), stride);
  }
};

template <class T> __device__ T dependent(int n, T start = T(), T step = T(1.5)) {
  return n == 0 ? start + step : dependent<T>(n - 1) * 2 + dependent(n - 1, step);
}

__device__ void test() {
  SHOW(constant(3, 9));
  SHOW(withEffect(2));
  SHOW(declaredEarlier(10, 1));
  SHOW(braces(2, {8, 9}));
  SHOW(object(2, Noisy(1)));
  SHOW(reference(3));
  SHOW(tickets);
  SHOW(inner::hiddenLater(2));
  SHOW(Walker().walk(9, 3));
  SHOW(dependent<int>(3));
  SHOW(dependent<double>(3));
}
