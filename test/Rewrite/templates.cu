// A template is rewritten once, for all the types that it is used with.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Vec {
  int x, y;
};
__device__ Vec operator+(const Vec &a, const Vec &b) { return {mix(a.x, b.y), a.y + b.x}; }
__device__ int valueOf(int x) { return x; }
__device__ int valueOf(double x) { return int(x * 8); }
__device__ int valueOf(const int *p) { return *p; }
__device__ int valueOf(const Vec &v) { return mix(v.x, v.y); }
__device__ int valueOf(const Noisy &noisy) { return noisy.get(); }

// CHECK-LABEL: template <class T> __device__ T doubling(T x, int n) {
// CHECK-NOT:     doubling(
// CHECK:       {{^}}}
template <class T> __device__ T doubling(T x, int n) {
  if (n == 0)
    return x;
  T first = doubling(x + x, n - 1);
  return x + doubling<T>(first, n - 1) + first;
}

// One parameter is a scalar, a struct and an object that must not move.
template <class T> __device__ int anyKind(T value, int n) {
  T copy = value;
  if (n == 0)
    return valueOf(copy);
  return mix(anyKind(copy, n - 1), valueOf(value)) + valueOf(copy);
}

template <class T> __device__ int byReference(const T &value, int n) {
  if (n == 0)
    return valueOf(value);
  return mix(byReference(T(value), n - 1), byReference(value, n - 1));
}

template <class T> __device__ void addressTaken(T *out, T step, int n) {
  T mine = step;
  if (n > 0)
    addressTaken(&mine, step + step, n - 1);
  *out = *out + mine;
}

template <class Visit> __device__ void forwarded(Visit &&visit, int n) {
  if (n == 0)
    return;
  forwarded(static_cast<Visit &&>(visit), n - 1);
  visit(n);
  forwarded(static_cast<Visit &&>(visit), n / 2);
}

// Each call changes a copy of its own.
template <class Visit> __device__ void copiedVisitor(Visit visit, int n) {
  visit(n);
  if (n > 0)
    copiedVisitor(visit, n - 1);
  visit(-n);
}
struct Tally {
  __device__ void operator()(int n) { trace('t', sum = mix(sum, n)); }
  int sum;
};

template <class Function> __device__ int applied(Function function, int n) {
  return n == 0 ? function(0) : function(applied(function, n - 1)) + function(n);
}

template <int kBase, bool kTraced> __device__ int nonType(int n) {
  int digits[kBase] = {n % kBase};
  if (kTraced)
    trace('n', n);
  return n == 0 ? 0 : nonType<kBase, kTraced>(n / kBase) * 10 + digits[0];
}

template <class Iterator> __device__ int deduced(Iterator first, Iterator last) {
  auto count = last - first;
  if (count == 1)
    return valueOf(*first);
  auto middle = first + count / 2;
  const auto &pivot = *middle;
  auto left = deduced(first, middle);
  return mix(left, deduced(middle, last)) + valueOf(pivot) + int(count);
}

// A specialisation is a function of its own.
template <class T> __device__ int special(T n) { return n <= 0 ? 0 : mix(special(n - 1), 1); }
template <> __device__ int special<long>(long n) { return n <= 0 ? 5 : mix(2, special(n - 2)); }

// Each instantiation calls the next, which is no recursion.
// CHECK: template <int kN> __device__ int unrolled() { return mix(kN, unrolled<kN - 1>()); }
template <int kN> __device__ int unrolled() { return mix(kN, unrolled<kN - 1>()); }
template <> __device__ int unrolled<0>() { return 1; }

template <class T> struct Payload {
  using Value = T;
  __device__ T twice() const { return value + value; }
  T value;
};
template <class T> struct Tree : Payload<T> {
  __device__ T sum() const {
    typename Payload<T>::Value total = this->value;
    if (left)
      total = total + left->sum();
    return right ? this->twice() + right->sum() + total : total;
  }
  template <class U> __device__ U fold(U start) const;
  __device__ static int count(const Tree *tree) {
    return tree ? mix(count(tree->left), Tree::count(tree->right)) : 0;
  }

  const Tree *left, *right;
};
template <class T> template <class U> __device__ U Tree<T>::fold(U start) const {
  if (left)
    start = left->template fold<U>(start);
  start = start * 3 + valueOf(Payload<T>::value);
  return right ? right->fold(start) : start;
}

template <class T> __device__ void onTree(T a, T b, T c) {
  Tree<T> left = {{a}, nullptr, nullptr}, right = {{b}, &left, nullptr};
  Tree<T> root = {{c}, &left, &right};
  SHOW(valueOf(root.sum()));
  SHOW(root.fold(1));
  SHOW(root.fold(0.5));
  SHOW(Tree<T>::count(&root));
}

// Each branch must instantiate the function that it calls.
template <class T> __device__ T answer(int n);
// CHECK-LABEL: template <class T> __device__ T ask(int n) {
// CHECK:         false ? (void)answer<T>(n - 1) : void();
// CHECK:         false ? (void)answer<T>(n - 2) : void();
template <class T> __device__ T ask(int n) {
  if (n <= 0)
    return 1;
  if constexpr (sizeof(T) == 4)
    return answer<T>(n - 1) + 2;
  else
    return answer<T>(n - 2) + 3;
}
template <class T> __device__ T answer(int n) { return n <= 0 ? 1 : ask<T>(n - 1) * 2; }

__device__ void test() {
  int numbers[5] = {3, 1, 4, 1, 5}, number = 1;
  Vec vecs[3] = {{1, 2}, {3, 4}, {5, 6}};
  Tally tally = {0};
  SHOW(doubling(1, 3));
  SHOW(valueOf(doubling(0.125, 3)));
  SHOW(valueOf(doubling(vecs[0], 3)));
  SHOW(anyKind(4, 2));
  SHOW(anyKind(numbers + 2, 2));
  SHOW(anyKind(vecs[1], 2));
  SHOW(anyKind(Noisy(6), 2));
  SHOW(byReference(4, 2));
  SHOW(byReference(Noisy(6), 2));
  SHOW(addressTaken(&number, 2, 3), number);
  SHOW(addressTaken(vecs, vecs[1], 3), valueOf(vecs[0]));
  SHOW(forwarded(tally, 3), tally.sum);
  SHOW(forwarded(Tally{1}, 2), 0);
  SHOW(forwarded([&](int n) { number += n; }, 3), number);
  SHOW(copiedVisitor(tally, 2), tally.sum);
  SHOW(applied([number](int x) mutable { return x + ++number; }, 3));
  SHOW(nonType<2, false>(11));
  SHOW(nonType<7, true>(100));
  SHOW(deduced(numbers, numbers + 5));
  SHOW(deduced(vecs, vecs + 3));
  SHOW(special(3) + special(7L));
  SHOW(unrolled<3>());
  SHOW(mix(ask<int>(5), ask<short>(7)));
  onTree(1, 2, 3);
  onTree(vecs[0], vecs[1], vecs[2]);
}
