// Member functions that call themselves on `this` and on other objects.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Base {
  __device__ int bonus() const { return extra; }
  int extra;
};

struct Node : Base {
  __device__ int weight() const { return key * 2; }

  // Where the object never changes, its members are named as before.
  // CHECK-LABEL: __device__ int onThis(int n) {
  // CHECK:       {{^ +}}key += n;
  __device__ int onThis(int n) {
    key += n;
    return n == 0 ? key : mix(onThis(n - 1), this->onThis(n / 2)) + (*this).onThis(0);
  }

  __device__ int height() const {
    int a = left ? left->height() : 0, b = right ? (*right).height() : 0;
    return 1 + (a > b ? a : b);
  }

  // Each way to name a member means the current object's.
  __device__ int names() const {
    int sum = left ? left->names() : 0;
    sum = mix(sum, key + this->key + Node::key + weight() + Base::bonus() + extra);
    sum += int(sizeof(key)) + shared + (this == left) + anonymous;
    return right ? mix(right->names(), sum + key) : sum;
  }

  __device__ Node *find(int wanted) {
    if (wanted == key)
      return this;
    Node *next = wanted < key ? left : right;
    return next ? next->find(wanted) : nullptr;
  }
  __device__ const Node *find(int wanted) const {
    return wanted == key ? this : (wanted < key ? left : right)->Node::find(wanted);
  }

  // The object is evaluated before the arguments, which read the old one.
  __device__ Node *child(char tag) const { return trace(tag, key), left; }
  __device__ int objectFirst(int above) const {
    if (!left)
      return above;
    return child('o')->objectFirst(trace('a', key) + left->objectFirst(key)) + key;
  }

  __device__ int outOfLine(int depth) const;

  __device__ static int isStatic(int n) {
    return n == 0 ? shared : mix(isStatic(n - 1), Node::isStatic(n / 2));
  }

  __device__ Node &leftmost() { return left ? left->leftmost() : *this; }

  static const int shared = 3;
  int key;
  Node *left, *right;
  union {
    int anonymous;
  };

private:
  __device__ int secret() const { return key ^ 5; }
};

// CHECK-LABEL: __device__ int Node::outOfLine(int depth) const {
__device__ int Node::outOfLine(int depth) const {
  Node *const children[2] = {left, right};
  int sum = 0;
  for (const Node *child : children)
    if (child)
      sum = mix(sum, child->outOfLine(depth + 1)) + secret();
  return sum + depth;
}

struct Interval {
  __device__ Interval half(int which) const {
    return which ? Interval{(lo + hi) / 2, hi} : Interval{lo, (lo + hi) / 2};
  }
  __device__ int onTemporaries() const {
    if (hi - lo < 2)
      return lo;
    return mix(half(0).onTemporaries(), half(1).onTemporaries()) + hi;
  }
  __device__ void onLocal() {
    if (hi - lo < 2)
      return;
    Interval part = half(1);
    part.onLocal();
    lo = part.lo + part.hi;
  }
  __device__ int onRvalue() && {
    return ++lo >= hi ? lo : static_cast<Interval &&>(*this).onRvalue() + half(1).onRvalue();
  }

  __device__ int operator()(int n) const {
    return n == 0 ? lo : mix((*this)(n - 1), half(n & 1)(n - 1)) + operator()(0);
  }
  __device__ int operator[](int n) const { return n == 0 ? hi : half(0)[n - 1] + lo + hi; }
  __device__ Interval operator-() const { return hi - lo < 2 ? *this : (-half(1)).half(0); }
  __device__ Interval &operator+=(int n) {
    ++hi;
    return n == 0 ? *this : (*this += n - 1) += 0;
  }
  __device__ operator long long() const {
    return hi - lo < 2 ? lo : half(1).operator long long() * 2 + lo;
  }

  friend __device__ int operator%(Interval interval, int n) {
    return n == 0 ? interval.lo : mix(interval.half(1) % (n - 1), interval.hi);
  }

  int lo, hi;
};

struct Chain;
struct Handle {
  __device__ Chain *operator->() const { return trace('>', 0), target; }
  Chain *target;
};
struct Chain {
  __device__ int sum(int above) { return next.target ? next->sum(value) - above : value; }
  int value;
  Handle next;
};

// `this` moves by the offset of the base.
struct Whole;
struct Part {
  __device__ int total() const;
  int value;
  const Whole *next;
};
struct Whole : Base, Part {};
__device__ int Part::total() const { return next ? mix(next->total(), value) : value; }

// CHECK-LABEL: struct Odometer {
// CHECK:       for (;;)
struct Odometer {
  __device__ int operator++(int) { return next ? mix((*next)++, value++) : value++; }
  Odometer *next;
  int value;
};

__device__ void test() {
  Odometer low = {nullptr, 3}, high = {&low, 5};
  SHOW(high++);
  SHOW(high++);
  Node nodes[7];
  for (int i = 0; i < 7; ++i) {
    const int keys[7] = {40, 20, 60, 10, 30, 50, 70};
    nodes[i].key = keys[i], nodes[i].extra = i, nodes[i].anonymous = 3 * i;
    nodes[i].left = i < 3 ? &nodes[2 * i + 1] : nullptr;
    nodes[i].right = i < 3 ? &nodes[2 * i + 2] : nullptr;
  }
  const Node &root = nodes[0];
  SHOW(root.height());
  SHOW(root.names());
  SHOW(nodes->find(50) - nodes);
  SHOW(root.find(40) - nodes);
  SHOW(root.objectFirst(1));
  SHOW(root.outOfLine(0));
  SHOW(Node::isStatic(4));
  SHOW(nodes->leftmost().key);
  SHOW(nodes->onThis(3));

  Interval interval = {0, 9};
  SHOW(interval.onTemporaries());
  SHOW(Interval{0, 5}.onRvalue());
  SHOW(interval(3));
  SHOW(interval[3]);
  SHOW((-interval).hi);
  SHOW(interval % 3);
  SHOW(interval);
  SHOW((interval += 3).hi);
  SHOW(interval.onLocal(), interval.lo);

  Chain last = {5, {nullptr}}, middle = {7, {&last}}, first = {2, {&middle}};
  SHOW(first.sum(1));
  Whole inner = {{1}, {2, nullptr}}, outer = {{3}, {4, &inner}};
  SHOW(outer.total());
}
