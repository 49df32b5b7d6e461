// A stack that cannot grow names the function, the depth and the remedy, and stops
// the program, also without assertions.
// RUN: %unrecurse --strict --disable-pass=base-cases %s -o %t.cu -- -I%support -DNDEBUG

// DEFINE: %{flags} = -DNDEBUG -DUNRECURSE_ARENA_BYTES=65536 -I%runtime -I%support %t.cu
// DEFINE: %{case} =
// DEFINE: %{check} = FileCheck %s --check-prefixes=CHECK,%{case} --implicit-check-not=survived
// DEFINE: %{on-cpu} = not --crash %t.cpu %{case} 2>&1 | %{check}
// DEFINE: %{on-gpu} = not %t.gpu %{case} 2>&1 | %{check}
// RUN: %cxx -x c++ -D__device__= -D__global__= -fsanitize=undefined %{flags} -o %t.cpu
// RUN: %if gpu %{ %nvcc -arch=native %{flags} -o %t.gpu %}

// CHECK: at the limit: ok

// REDEFINE: %{case} = LOCAL
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// LOCAL: unrecurse: stack overflow in 'local' at depth 11: max-depth is passed; raise it or remove it
// LOCAL-NOT: unrecurse:

// REDEFINE: %{case} = SHARED
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// SHARED: unrecurse: stack overflow in 'shared' at depth 11: max-depth is passed

// REDEFINE: %{case} = DEEP
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// DEEP: unrecurse: stack overflow in 'deep' at depth 501: max-depth is passed

// REDEFINE: %{case} = OPERATOR
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// OPERATOR: unrecurse: stack overflow in 'Number::operator%' at depth 11: max-depth is passed

// REDEFINE: %{case} = ARENA
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// ARENA: unrecurse: stack overflow in 'unlimited' at depth {{[1-9][0-9]+}}: the arena is full; compile with a larger -DUNRECURSE_ARENA_BYTES
// ARENA-NOT: stack overflow

// REDEFINE: %{case} = PINNED
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// PINNED: unrecurse: stack overflow in 'pinned' at depth {{[1-9][0-9]*}}: the arena is full

// Nothing is written out of bounds on the way.
// REDEFINE: %{case} = ARENA
// DEFINE: %{in-bounds} = not compute-sanitizer %t.gpu %{case} 2>&1 | FileCheck %s --check-prefix=BOUNDS --implicit-check-not=Invalid
// RUN: %if sanitize %{ %{in-bounds} %}
// REDEFINE: %{case} = LOCAL
// RUN: %if sanitize %{ %{in-bounds} %}
// BOUNDS: stack overflow

// The kinds that have limits of their own.
// DEFINE: %{kind} = global
// DEFINE: %{again} = %unrecurse --strict --disable-pass=base-cases --stack=%{kind} %s -o %t.cu -- -DNDEBUG \
// DEFINE:   && %cxx -x c++ -D__device__= -D__global__= %{flags} -o %t.cpu
// RUN: %{again} %if gpu %{ && %nvcc -arch=native %{flags} -o %t.gpu %}
// REDEFINE: %{case} = ARENA
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// REDEFINE: %{case} = OPERATOR
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}
// REDEFINE: %{kind} = block
// RUN: %{again} %if gpu %{ && %nvcc -arch=native %{flags} -o %t.gpu %}
// RUN: %{on-cpu} %if gpu %{ && %{on-gpu} %}

#include <stdio.h>

// Each of these makes `n` nested calls, and has work to do after the last.
// unrecurse: stack=local max-depth=10
__device__ int local(int n) { return n == 0 ? 1 : n - local(n - 1) / 2; }
// unrecurse: stack=shared max-depth=10
__device__ int shared(int n) { return n == 0 ? 1 : n - shared(n - 1) / 2; }
// unrecurse: stack=shared max-depth=500
__device__ int deep(int n, int x) { return n == 0 ? 1 : x - deep(n - 1, x ^ n) / 2; }
__device__ int unlimited(int n, int x) { return n == 0 ? 1 : x - unlimited(n - 1, x ^ n) / 2; }

struct Number {
  // unrecurse: max-depth=10
  __device__ int operator%(int n) const { return n == 0 ? 1 : n - *this % (n - 1) / 2; }
};

// unrecurse: stack=local
__device__ int pinned(const int *above, int n) {
  int mine[64] = {above[n & 63]};
  return n == 0 ? *above : pinned(mine, n - 1);
}

__device__ int sink, zeros[64];

__global__ void atTheLimit() {
  sink = local(10) + shared(10) + deep(500, 0) + Number() % 10;
  printf("at the limit: ok\n");
}

__global__ void beyond(char which) {
  sink = which == 'L'   ? local(11)
         : which == 'S' ? shared(11)
         : which == 'D' ? deep(501, 0)
         : which == 'O' ? Number() % 11
         : which == 'A' ? unlimited(1 << 20, 0)
                        : pinned(zeros, 1 << 20);
  printf("survived\n");
}

int main(int, char **arguments) {
#ifdef __CUDACC__
  atTheLimit<<<1, 1>>>();
  cudaDeviceSynchronize();
  // Many threads fail, and one speaks.
  beyond<<<2, 64>>>(arguments[1][0]);
  return cudaDeviceSynchronize() != cudaSuccess;
#else
  atTheLimit();
  beyond(arguments[1][0]);
#endif
}
