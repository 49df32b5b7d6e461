// A ray tracer whose classes could nest, though its scenes do not: the cycle is
// only in the hierarchy. Each test of a ball is cheap, so that whatever the
// loop adds shows.
//
//   SCENE  classes in the cycle  the kernel tests
//   1      List                  one list of balls
//   2      all four              the same
//   3      all four              balls in one wrapper each
//   4      Moved                 the same
//   5      all four              lists of four balls
//   6      all four              one list of balls in two wrappers each
//
// The last does nest, but as little as can be: it enters the loop for each ball.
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

#if SCENE != 4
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
#endif

#if SCENE != 1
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
#endif

#if SCENE != 1 && SCENE != 4
struct Pair : Shape {
  Shape *left, *right;
  Sphere bound;
  __device__ Pair(Shape *left, Shape *right, Sphere bound)
      : left(left), right(right), bound(bound) {}
  __device__ bool hit(const Ray &ray, float limit,
                      Record &record) const override {
    if (bound.distanceAlong(ray) >= limit)
      return false;
    Record first, second;
    bool hitFirst = left->hit(ray, limit, first);
    bool hitSecond = right->hit(ray, hitFirst ? first.distance : limit, second);
    if (hitFirst || hitSecond)
      record = hitSecond ? second : first;
    return hitFirst || hitSecond;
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
constexpr int kTopShapes = SCENE == 3 || SCENE == 4 ? kBalls : SCENE == 5 ? kBalls / 4 : 1;

// Leaves the top-level shapes at the start of shapes[], and what they hold after
// them. The scene is an argument, so that the compiler must keep every class.
__global__ void build(Shape **shapes, int scene) {
  Shape **items = shapes + kBalls;
  for (int i = 0; i < kBalls; i++) {
    Shape *item = new Ball({unit(3 * i), unit(3 * i + 1), unit(3 * i + 2)}, 0.05f);
#if SCENE == 4
    item = new Moved(item, {0.01f * (i % 2), 0, 0});
#elif SCENE != 1
    for (int layer = scene == 6 ? 2 : scene == 3; layer != 0; layer--)
      if (i / layer % 2)
        item = new Moved(item, {0.01f, 0, 0});
      else
        item = new Flipped(item);
    if (scene == 0)
      item = new Pair(item, item, {});
#endif
    shapes[i] = items[i] = item;
  }
#if SCENE != 4
  constexpr int kLength = kBalls / kTopShapes;
  for (int i = 0; scene != 3 && i < kTopShapes; i++)
    shapes[i] = new List(items + i * kLength, kLength);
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
  build<<<1, 1>>>(shapes, SCENE);
  // A few percent matter here, so the median is of many launches.
  return measure<float>(
      kThreads, [=](float *out) { kernel<<<kThreads / kBlock, kBlock>>>(shapes, kTopShapes, out); },
      102);
}
