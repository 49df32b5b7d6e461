// A constructor that makes its children with `new`. Its shell does what comes before the recursion.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %differential %s --std=c++11 --stack=local

#include "Inputs/trace.cuh"
#include <new>

// Nothing is freed, so the memory comes from here.
struct Pool {
  __device__ void *take(size_t bytes) {
    used += (bytes + 15) / 16;
    return &cells[used - (bytes + 15) / 16];
  }
  struct alignas(16) {
    char bytes[16];
  } cells[2000];
  size_t used;
};
__device__ Pool pool;
struct Pooled {
  static __device__ void *operator new(size_t bytes) { return trace('n', 0), pool.take(bytes); }
  static __device__ void operator delete(void *) {}
};

// In the body, with a base and members whose order shows.
struct Shape : Pooled {
  __device__ explicit Shape(int n) { trace('s', n + sides()); }
  __device__ virtual int sides() const { return 0; }
};
// CHECK-LABEL: struct Square : Shape {
// CHECK:         Square(unrecurse::Shell<0>, unrecurse::Referent<int> &n);
struct Square : Shape {
  __device__ Square(int n, int &made);
  __device__ int sides() const override { return 4; }
  __device__ int sum() const { return mix(inner->id, outer->id); }
  int id;
  Noisy noisy;
  Square *inner = nullptr, *outer = nullptr;
};
// CHECK-LABEL: Square::Square(int n, int &made) : Shape(n), id(n--), noisy(n) {
// CHECK:         ::Square(unrecurse::Shell<0>(), ur_n_value
__device__ Square::Square(int n, int &made) : Shape(n), id(n--), noisy(n) {
  made += sides();
  if (n < 0)
    return;
  Noisy local(100 + n);
  inner = new Square(trace('a', n), made);
  outer = new Square{n / 2 - 1, made};
  trace('e', inner->id + outer->id);
}

// In the initialisers. Those after the first that recurses may read it.
// CHECK-LABEL: struct Tree
// CHECK:         Tree(int n, Pool &from, const Tree *parent = nullptr)
// CHECK-NEXT:      : parent(parent), first(n),
// CHECK-NEXT:        left(),
struct Tree {
  __device__ Tree(int n, Pool &from, const Tree *parent = nullptr)
      : parent(parent), first(n),
        left(n ? new (from.take(sizeof(Tree))) Tree(n - 1, from, this) : nullptr),
        height(trace('h', left ? left->height + 1 : 0)),
        more{n > 1 ? new (from.take(sizeof(Tree))) Tree(n - 2, from) : nullptr, nullptr},
        from(from) {
    trace('b', parent ? parent->first.get() : -1);
  }
  const Tree *parent;
  Noisy first;
  Tree *const left;
  int height;
  Tree *more[2];
  Pool &from;
  int mark = 7;
};

// A member that is a class, and a factory that makes the cycle one of two functions.
template <class T> struct Holder {
  __device__ Holder(T *held = nullptr) : held(held) {
    if (held)
      trace('H', held->n);
  }
  T *held;
};
class Branch;
__device__ Branch *grow(const int &n);
class Branch : public Pooled {
  friend __device__ Branch *grow(const int &n);
  __device__ explicit Branch(const int &n) : n(n), a(grow(n - 1)), b(grow(n - 2)) {}

public:
  int n;
  Holder<Branch> a, b;
};
__device__ Branch *grow(const int &n) { return n < 0 ? nullptr : new Branch(n); }

// A class template, and two constructors that call each other.
template <class T> struct Chain : Pooled {
  __device__ Chain(T value, int n) : value(value) { next = n ? new Chain(n - 1) : nullptr; }
  __device__ explicit Chain(int n) : value(T(n)) { next = new Chain(T(value + value), n); }
  T value;
  Chain *next;
};

// A reference parameter is bound to a member of a temporary.
struct Cells {
  int first, second;
};
struct Borrower {
  __device__ Borrower(int n, const int &from) : lent(&from) {
    if (n > 0)
      delete new Borrower(n - 1, Cells{n, from + n}.second);
    trace('b', *lent);
  }
  const int *lent;
};

__device__ void test() {
  delete new Borrower(3, 1);
  int made = 0;
  SHOW(Square(3, made).sum());
  SHOW(made);
  Tree tree(3, pool);
  SHOW(tree.height + tree.more[0]->height * 10 + tree.left->mark * 100);
  SHOW(&tree.left->from == &pool && tree.left->parent == &tree);
  SHOW(grow(3)->a.held->b.held->n);
  SHOW(Chain<short>(3).next->next->next->value);
  SHOW(Chain<double>(2.5, 2).next->next->value);
}
