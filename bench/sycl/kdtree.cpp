// Nearest neighbour in an implicit k-d tree: four call sites, two of them
// conditional.
#include "harness.hpp"

using sycl::float4;

float distance2(float4 a, float4 b) {
  float4 gap = a - b;
  return gap.x() * gap.x() + gap.y() * gap.y() + gap.z() * gap.z();
}

void nearest(const float4 *tree, int lo, int hi, int axis, float4 target,
             float &best) {
  if (lo >= hi)
    return;
  int mid = (lo + hi) / 2;
  float4 point = tree[mid];
  best = sycl::fmin(best, distance2(point, target));
  float gap = target[axis] - point[axis];
  int next = axis == 2 ? 0 : axis + 1;
  if (gap < 0) {
    nearest(tree, lo, mid, next, target, best);
    if (gap * gap < best)
      nearest(tree, mid + 1, hi, next, target, best);
  } else {
    nearest(tree, mid + 1, hi, next, target, best);
    if (gap * gap < best)
      nearest(tree, lo, mid, next, target, best);
  }
}

std::vector<float4> randomPoints(uint32_t seed) {
  std::vector<float4> points(kItems);
  for (float4 &p : points)
    p = {unit(seed), unit(seed + 1), unit(seed + 2), 0}, seed += 3;
  return points;
}

void build(float4 *points, int lo, int hi, int axis) {
  if (hi - lo < 2)
    return;
  int mid = (lo + hi) / 2;
  std::nth_element(points + lo, points + mid, points + hi,
                   [=](float4 a, float4 b) { return a[axis] < b[axis]; });
  build(points, lo, mid, (axis + 1) % 3);
  build(points, mid + 1, hi, (axis + 1) % 3);
}

int main() {
  float4 *tree = share(randomPoints(1)),
         *targets = share(randomPoints(1 << 30));
  build(tree, 0, kItems, 0);
  return compare(kItems, [=](int item) {
    float best = 1e30f;
    nearest(tree, 0, kItems, 0, targets[item], best);
    return best;
  });
}
