// Results and arguments of class type, whose storage the loop uses again and again.
// RUN: %differential %s --stack=shared

#include "Inputs/trace.cuh"

struct Vec {
  __device__ Vec operator+(const Vec &other) const { return {mix(x, other.x), y + other.y}; }
  __device__ void operator+=(const Vec &other) { x = mix(x, other.x); }
  __device__ int dot(int k) const { return mix(x, k); }
  int x, y;
};
__device__ Vec global = {1, 2};

// The operator takes its left operand by reference, and so sees the change.
__device__ Vec leftByReference(int n) {
  ++global.x;
  return n == 0 ? Vec{1, 1} : global + leftByReference(n - 1);
}

__device__ Vec twoResults(int n) {
  if (n == 0)
    return {2, 1};
  const Vec &first = twoResults(n - 1), &second = twoResults(n / 2);
  return first + second + Vec{twoResults(n - 1).dot(twoResults(0).y), n};
}

__device__ const Vec &same(const Vec &v) { return v; }
__device__ Vec resultAsArgument(const Vec &v, int n) {
  if (n == 0)
    return v;
  return same(resultAsArgument(resultAsArgument(v + v, n - 1), n - 1)) + resultAsArgument(v, 0) + v;
}

__device__ Vec &slot(int n) { return trace('s', n), global; }
__device__ Vec rightSideFirst(int n) {
  if (n > 0)
    slot(n) += rightSideFirst(trace('a', n) - 1);
  return global;
}

// The new object is built from the old one, so they cannot share their bytes.
struct Turned {
  __device__ Turned(int a, int b) : a(a), b(b) {}
  __device__ Turned(const Turned &old, int add) : a(old.b + add), b(old.a) {}
  const int a, b;
};
__device__ Turned builtFromOld(Turned turned, int n) {
  return n == 0 ? turned : Turned(builtFromOld(Turned(turned, n), n - 1), 10);
}

struct Truth {
  __device__ explicit operator bool() const { return trace('b', value); }
  int value;
};
__device__ Truth asCondition(int n) {
  if (n == 0 || (asCondition(n - 1) && !asCondition(0)))
    return {1};
  return asCondition(n - 1) ? Truth{0} : Truth{n};
}

// An overloaded && evaluates both sides.
struct Logic {
  __device__ Logic operator&&(Logic other) const { return {mix(value, other.value)}; }
  int value;
};
__device__ Logic noShortCircuit(int n) {
  return trace('n', n) == 0 ? Logic{0} : noShortCircuit(n - 1) && noShortCircuit(n - 1);
}

struct Number {
  __device__ operator int() const { return trace('c', value); }
  int value;
};
__device__ Number convertedInTurn(int n) {
  if (n == 0)
    return {1};
  return {convertedInTurn(n - 1) - convertedInTurn(n - 1) * trace('t', n)};
}

// The view points at a temporary, which lasts until the call returns.
struct View {
  __device__ View(const int &value) : target(&value) {}
  const int *target;
};
__device__ int viewOfTemporary(View view, int n) {
  return n == 0 ? *view.target : mix(viewOfTemporary(n * 3, n - 1), *view.target);
}

struct Row {
  int items[2];
};
__device__ Row rowFrom(int n) { return {{n, n + 1}}; }
__device__ int insideTemporary(const int *items, int n) {
  return n == 0 ? items[1] : mix(insideTemporary(rowFrom(n).items, n - 1), items[0]);
}

__device__ void test() {
  SHOW(leftByReference(3).x);
  SHOW(twoResults(3).x);
  SHOW(resultAsArgument({1, 2}, 2).x);
  SHOW(rightSideFirst(2).x);
  SHOW(builtFromOld({1, 100}, 3).b);
  SHOW(asCondition(2).value);
  SHOW(noShortCircuit(2).value);
  SHOW(convertedInTurn(2).value);
  SHOW(viewOfTemporary(1, 3));
  SHOW(insideTemporary(rowFrom(7).items, 3));
}
