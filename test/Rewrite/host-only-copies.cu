// The loop adds no call of a constructor that the device lacks. nvcc would compile such a
// call to nothing, or to a call of null, which the comparison looks for in the PTX.
// RUN: %differential %s --allow-recursion 2>&1 | FileCheck %s --check-prefix=LEFT --implicit-check-not=warning:
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Weight {
  __device__ explicit Weight(int value = 0) : value(value) {}
  Weight(const Weight &other) : value(other.value) {}
  int value;
};

struct Shape {
  __device__ virtual int depth() const = 0;
};
// It is not listed as a leaf.
struct Leaf : Shape {
  __device__ int depth() const override { return 1 + weight.value; }
  Weight weight;
};
// CHECK-LABEL: struct Group
// CHECK:       unrecurse::Zeroed<::Group>
struct Group : Shape {
  __device__ Group() {}
  __device__ int depth() const override { return mix(inner->depth(), weight.value); }
  Weight weight;
  const Shape *inner = nullptr;
};

// LEFT: warning: 'even' and 'odd' are left recursive: {{.*}} one more move
__device__ Weight odd(int n);
__device__ Weight even(int n) { return Weight(n ? odd(n - 1).value + 1 : 0); }
__device__ Weight odd(int n) { return Weight(even(n).value * 2); }

// nvcc's device code cannot call this one either, without --expt-relaxed-constexpr.
struct Chain;
struct Link {
  constexpr Link() : next(nullptr) {}
  __device__ Link(Chain *next) : next(next) {}
  Chain *next;
};
// LEFT: warning: 'Chain::Chain' is left recursive: 'link' must wait
struct Chain {
  __device__ explicit Chain(int n) : link(n ? new Chain(n - 1) : nullptr) { trace('c', n); }
  Link link;
};

// Only the move is needed.
struct Moved {
  __device__ explicit Moved(int value) : value(value) {}
  Moved(const Moved &other) : value(other.value) {}
  Moved(Moved &&) = default;
  int value;
};
__device__ Moved down(int n);
__device__ Moved up(int n) { return Moved(n ? down(n - 1).value + 1 : 0); }
__device__ Moved down(int n) { return Moved(up(n).value * 2); }

__device__ int weigh(Weight weight, int rest) { return weight.value * 2 + rest; }

__device__ void test() {
  SHOW(up(3).value);
  // LEFT: warning: {{.*}} is left recursive: {{.*}} passed by value
  auto sum = [](auto &self, int n) -> int { return n ? weigh(Weight(n), self(self, n - 1)) : 0; };
  SHOW(sum(sum, 3));
  Leaf leaf;
  Group inner, outer;
  inner.inner = &leaf, outer.inner = &inner;
  const Shape *volatile root = &outer;
  SHOW(root->depth());
  SHOW(even(3).value);
  Chain chain(1);
  delete chain.link.next;
}

// CHECK-NOT: UNRECURSE_LEAVES(
