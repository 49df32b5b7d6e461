// Arguments that are empty, cannot be copied plainly, or depend on a temporary.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// It takes no room, so the argument after it comes first.
struct Tag {
  __device__ Tag() {}
};
// CHECK-LABEL: int tagged(Tag, int n) {
// CHECK:       ur_retagged::callPart(
__device__ int retagged(Tag tag, int n);
__device__ int tagged(Tag, int n) { return n ? mix(retagged(Tag(), n - 1), n) : 1; }
__device__ int retagged(Tag tag, int n) { return mix(tagged(tag, n), n); }

struct Token {
  __device__ explicit Token(int value) : value(value) {}
  Token(Token &&) = default;
  int value;
};
__device__ int moved(Token token, int n) {
  return n ? mix(moved(Token(token.value + 1), n - 1), token.value) : token.value;
}
__device__ int taken(Token token, int n);
__device__ int given(Token token, int n) { return n ? taken(Token(n), n - 1) - token.value : 0; }
__device__ int taken(Token token, int n) { return 2 * given(static_cast<Token &&>(token), n); }

// The original never copies one.
struct Greedy {
  __device__ explicit Greedy(int value) : value(value) {}
  template <class T> __device__ Greedy(T &other) : value(other.value + 100) {}
  int value;
};
__device__ int uncopied(Greedy greedy, int n) {
  return n ? mix(uncopied(Greedy(greedy.value + 1), n - 1), greedy.value) : greedy.value;
}

struct Base {
  __device__ virtual int kind() const { return 1; }
};
struct Derived : Base {
  __device__ explicit Derived(int n) : noisy(n) {}
  __device__ int kind() const override { return 10 + noisy.get(); }
  Noisy noisy;
};
// CHECK-LABEL: int whole(const Base &base, int n) {
// CHECK:       Derived(n)
__device__ int whole(const Base &base, int n) {
  return n ? mix(whole(Derived(n), n - 1), base.kind()) : base.kind();
}

// A const reference binds to an object that is written as an rvalue.
__device__ int expiring(const Noisy &noisy, int n) {
  if (n == 0)
    return noisy.get();
  Noisy own(n);
  const Noisy &alias = static_cast<Noisy &&>(own);
  int first = expiring(static_cast<Noisy &&>(own), n - 1);
  return mix(first, expiring(Derived(n).noisy, n - 1)) - alias.get();
}

// What a lambda's argument is made from lasts until the call returns.
struct View {
  __device__ View(const Noisy &viewed) : noisy(&viewed) {}
  const Noisy *noisy;
};
__device__ int viewed(int n) {
  auto below = [n](View view) { return mix(viewed(n - 1), view.noisy->get()); };
  return n ? below(Noisy(n)) : 1;
}

__device__ void test() {
  SHOW(tagged(Tag(), 4));
  SHOW(moved(Token(1), 3));
  SHOW(given(Token(1), 3));
  SHOW(uncopied(Greedy(1), 3));
  SHOW(whole(Base(), 3));
  SHOW(expiring(Noisy(9), 2));
  SHOW(viewed(3));
}
