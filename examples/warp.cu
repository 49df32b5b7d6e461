// A warp stack suits wide frames, where the lanes' calls form similar trees.
#include "result.cuh"

// The area under x to the power of `degree`.
// unrecurse: stack=warp
__device__ double area(double degree, double a, double b, double ya,
                       double yb) {
  double middle = (a + b) / 2, y = pow(middle, degree);
  if (fabs(ya + yb - 2 * y) < 1e-9)
    return (b - a) * (ya + 4 * y + yb) / 6;
  return area(degree, a, middle, ya, y) + area(degree, middle, b, y, yb);
}

__global__ void kernel() {
  double own = area(2 + threadIdx.x, 0, 1, 0, 1);
  if (threadIdx.x == 0)
    result = llround(own * 1e6);
}

int main() {
  kernel<<<1, 32>>>();
  return printResult("Millionths under a parabola");
}
