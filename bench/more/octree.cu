// Barnes-Hut potential in an octree: a loop over eight children, and a float
// sum whose order stays.
#include "points.cuh"

struct Cell {
  float4 centre; // w is the mass.
  float width;
  int children[8]; // Negative where there is none.
};

__device__ float potential(const Cell *cells, int index, float3 at) {
  const Cell &cell = cells[index];
  float x = cell.centre.x - at.x, y = cell.centre.y - at.y,
        z = cell.centre.z - at.z;
  float distance2 = x * x + y * y + z * z + 1e-4f;
  if (cell.width * cell.width < distance2)
    return cell.centre.w * rsqrtf(distance2);
  float sum = 0;
  for (int octant = 0; octant < 8; octant++)
    if (cell.children[octant] >= 0)
      sum += potential(cells, cell.children[octant], at);
  return sum;
}

__global__ void kernel(const Cell *cells, const float4 *targets, float *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] = potential(
      cells, 0, {targets[thread].x, targets[thread].y, targets[thread].z});
}

int build(const std::vector<float4> &points, float3 corner, float width,
          std::vector<Cell> &cells) {
  if (points.empty())
    return -1;
  int index = cells.size();
  float mass = points.size(), half = width / 2;
  Cell cell = {{0, 0, 0, mass}, points.size() == 1 ? 0 : width};
  std::vector<float4> parts[8];
  for (float4 p : points) {
    cell.centre.x += p.x / mass, cell.centre.y += p.y / mass,
        cell.centre.z += p.z / mass;
    parts[(p.x >= corner.x + half) + 2 * (p.y >= corner.y + half) +
          4 * (p.z >= corner.z + half)]
        .push_back(p);
  }
  cells.push_back(cell);
  for (int i = 0; i < 8 && points.size() > 1; i++)
    cell.children[i] =
        build(parts[i],
              {corner.x + i % 2 * half, corner.y + i / 2 % 2 * half,
               corner.z + i / 4 * half},
              half, cells);
  cells[index] = cell;
  return index;
}

int main() {
  std::vector<Cell> tree;
  build(randomPoints(1 << 16, 1), {0, 0, 0}, 1, tree);
  Cell *cells = upload(tree);
  float4 *targets = upload(randomPoints(kThreads, 1 << 30));
  return measure<float>(kThreads, [=](float *out) {
    kernel<<<kThreads / 256, 256>>>(cells, targets, out);
  });
}
