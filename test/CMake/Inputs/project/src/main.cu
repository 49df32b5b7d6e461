#include <walk.cuh>
__global__ void kernel(int *out) { *out = walk(*out); }
