// Beside an indirect call a loop takes many registers, so its kernel is bound even if its blocks
// are small. Their size is read through variables that never change.
// RUN: %unrecurse --strict %s | FileCheck %s

struct Shape {
  __device__ virtual int hit(int ray) const { return ray; }
};
struct Pair : Shape {
  const Shape *left, *right;
  __device__ int hit(int ray) const override { return left->hit(ray) / 2 - right->hit(ray + 1); }
};
__device__ int plain(int n) { return n < 2 ? n : plain(n - 1) / 2 - plain(n - 2); }

// CHECK: {{^}}UNRECURSE_BLOCKS_UP_TO(1024) __global__ void light(
__global__ void light(const Shape *shape, int *p) { *p = shape->hit(*p); }
// CHECK: {{^}}UNRECURSE_BLOCKS_UP_TO(768) __global__ void heavy(
__global__ void heavy(const Shape *shape, int *p) {
  int bins[64] = {};
  bins[shape->hit(*p)]++;
  *p = bins[*p];
}
// CHECK: {{^}}__global__ void alone(
__global__ void alone(const Shape *shape, int *p) { *p = shape->hit(*p); }

// CHECK: {{^}}__global__ void lasting(
__global__ void lasting(int *p) { *p = plain(*p); }
// CHECK: {{^}}UNRECURSE_BLOCKS_UP_TO(1024) __global__ void changed(
__global__ void changed(int *p) { *p = plain(*p); }
// CHECK: {{^}}UNRECURSE_BLOCKS_UP_TO(1024) __global__ void escaped(
__global__ void escaped(int *p) { *p = plain(*p); }
// CHECK: {{^}}UNRECURSE_BLOCKS_UP_TO(1024) __global__ void captured(
__global__ void captured(int *p) { *p = plain(*p); }
// CHECK: {{^}}UNRECURSE_BLOCKS_UP_TO(1024) __global__ void changedOnHost(
__global__ void changedOnHost(int *p) { *p = plain(*p); }
#ifdef __CUDA_ARCH__
#define ON_HOST(code)
#else
#define ON_HOST(code) code
#endif

void read(int *);
void launch(const Shape *shape, int *p) {
  light<<<9, 128>>>(shape, p);
  heavy<<<9, 128>>>(shape, p);
  alone<<<1, 1>>>(shape, p);

  int side = 16, asked = 16, doubled = 128;
  dim3 square(side, side), grown(side, side);
  lasting<<<100 / square.x, square>>>(p);
  changed<<<9, grown>>>(p);
  grown.z = 4;
  read(&asked);
  escaped<<<9, dim3(asked, side)>>>(p);
  [&] { doubled *= 8; }();
  captured<<<9, doubled>>>(p);
  int onHost = 128;
  ON_HOST(onHost = 1024);
  changedOnHost<<<9, onHost>>>(p);
}
