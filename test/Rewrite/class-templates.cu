// Constructors, destructors and covariant results, as class templates and separate
// definitions spell them.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

template <class Key> struct Keyed {
  __device__ ~Keyed() { trace('k', key); }
  Key key = 7;
};
// CHECK-LABEL: struct Node : Keyed<Key>
// CHECK:       (*ur_this).ur_Base1::~ur_Base1();
template <class Key> struct Node : Keyed<Key> {
  __device__ ~Node() { delete next; }
  Node *next = nullptr;
};

// The definition has other names for the template's parameters.
template <class Key, class = void> struct Tree {
  __device__ Tree(Key key, int n);
  __device__ ~Tree() { delete left; }
  Key own;
  Tree *left;
};
// CHECK-LABEL: Tree<Value, Unused>::Tree(Value key, int n)
// CHECK:       sizeof(Tree)
template <class Value, class Unused>
__device__ Tree<Value, Unused>::Tree(Value key, int n)
    : own(key), left(n ? new Tree(key + 1, n - 1) : nullptr) {
  trace('t', own);
}

// And other qualifiers on its parameters.
struct Run {
  __device__ Run(const int *cell, int n, const int step);
  __device__ ~Run() { delete rest; }
  int sum;
  Run *rest;
};
__device__ Run::Run(const int *__restrict__ cell, const int n, int step)
    : sum(*cell + n + step), rest(n ? new Run(cell + step, n - 1, step) : nullptr) {
  trace('r', sum);
}

template <class Key> struct Shape {
  __device__ virtual Shape *clone() const = 0;
  __device__ virtual ~Shape() {}
};
template <class Key> struct Dot : Shape<Key> {
  __device__ Dot *clone() const override { return new Dot; }
};
template <class Key> struct Wrap : Shape<Key> {
  __device__ explicit Wrap(Shape<Key> *inner) : inner(inner) {}
  __device__ Wrap *clone() const override {
    trace('w', 0);
    return new Wrap(inner->clone());
  }
  Shape<Key> *inner;
};

// Nothing calls the function that this class gets, and nvcc must not say so.
struct Item {
  __device__ virtual ~Item() { delete next; }
  Item *next = nullptr;
};
namespace {
struct Hidden final : Item {};
} // namespace

__device__ void test() {
  Node<int> node;
  node.next = new Node<int>;
  Tree<int> tree(1, 2);
  const int cells[] = {1, 2, 3};
  Run run(cells, 2, 1);

  Dot<int> dot;
  Wrap<int> inner(&dot), outer(static_cast<Shape<int> *>(&inner));
  Wrap<int> *copy = outer.clone();
  delete static_cast<Wrap<int> *>(copy->inner)->inner;
  delete copy->inner;
  delete copy;

  Item item;
  item.next = new Hidden;
}
