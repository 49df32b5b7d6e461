// Virtual cycles whose classes cannot simply be copied, cast or given one return type.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Shape {
  __device__ virtual int area() const { return 1; }
  __device__ virtual const Shape *last() const { return this; }
};

// Copying it has effects, but not while it is null.
struct Shared {
  __device__ Shared(const Shape *shape, int *count) : shape(shape), count(count) { retain(); }
  __device__ Shared(const Shared &other) : shape(other.shape), count(other.count) { retain(); }
  __device__ void retain() {
    if (count != nullptr)
      trace('r', ++*count);
  }
  const Shape *shape;
  int *count;
};
// CHECK-LABEL: struct Counted : Shape {
// CHECK:         unrecurse::targetIn<::Counted>(
struct Counted : Shape {
  __device__ explicit Counted(const Shared &inner) : inner(inner) {}
  __device__ int area() const override { return mix(inner.shape->area(), inner.shape->area()); }
  Shared inner;
};

struct Unique {
  __device__ explicit Unique(const Shape *shape) : shape(shape) { trace('u', 0); }
  __device__ Unique(Unique &&other) : shape(other.shape) { other.shape = nullptr; }
  const Shape *shape;
};
// CHECK-LABEL: struct Moved final : Shape {
// CHECK:         unrecurse::targetIn<::Moved &&>(
struct Moved final : Shape {
  __device__ explicit Moved(const Shape *inner) : inner(inner) {}
  __device__ int area() const override { return inner.shape->area() * 3 + 1; }
  Unique inner;
};

// A covariant result, whose base is not at its start.
struct Label {
  __device__ virtual int length() const { return 7; }
};
struct Link : Label, Shape {
  __device__ explicit Link(const Shape *next) : next(next) {}
  Link(const Link &) = delete;
  __device__ const Link *last() const override {
    const Shape *end = next->last();
    return end == next ? this : peer ? peer->last() : static_cast<const Link *>(end);
  }
  const Shape *next;
  const Link *peer = nullptr;
};

// A diamond. A class that only inherits the function gets the ordinary call.
struct Solid {
  __device__ virtual int volume(int n) = 0;
  int calls = 0;
};
// CHECK-LABEL: struct Left : Label, virtual Solid {
// CHECK:         unrecurse::topOf(
struct Left : Label, virtual Solid {
  __device__ explicit Left(Solid *next) : next(next) {}
  __device__ int volume(int n) override { return n ? mix(next->volume(n - 1), ++calls + own) : 0; }
  Solid *next;
  int own = 3;
};
struct Right : virtual Solid {
  int other = 5;
};
struct Both : Right, Left {
  __device__ explicit Both(Solid *next) : Left(next) {}
  __device__ int volume(int n) override { return mix(Left::volume(n), other); }
};
struct Heir : Right, Left {
  __device__ explicit Heir(Solid *next) : Left(next) {}
};

__device__ void test() {
  int count = 0;
  Shape dot;
  Counted inner({&dot, &count});
  Moved moved(&inner);
  Counted outer({&moved, &count});
  SHOW(static_cast<Shape &>(outer).area() + count);

  Link third(&dot), second(&third), first(&second), other(&first);
  other.peer = &second;
  SHOW(first.last() == &second);
  SHOW(static_cast<Shape &>(other).last() == &second);

  Left left(nullptr);
  Both both(&left);
  Heir heir(&both);
  left.next = &heir;
  SHOW(both.volume(7) + left.calls * 100);
}
