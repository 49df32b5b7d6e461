// A virtual call that leaves the loop is direct for the classes that were seen.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %nvcc -I%runtime -I%support -I%S -ptx %t.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %unrecurse --disable-pass=leaves %s -- -I%support | not grep '^UNRECURSE_LEAVES'

// So it is in a loop that has a function of its own.
// RUN: %unrecurse %S/../../bench/never_nests/scene.cu -o %t.scene.cu -- -I%S/../../bench -DSCENE=1
// RUN: %nvcc -I%runtime -I%S/../../bench -DSCENE=1 -arch=sm_90 -ptx %t.scene.cu -o - \
// RUN:   | FileCheck %s --check-prefix=APART
// APART:     .entry {{.*}}kernel
// APART:     .func {{.*}}runApart
// APART-NOT: {{^}}}
// APART:     sqrt

// A class that was not seen gets an ordinary call, and may call back.
// RUN: %cxx -x c++ -D__device__= -D__host__= -D__global__= -I%support -DLATER %s -o %t.old
// RUN: %cxx -x c++ -D__device__= -D__host__= -D__global__= -I%support -I%runtime -I%S -DLATER %t.cu -o %t.new
// RUN: %t.old > %t.expected && %t.new | diff %t.expected -
// RUN: %if gpu %{ %nvcc -arch=native -I%runtime -I%support -I%S -DLATER %t.cu -o %t.gpu && %t.gpu | diff %t.expected - %}

#include "../Rewrite/Inputs/trace.cuh"

struct Shape {
  __device__ virtual int hit(int ray, int &record) const = 0;
};

// CHECK-LABEL: struct List
// CHECK:         unrecurse::direct(ur_object, &::Shape::hit)(ray + i, record)
// The leaf's arithmetic is in the loop.
// PTX:     .func {{.*}}List3hit
// PTX-NOT: .entry
// PTX:     .func {{.*}}List3hit
// PTX-NOT: {{^}}}
// PTX:     7654321
struct List : Shape {
  const Shape *items[3];
  __device__ int hit(int ray, int &record) const override {
    int all = 0;
    for (int i = 0; i < 3; i++)
      all = mix(all, items[i]->hit(ray + i, record));
    return all;
  }
};

// It comes after the loop, hides its overrider, and has the base at an offset.
struct Named {
  __device__ virtual int name() const { return 4; }
  int number = 9;
};
class Ball : public Named, public Shape {
  __device__ int hit(int ray, int &record) const override {
    return record = (ray ^ 7654321) % 99 + number;
  }
};

// It inherits the leaf.
struct BigBall : Ball {};

// A copy of this one would show, and the next is never built.
struct Loud : Shape {
  Loud() = default;
  __device__ Loud(const Loud &) { trace('c', 0); }
  __device__ int hit(int ray, int &) const override { return trace('l', ray); }
};
struct Unused : Shape {
  __device__ int hit(int, int &) const override { return 0; }
};

#ifdef LATER
struct Later : Shape {
  const Shape *inner;
  __device__ int hit(int ray, int &record) const override { return -inner->hit(ray * 2, record); }
};
#endif

__device__ void test() {
  Ball ball;
  BigBall big;
  Loud loud;
  List inner, outer;
  inner.items[0] = outer.items[2] = &ball, inner.items[1] = &big, inner.items[2] = &loud;
  outer.items[0] = outer.items[1] = &inner;
#ifdef LATER
  Later later;
  later.inner = &inner, outer.items[1] = &later;
#endif
  const Shape *volatile root = &outer;
  int record = 0;
  SHOW(root->hit(3, record));
  SHOW(record);
}

// CHECK: {{^}}UNRECURSE_LEAVES(::Shape, ::Ball);
