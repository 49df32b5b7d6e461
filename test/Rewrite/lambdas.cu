// Lambdas that pass themselves, and closures that outlive a call.
// RUN: %differential %s --std=c++14
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ int passesItself(int limit) {
// CHECK:       auto count = [&calls, limit](auto &&self, int n) -> int {
// CHECK:       for (;;) {
__device__ int passesItself(int limit) {
  int calls = 0;
  auto count = [&calls, limit](auto &&self, int n) -> int {
    ++calls;
    return n >= limit ? 1 : mix(self(self, n + 1), self(self, n + 2));
  };
  auto byValue = [](auto self, int n) -> int { return n == 0 ? 0 : n - self(self, n - 1); };
  int counted = count(count, 0);
  return mix(counted, calls) + byValue(byValue, 40);
}

// CHECK-LABEL: __device__ int outlives(int n) {
// CHECK:       auto ur_make_add = [&](unrecurse::Referent<int> &n) { return [n](int x) { return x + n; }; };
__device__ int outlives(int n) {
  int count = n;
  auto bump = [&count](int by) { count += by; };
  const auto add = [n](int x) { return x + n; };
  auto next = [count]() mutable { return ++count; };
  next();
  if (n > 0)
    bump(outlives(n - 1));
  return mix(add(count), next());
}

// Each call changes a copy of its own.
template <class Function> __device__ int apply(Function function, int n) {
  return n == 0 ? function(0) : mix(function(apply(function, n - 1)), 1) + function(n);
}

// Given a temporary, it calls the instantiation for an lvalue, which does the same.
template <class Visitor> __device__ void visit(int node, Visitor &&visitor) {
  if (node > 20)
    return;
  visit(2 * node, visitor);
  visitor(node);
  visit(2 * node + 1, static_cast<Visitor &&>(visitor));
}

template <class T> __device__ T inTemplate(T step) {
  auto walk = [&](auto &self, int n, const T *at) -> T {
    return n <= 0 ? *at : self(self, n - 1, at) / 2 - self(self, n - 2, &step) + *at;
  };
  T start = 40;
  return walk(walk, 6, &start);
}

// A closure that dies before the call has its type named by one that does not.
// CHECK-LABEL: __device__ int heldByAnother(int n) {
// CHECK:       auto scale = ur_make_scale(n);
__device__ int heldByAnother(int n) {
  if (n == 0)
    return 1;
  auto scale = [=](int x) { return x * n; };
  auto shift = [=](int x) { return x + n; };
  auto inner = [=](int x) { return x - n; };
  auto middle = [=](int x) { return inner(x) * 2; };
  auto outer = [=](int x) { return scale(middle(x)); };
  auto copy = shift;
  int below = heldByAnother(n - 1);
  return mix(outer(below), copy(below));
}

__device__ void test() {
  visit(1, [seen = 0](int node) mutable { trace('v', node + 100 * ++seen); });
  SHOW(inTemplate(3) + inTemplate(2.5));
  SHOW(passesItself(7));
  SHOW(outlives(5));
  SHOW(heldByAnother(4));
  int calls = 3;
  int applied = apply([calls](int x) mutable { return x + ++calls; }, 3);
  SHOW(applied);
}
