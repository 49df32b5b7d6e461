// An exception destroys the objects of every suspended call, in C++'s order.
// REQUIRES: clang
// RUN: %compare
// RUN: FileCheck %s < %t.cpp

#include "noisy.h"

int fuse;
int tick() {
  if (fuse-- == 0)
    throw fuse;
  return 1;
}

// CHECK-LABEL: int locals(int n) {
// CHECK:       unrecurse::WithHeap<unrecurse::Pinned<
// CHECK:       unrecurse::WithHeap<unrecurse::Local<
int locals(int n) {
  Noisy a('a', n);
  tick();
  if (n == 0)
    return 0;
  Noisy b('b', n);
  int sum = locals(n - 1);
  {
    Noisy c('c', n);
    sum += tick();
  }
  return sum + a.value() + b.value();
}

int siblings(int n) {
  if (n == 0)
    return tick();
  int sum = 0;
  for (int i = 0; i < 2; i++) {
    Noisy a('a', n);
    sum += siblings(n - 1);
    Noisy b('b', n);
    sum += siblings(n - 1) + tick();
  }
  return sum;
}

int temporaries(const Noisy &above, int n) {
  Noisy a('a', n);
  if (n == 0)
    return tick() + above.value();
  return Noisy('l', n).value() + temporaries(Noisy('t', n + tick()), n - 1) + tick();
}

int byValue(Noisy argument, int n) {
  Noisy a('a', n);
  tick();
  return n == 0 ? argument.value() : byValue(Noisy('p', n), n - 1) + tick();
}

struct Fussy {
  explicit Fussy(int n) : part('f', n) { tick(); }
  Noisy part;
};
int halfBuilt(int n) {
  Noisy a('a', n);
  Fussy fussy(n);
  return n == 0 ? 0 : halfBuilt(n - 1) + fussy.part.value();
}

int catches(int n) {
  Noisy a('a', n);
  try {
    Noisy b('b', n);
    tick();
  } catch (int) {
    if (n % 2)
      throw;
  }
  return n == 0 ? 0 : catches(n - 1) + a.value();
}

// CHECK-LABEL: int even(int n) {
// CHECK:       unrecurse::WithHeap<unrecurse::Pinned<ur_Cycle::Record
int odd(int n);
int bare(int n);
int even(int n) {
  Noisy e('e', n);
  tick();
  return n == 0 ? 1 : odd(n - 1) + e.value() + tick();
}
int odd(int n) {
  int padding[3] = {n, 2, 3};
  Noisy o('o', n), p('p', n);
  return n == 0 ? 0 : bare(n - 1) + padding[n % 3] + tick();
}
int bare(int n) { return n % 3 ? even(n) : even(n) - tick(); }

struct Shape {
  virtual int hit(int n) const { return n + tick(); }
};
struct Group : Shape {
  int hit(int n) const override {
    Noisy g('g', n);
    return n == 0 ? 0 : left->hit(n - 1) + right->hit(n - 1) + g.value();
  }
  const Shape *left, *right;
};

template <class Object> int generic(int n) {
  Object object('t', n);
  return n == 0 ? tick() : generic<Object>(n - 1) + object.value();
}

// Throws at each point in turn, until the call gets through.
template <class Call> void throwEverywhere(const char *name, Call call, int stride = 1) {
  for (int first = 0; fuse = first, true; first += stride) {
    try {
      std::printf("%s returned %d\n", name, call());
      if (fuse >= 0)
        return;
    } catch (int) {
      std::printf("%s threw at %d\n", name, first);
    }
  }
}
#define TRY(call, ...) throwEverywhere(#call, [&] { return call; }, __VA_ARGS__)

int main() {
  Shape leaf;
  Group group;
  group.left = &leaf;
  group.right = &group;
  TRY(locals(3), 1);
  TRY(siblings(2), 1);
  TRY(temporaries(Noisy('m', 0), 3), 1);
  TRY(byValue(Noisy('m', 0), 3), 1);
  TRY(halfBuilt(3), 1);
  TRY(catches(4), 1);
  TRY(even(7), 1);
  TRY(group.hit(4), 1);
  TRY(generic<Noisy>(3), 1);
  // From the heap.
  TRY(locals(500), 190);
  TRY(even(500), 130);
}
