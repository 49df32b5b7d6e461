// An object is moved once more where that has no effect: its class copies member by member.
// RUN: %differential %s --allow-recursion --strict
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Vec {
  __device__ Vec(int x, int y) : e{x, y}, sum(x + y) {}
  __device__ Vec(const Vec &other) : sum(other.sum) {
    e[0] = other.e[0];
    e[1] = other.e[1];
  }
  Vec &operator=(const Vec &) = default;
  int e[2], sum;
};
__device__ Vec operator+(Vec a, Vec b) { return {mix(a.e[0], b.sum), mix(b.e[1], a.sum)}; }

// CHECK-LABEL: __device__ Vec named(int n) {
// CHECK-NOT:   named(
// CHECK:       {{^}}}
__device__ Vec named(int n) {
  Vec own(n, 1);
  if (n > 0)
    own = own + named(n - 1) + (n % 2 ? named(n / 2) : own);
  return own;
}

// CHECK-LABEL: __device__ int measure(int n) {
// CHECK:       unrecurse::Built<::Vec>(int)
__device__ Vec build(int n);
__device__ int measure(int n) { return n == 0 ? 1 : mix(build(n - 1).sum, n); }
__device__ Vec build(int n) { return n % 3 ? build(n - 1) : Vec(measure(n), n); }

struct Shape {
  __device__ virtual Noisy name(Vec offset) const { return Noisy(offset.sum); }
};
// One function alone builds its result in place, whatever its type.
// CHECK-LABEL: struct Moved : Shape {
// CHECK:       unrecurse::landsIn<::Moved>
struct Moved : Shape {
  __device__ explicit Moved(const Shape *inner) : inner(inner) {}
  __device__ Noisy name(Vec offset) const override {
    Noisy first = inner->name(offset + Vec(1, 2));
    return inner->name(Vec(first.get(), 0));
  }
  const Shape *inner;
};

// Building it in place must not pick the explicit constructor.
struct Picky {
  __device__ explicit Picky(int) : value(-1) {}
  __device__ Picky(double x) : value(int(x)) {}
  __device__ ~Picky() { trace('p', value); }
  int value;
};
__device__ Picky picky(int n) {
  Picky own = n;
  return n == 0 ? 4 : picky(n - 1).value + own.value;
}

// A memberwise move, as Eigen's classes have, which the original never instantiates.
template <int kSize> class Cells {
public:
  __device__ explicit Cells(int first) : first(first) {}
  int first;

protected:
  __device__ Cells(Cells &&other) : first(other.first) {}
};
template <int kSize> struct Row : Cells<kSize> {
  __device__ explicit Row(int first) : Cells<kSize>(first) {}
  __device__ Row(Row &&other) : Cells<kSize>(static_cast<Row &&>(other)) {
    static_assert(kSize > 0, "");
  }
};
// CHECK-LABEL: __device__ Row<2> up(int n) {
// CHECK:       unrecurse::Built<::Row<2>>(int)
__device__ Row<2> down(int n);
__device__ Row<2> up(int n) { return Row<2>(n ? mix(down(n - 1).first, n) : 1); }
__device__ Row<2> down(int n) { return Row<2>(up(n).first - 3); }

__device__ void test() {
  SHOW(up(4).first);
  SHOW(named(6).sum);
  SHOW(measure(20));
  Shape leaf;
  Moved once(&leaf), again(&once);
  SHOW(again.name({3, 4}).get());
  SHOW(picky(3).value);
}
