// nvcc charges a virtual function's shared memory to every kernel that makes an indirect call.
// RUN: %unrecurse --report %s | FileCheck %s
// RUN: %unrecurse --report %s -- -DCROWDED | FileCheck %s --check-prefix=CROWDED

struct Shape {
  __device__ virtual int hit(int n) const { return n; }
};

// Its own virtual calls do not count as entering it again.
// CHECK:   Pair::hit: rewritten
// CHECK:   stack: shared
// CROWDED: Pair::hit: rewritten
// CROWDED: stack: local (kernel 'unrelated' is launched with dynamic shared memory)
struct Pair : Shape {
  __device__ int hit(int n) const override { return left->hit(n) / 2 - right->hit(n + 1); }
  const Shape *left, *right;
};

__global__ void trace(const Shape *shape, int *p) { *p = shape->hit(*p); }

#ifdef CROWDED
constexpr int kDynamicBytes = 48 << 10;
#else
constexpr int kDynamicBytes = 0;
#endif
__global__ void unrelated(void (*callback)()) { callback(); }
__global__ void direct(int *p) { *p = 0; }

void launch(const Shape *shape, int *p, void (*callback)()) {
  trace<<<1, 64>>>(shape, p);
  unrelated<<<1, 64, kDynamicBytes>>>(callback);
  direct<<<1, 64, 48 << 10>>>(p);
}
