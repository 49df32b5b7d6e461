// Types and calls in the style of libraries for linear algebra and variants.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// An expression template that becomes a parameter, as with Eigen.
struct Vector;
struct Scaled {
  const Vector &from;
  int by;
};
struct Vector {
  __device__ Vector(int x, int y) : cells{x, y} {}
  __device__ Vector(const Vector &other) : cells{other.cells[0], other.cells[1]} {}
  __device__ Vector(const Scaled &e) : Vector(e.from.cells[0] * e.by, e.from.cells[1] * e.by) {}
  __device__ Scaled operator*(int by) const { return {*this, by}; }
  int cells[2];
};
// CHECK-LABEL: int doubled(Vector v, int n) {
// CHECK-NEXT:    UNRECURSE_NEEDS_RUNTIME_FORMAT
__device__ int doubled(Vector v, int n) {
  return n ? mix(doubled(v * 2, n - 1), v.cells[1]) : v.cells[0];
}

namespace units {
constexpr int kStep = 3;
}
// CHECK-LABEL: int stepped(int n) {
// CHECK-NEXT:    UNRECURSE_NEEDS_RUNTIME_FORMAT
__device__ int stepped(int n) {
  if (n <= 0)
    return 1;
  int below = stepped(n - 1);
  using namespace units;
  return mix(below, stepped(n - kStep));
}

// A chain of instantiations whose last one names itself.
// CHECK-LABEL: int run(int x) const {
// CHECK:         UNRECURSE_NEEDS_RUNTIME_FORMAT
struct Chooser {
  template <int kDegree = 1> __device__ int run(int x) const {
    if (degree == kDegree)
      return x * kDegree;
    return kDegree < 6 ? run<(kDegree < 6 ? kDegree + 1 : kDegree)>(x) : 0;
  }
  int degree;
};

#ifdef __CUDACC__
#include <cuda/std/variant>

struct Term;
struct Sum {
  const Term *left, *right;
};
struct Term {
  cuda::std::variant<int, Sum> form;
};
__device__ int evaluate(const Term &term);
struct Evaluator {
  __device__ int operator()(int number) const { return number; }
  __device__ int operator()(const Sum &sum) const {
    return mix(evaluate(*sum.left), evaluate(*sum.right));
  }
};
// CHECK-LABEL: int evaluate(const Term &term) {
// CHECK:         cuda::std::visit(unrecurse::relay<
__device__ int evaluate(const Term &term) { return cuda::std::visit(Evaluator{}, term.form); }
#endif

__device__ void test() {
  SHOW(doubled({1, 2}, 6));
  SHOW(stepped(8));
  SHOW(Chooser{4}.run(5) + Chooser{9}.run(5));
#ifdef __CUDACC__
  const Term two = {2}, four = {Sum{&two, &two}};
  SHOW(evaluate({Sum{&four, &two}}));
#endif
}
