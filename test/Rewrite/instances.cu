// Where template arguments differ along a cycle, each instantiation gets a loop of its own.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// Only the last instantiation recurses.
// CHECK-LABEL: int climb(int degree, int x) {
// CHECK:         if constexpr (static_cast<long long>(P) == 3) {
// CHECK:           UNRECURSE_END_QUIET
// CHECK-NEXT:    } else {
// CHECK-NEXT:      if (degree <= P)
template <int P> __device__ int climb(int degree, int x) {
  if (degree <= P)
    return x * P;
  return mix(P, climb<(P < 3 ? P + 1 : P)>(degree - 1, x + 1));
}

// Types that change, and that the signature uses. One is declared later.
template <class From, class To> __device__ To swing(From value, int n) {
  To own = To(value) + To(n);
  return n ? To(swing<To, From>(own, n - 1)) + own : own;
}
// CHECK:       namespace later { struct Node; }
// CHECK-NEXT:  template <class Item> __device__ int weigh(const Item &item) {
template <class Item> __device__ int weigh(const Item &item) { return item.weight() + 1; }
namespace later {
struct Node {
  __device__ int weight() const { return next ? mix(weigh(*next), value) : value; }
  int value;
  const Node *next;
};
} // namespace later
struct Stone {
  __device__ int weight() const { return 9; }
};

// Results that are deduced.
template <class T> __device__ decltype(auto) last(T *items, int n) {
  if (n == 1)
    return items[0];
  return last(items + 1, n - 1);
}
template <class T> __device__ auto widen(T n) {
  if constexpr (sizeof(T) < 4) {
    return int(n);
  } else {
    if (n < 1)
      return T(1);
    return T(widen(n - 1) * 2 + widen(char(n)));
  }
}

// A functor that an algorithm calls in a loop.
template <class F> __device__ void forEach(const later::Node *first, F &f) {
  for (; first; first = first->next)
    f(first);
}
struct Counter {
  __device__ void operator()(const later::Node *node) {
    total = mix(total, node->value);
    forEach(node->next, *this);
  }
  int total;
};

// A template and a plain class in one virtual cycle.
struct Shape {
  __device__ virtual int area() const { return 1; }
};
struct Twice : Shape {
  __device__ int area() const override { return mix(inner->area(), inner->area()); }
  const Shape *inner;
};
template <int By> struct Scaled : Shape {
  __device__ int area() const override { return inner->area() * By + 1; }
  const Shape *inner;
};

__device__ void test() {
  SHOW(climb<1>(9, 2));
  SHOW(swing<int, float>(3, 5));
  const later::Node c = {3, nullptr}, b = {2, &c}, a = {1, &b};
  SHOW(weigh(a) + weigh(Stone()));
  int items[] = {1, 2, 3};
  last(items, 3) = 8;
  SHOW(items[2]);
  SHOW(widen(6L));
  Counter counter = {0};
  forEach(&a, counter);
  SHOW(counter.total);

  Shape dot;
  Scaled<2> two;
  Scaled<3> three;
  Twice twice;
  two.inner = &dot, twice.inner = &two, three.inner = &twice;
  SHOW(static_cast<Shape &>(three).area());
}
