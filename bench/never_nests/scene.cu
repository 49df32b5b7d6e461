// A ray tracer whose classes could nest, though no scene of it does: the cycle
// is only in the hierarchy. Each test of a ball is cheap, so that whatever the
// loop adds shows.
//
//   SCENE=1  one list of balls; the cycle is List::hit alone
//   SCENE=2  the same scene, but two more composite classes join the cycle
//   SCENE=3  those classes each wrap one ball, so the loop is entered once for
//   every test
#include "spheres.cuh"

struct Record {
  float distance;
  Vec normal;
};

struct Shape {
  __device__ virtual bool hit(const Ray &ray, float limit,
                              Record &record) const = 0;
};

struct Ball : Shape {
  Sphere sphere;
  __device__ Ball(Vec centre, float radius) : sphere{centre, radius} {}
  __device__ bool hit(const Ray &ray, float limit,
                      Record &record) const override {
    float distance = sphere.distanceAlong(ray);
    if (distance >= limit)
      return false;
    record = {
        distance,
        (ray.origin + ray.direction * distance - sphere.centre).normalized()};
    return true;
  }
};

struct List : Shape {
  Shape **items;
  int count;
  __device__ List(Shape **items, int count) : items(items), count(count) {}
  __device__ bool hit(const Ray &ray, float limit,
                      Record &record) const override {
    Record candidate;
    bool found = false;
    for (int i = 0; i < count; i++) {
      if (items[i]->hit(ray, limit, candidate)) {
        found = true;
        limit = candidate.distance;
        record = candidate;
      }
    }
    return found;
  }
};

#if SCENE >= 2
struct Moved : Shape {
  Shape *inner;
  Vec offset;
  __device__ Moved(Shape *inner, Vec offset) : inner(inner), offset(offset) {}
  __device__ bool hit(const Ray &ray, float limit,
                      Record &record) const override {
    Ray moved = {ray.origin - offset, ray.direction};
    return inner->hit(moved, limit, record);
  }
};

struct Flipped : Shape {
  Shape *inner;
  __device__ explicit Flipped(Shape *inner) : inner(inner) {}
  __device__ bool hit(const Ray &ray, float limit,
                      Record &record) const override {
    if (!inner->hit(ray, limit, record))
      return false;
    record.normal = record.normal * -1;
    return true;
  }
};
#endif

constexpr int kBalls = 64;

// Leaves the top-level shapes at the start of shapes[], and the balls after
// them.
__global__ void build(Shape **shapes, bool wraps) {
  Shape **balls = shapes + kBalls;
  for (int i = 0; i < kBalls; i++)
    balls[i] = new Ball({unit(3 * i), unit(3 * i + 1), unit(3 * i + 2)}, 0.05f);
  shapes[0] = new List(balls, kBalls);
#if SCENE >= 2
  for (int i = 0; wraps && i < kBalls; i++) {
    if (i % 2)
      shapes[i] = new Moved(balls[i], {0.01f, 0, 0});
    else
      shapes[i] = new Flipped(balls[i]);
  }
#endif
}

__global__ void kernel(Shape **shapes, int count, float *out) {
  int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  Ray ray = cameraRay(pixel);
  Record record = {kMiss, {}};
  for (int i = 0; i < count; i++)
    shapes[i]->hit(ray, record.distance, record);
  out[pixel] = record.distance < kMiss ? record.distance + record.normal.y : 0;
}

int main() {
  Shape **shapes = upload(std::vector<Shape *>(2 * kBalls));
  build<<<1, 1>>>(shapes, SCENE == 3);
  return measure<float>(kThreads, [=](float *out) {
    kernel<<<kThreads / kBlock, kBlock>>>(shapes, SCENE == 3 ? kBalls : 1, out);
  });
}
