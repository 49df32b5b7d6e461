// What the text does not spell out keeps its meaning and its place.
// RUN: %differential %s -- -Wno-unused-value
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int ticket;

// A const that depends on a template argument need not be a constant.
// CHECK-LABEL: __device__ int offset(int n) {
// CHECK-NOT:     ticket
// CHECK:         while (ur_step
template <int kBase> __device__ int offset(int n) {
  const int own = ticket + kBase;
  ticket += 2;
  return n == 0 ? own : mix(offset<kBase>(n - 1), own);
}

// An empty pack assigns nothing.
template <class... Values> __device__ int folded(int n, Values... values) {
  int own = trace('f', n);
  if (n == 0)
    return 0;
  int inner = folded(n - 1, values...);
  ((own = values), ...);
  return mix(inner, own);
}

struct Number {
  __device__ operator int() const { return trace('n', value); }
  int value;
};
__device__ int discarded(int n) {
  Number number = {n};
  (void)(n != 0 ? discarded(n - 1) : number);
  return n;
}

struct Closing : Number {
  __device__ explicit Closing(int n) : Number{n} {}
  __device__ ~Closing() { trace('c', value); }
};
__device__ int switched(int n) {
  switch (Closing(n == 0 ? 0 : switched(n - 1))) {
  case 0:
    return trace('0', 1);
  default:
    return trace('d', 0);
  }
}

struct Pair {
  __device__ int plus(int n) { return n + 1; }
  __device__ int plus(int n) const { return n + 20; }
  __device__ int *begin() { return values + 1; }
  __device__ int *end() { return values + 2; }
  __device__ const int *begin() const { return values; }
  __device__ const int *end() const { return values + 2; }
  int values[2];
};
__device__ auto halves(int n) -> const Pair { return {{n / 2, n / 3}}; }
__device__ int constant(int n) {
  int total = 1;
  if (n != 0)
    for (int part : halves(n))
      total += halves(n).plus(constant(part));
  return total;
}

__device__ int category(int &n) { return n + 1; }
__device__ int category(int &&n) { return n + 20; }
__device__ int comma(int n) { return n == 0 ? 0 : category((++ticket, comma(n - 1))); }

struct Built {
  __device__ Built(int a, int b) : value(trace('b', a + b)) {}
  int value;
};
struct Stamped {
  int value;
  int stamp = ++ticket;
};
struct Outer {
  Built built;
  Stamped stamped;
  int last;
};
__device__ int nested(int n) {
  if (n == 0)
    return trace('z', ++ticket);
  Outer outer{{n, 1}, {n}, nested(n - 1)};
  return mix(outer.built.value + outer.stamped.stamp, outer.last);
}

// A template's reference is no constant.
template <const int &kStep> __device__ int stepped(int n, int sum) {
  return n == 0 ? ++ticket : mix(stepped<kStep>(n - 1, sum + kStep), sum);
}

template <int &kSeen> __device__ int readFirst(int n) {
  return n == 0 ? ++ticket : kSeen - 2 * readFirst<kSeen>(n - 1);
}

// Calls share a constexpr local while nothing compares its addresses.
__device__ int shared(int n, const int *outer) {
  constexpr int kOwn = 4;
  return n == 0 ? *outer : mix(shared(n - 1, &kOwn), *outer);
}

// A local's class is known, even where it is named as its base.
struct Shape {
  __device__ virtual int depth(int n) const = 0;
};
struct Nest : Shape {
  int own;
  __device__ int depth(int n) const override {
    Nest inner;
    inner.own = own + n;
    return n ? mix(static_cast<const Shape &>(inner).depth(n - 1), own) : own;
  }
};

// A conversion tells a call's result, and a local that is returned, from an lvalue.
struct Sorted {
  int kind;
  __device__ Sorted(const int &value) : kind(value + 100) {}
  __device__ Sorted(int &&value) : kind(value + 200) {}
};
__device__ int convertsResult(int n, Sorted last) {
  if (n < 1)
    return last.kind;
  Sorted chosen = n % 2 ? convertsResult(n - 2, n) : 3;
  return convertsResult(n - 1, convertsResult(0, chosen));
}
__device__ Sorted convertsLocal(int n) {
  int local = n < 1 ? 1 : convertsLocal(n - 1).kind;
  return local;
}

// clang-format off
__device__ int tight(int n) {
  struct { int below; }own{n - 1};
  return n < 1 ? 1 : tight(own.below) * 2;
}
// clang-format on

__device__ void test() {
  SHOW(tight(3));
  SHOW(convertsResult(3, 0));
  SHOW(convertsLocal(3).kind);
  Nest nest;
  nest.own = 1;
  SHOW(nest.depth(3));
  SHOW(shared(3, &ticket));
  SHOW(readFirst<ticket>(3));
  SHOW(stepped<ticket>(3, 0));
  SHOW(offset<1>(3));
  SHOW(folded(3));
  SHOW(folded(3, 7));
  SHOW(discarded(3));
  SHOW(switched(3));
  SHOW(constant(5));
  SHOW(comma(3));
  SHOW(nested(3));
}
