// Without a GPU, this script stands in for two of the errors of ptxas.

// RUN: %nvcc -DWORDS=12288 -DBODY='{ return n; }' -G -ptx %s -o %t.ptx
// RUN: %python %support/ptx_limits.py %t.ptx

// RUN: %nvcc -DWORDS=12289 -DBODY= -G -ptx %s -o %t.ptx
// RUN: not %python %support/ptx_limits.py %t.ptx 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// UNDEFINED: does not define _Z4nexti

// RUN: %nvcc -DWORDS=12289 -DBODY='{ return n; }' -G -ptx %s -o %t.ptx
// RUN: not %python %support/ptx_limits.py %t.ptx 2>&1 | FileCheck %s --check-prefix=SHARED
// SHARED: has 49156 bytes of shared memory

__device__ int next(int n) BODY;

__global__ void kernel(int *p) {
  __shared__ int words[WORDS];
  words[p[0]] = next(p[1]);
  p[2] = words[p[3]];
}
