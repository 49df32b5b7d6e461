// A class is no leaf if naming it at the end of the file would fail, warn, or bring in more code.
// RUN: %unrecurse --strict %s -o %t.cu && FileCheck %s < %t.cu
// RUN: %nvcc -Werror=all-warnings -I%runtime -c %t.cu -o %t.o

struct Shape {
  __device__ virtual int hit(int ray) const = 0;
};
struct Pair : Shape {
  const Shape *left, *right;
  __device__ int hit(int ray) const override { return left->hit(ray) * 3 + right->hit(ray + 1); }
};
struct Ball : Shape {
  __device__ int hit(int ray) const override { return ray; }
};

// No kernel builds it, so its callee need not exist.
__device__ int elsewhere(int);
struct Unbuilt : Shape {
  __device__ int hit(int ray) const override { return elsewhere(ray); }
};
inline __device__ Shape *neverCalled() { return new Unbuilt; }

namespace outer {
namespace {
namespace {
struct Block : Shape {
  __device__ int hit(int ray) const override { return ray + 5; }
};
} // namespace
} // namespace
} // namespace outer

struct [[deprecated]] Old : Shape {
  __device__ int hit(int ray) const override { return ray + 6; }
};
#pragma nv_diag_suppress 1215, 1444
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
__global__ void build(Shape **shapes) {
  shapes[0] = new Pair, shapes[1] = new Ball, shapes[2] = new outer::Block, shapes[3] = new Old;
}
#pragma nv_diag_default 1215, 1444

// A pointer to such a member has another type than the runtime expects.
struct Restricted {
  const Restricted *left, *right;
  __device__ virtual int hit(int ray) const __restrict__ {
    return left->hit(ray) * 3 + right->hit(ray);
  }
};
struct End : Restricted {
  __device__ int hit(int ray) const __restrict__ override { return ray; }
};

__global__ void kernel(const Shape *shape, int *p) {
  End end;
  Restricted top;
  top.left = top.right = &end;
  const Restricted *volatile root = &top;
  *p = shape->hit(*p) + root->hit(*p);
}

// CHECK-NOT: {{^}}UNRECURSE_LEAVES
// CHECK:     {{^}}UNRECURSE_LEAVES(::Shape, ::Ball);
// CHECK-NOT: {{^}}UNRECURSE_LEAVES
