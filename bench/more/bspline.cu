// The Cox-de Boor recurrence in double precision: all lanes make the same
// calls, in blocks of 64.
#include "harness.cuh"

__device__ double basis(const double *knots, int i, int degree, double x) {
  if (degree == 0)
    return knots[i] <= x && x < knots[i + 1] ? 1 : 0;
  double rising = (x - knots[i]) / (knots[i + degree] - knots[i]);
  double falling =
      (knots[i + degree + 1] - x) / (knots[i + degree + 1] - knots[i + 1]);
  return rising * basis(knots, i, degree - 1, x) +
         falling * basis(knots, i + 1, degree - 1, x);
}

__global__ void kernel(const double *knots, int degree, double *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] =
      basis(knots, thread % 16, degree, thread % 16 + 1 + 6 * unit(thread));
}

int main() {
  std::vector<double> spaced;
  for (int i = 0; i < 32; i++)
    spaced.push_back(i + 0.5 * unit(i));
  double *knots = upload(spaced);
  return measure<double>(kThreads, [=](double *out) {
    kernel<<<kThreads / 64, 64>>>(knots, 8, out);
  });
}
