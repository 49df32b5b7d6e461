// A call through a pointer stays in the loop if it goes to one of the cycle's functions.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %differential %s --std=c++11 --stack=local

#include "Inputs/trace.cuh"

// One function, which has an overload.
// CHECK-LABEL: int alone(int n) {
// CHECK:         unrecurse::codeAt(ur_function) == unrecurse::codeAt<int(int)>(alone)
__device__ int alone(int n);
__device__ int alone(double) { return -1; }
__device__ int halve(int n) { return trace('h', n / 2); }
__device__ int (*steps[])(int) = {alone, halve};
__device__ int alone(int n) {
  return n < 1 ? 1 : mix(steps[trace('i', n % 3 / 2)](n - 1), (*steps[0])(n / 2));
}

// The dispatcher comes before its targets, and before the alias that they use.
struct Node {
  int (*handler)(const Node &, int &);
  const Node *left, *right;
};
// CHECK-LABEL: int evaluate(const Node &node, int &visits) {
// CHECK:         unrecurse::findsPart<1, 2>(ur_stack, unrecurse::codeAt(
__device__ int evaluate(const Node &node, int &visits) { return node.handler(node, ++visits); }

typedef Node Term;
namespace {
__device__ int add(const Term &term, int &visits) {
  Noisy own(visits);
  int left = evaluate(*term.left, visits);
  return mix(left + own.get(), term.right->handler(*term.right, visits));
}
} // namespace
struct Negation {
  static __device__ int run(const Term &term, int &visits) {
    int own = visits;
    int result = -evaluate(*term.left, own);
    visits += own;
    return result;
  }
};
__device__ int constant(const Term &, int &visits) { return trace('c', visits); }

// A callback whose pointer changes while the arguments recurse, and that comes from a call.
struct Key {
  int n;
};
using Callback = long(Key);
__device__ long odd(Key key);
__device__ long even(Key key);
__device__ long apply(Callback &callback, Key key) {
  return key.n < 1 ? 2 : callback(Key{key.n - 1});
}
__device__ Callback *pick(long n) { return n % 2 ? odd : even; }
__device__ long odd(Key key) {
  Callback *next = even;
  Callback *const first = next;
  next = pick(apply(odd, key));
  return mix(key.n, key.n < 1 ? 0 : first(Key{int(next(Key{key.n / 2}) % key.n)}));
}
__device__ long even(Key key) { return key.n < 1 ? 3 : pick(apply(even, key))(Key{key.n - 1}) + 1; }

// A table in memory, and a function with no result.
struct Chain;
using Link = unsigned (*)(const Chain *, unsigned);
struct Chain {
  Link links[2];
};
__device__ unsigned up(const Chain *chain, unsigned n) {
  return n ? chain->links[n % 2](chain, n - 1) / 2 + n : 0;
}
__device__ unsigned down(const Chain *chain, unsigned n) {
  return n ? n - chain->links[n % 2](chain, n - 1) / 3 : 1;
}
__device__ void handsDown(Noisy &above, int n);
__device__ void (*again)(Noisy &, int) = handsDown;
__device__ void handsDown(Noisy &above, int n) {
  Noisy own(above.get() + n);
  if (n)
    again(own, n - 1);
}

// Pointers to members, in a table.
class Machine {
public:
  __device__ int run(int n) { return n < 1 ? ++steps : (this->*table[n % 3])(n - 1); }
  Machine *peer = this;

private:
  __device__ int twice(int n) { return mix(run(n), ((*peer).*table[2])(n / 2)); }
  __device__ int ask(int n) { return peer->run(n) + steps; }
  __device__ int stop(int n) { return n; }
  int (Machine::*table[3])(int) = {&Machine::twice, &Machine::ask, &Machine::stop};
  int steps = 0;
};

__device__ void test() {
  Machine one, two;
  one.peer = &two;
  SHOW(one.run(4) + one.run(9));
  SHOW(alone(5));
  const Node leaf = {constant, nullptr, nullptr}, minus = {Negation::run, &leaf, nullptr};
  const Node sum = {add, &minus, &leaf}, top = {add, &sum, &sum};
  int visits = 0;
  SHOW(evaluate(top, visits));
  SHOW(visits);
  SHOW(odd(Key{4}));
  Chain chain = {{up, down}};
  SHOW(up(&chain, 40));
  Noisy start(1);
  again(start, 3);
}
