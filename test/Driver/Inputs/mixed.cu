#include <alloca.h>

__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

__device__ int grows(int n) {
  int *scratch = (int *)alloca(n);
  *scratch = n ? grows(n - 1) : 0;
  return *scratch + (n > 9 ? grows(n / 2) : 0);
}

// unrecurse: skip
__device__ int kept(int n) { return n ? kept(n - 1) + 1 : 0; }

__global__ void kernel(int *out) { *out = fib(*out) + grows(*out) + kept(*out); }
