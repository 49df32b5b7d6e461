// Cycles through virtual calls and pointers.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s --implicit-check-not=.cu:
// CHECK: .cu:{{.*}}: Moved::hit, Mirrored::hit: rewritten
// A call on a final class is direct.
// CHECK: .cu:{{.*}}: Sealed::length: rewritten
// CHECK: .cu:{{.*}}: viaTable: rewritten
// CHECK: .cu:{{.*}}: Machine::run: rewritten
// CHECK: .cu:{{.*}}: viaLambda: refused

struct Shape {
  __device__ virtual int hit() const = 0;
};
struct Ball : Shape {
  __device__ int hit() const override { return 1; }
};
struct Moved : Shape {
  const Shape *inner;
  __device__ int hit() const override { return inner->hit(); }
};
struct Mirrored : Moved {
  __device__ int hit() const override { return -Moved::hit(); }
};

struct Sealed final : Ball {
  const Sealed *next;
  __device__ virtual int length() const { return next ? next->length() + 1 : 0; }
};

__device__ int viaTable(int n);
__device__ int (*table[])(int) = {viaTable};
__device__ int viaTable(int n) { return n ? table[0](n - 1) : 0; }

struct Machine {
  __device__ long run(long n) {
    long (Machine::*next)(long) = &Machine::run;
    return n ? (this->*next)(n - 1) : 0;
  }
};

__device__ short viaLambda(short n) {
  short (*next)(short) = [](short i) { return viaLambda(i); };
  return n ? next(n - 1) : 0;
}
