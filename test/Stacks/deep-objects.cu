// One thread goes 100,000 calls deep through each kind of call that has no name.
// The originals would need megabytes of stack, so the results are spelt out.
// REQUIRES: clang || gpu
// RUN: %unrecurse --strict %s -o %t.cu -- -std=c++17 -I%support
// RUN: %if clang %{ %cxx -x c++ -std=c++17 -D__device__= -I%runtime -I%support %t.cu -o %t.cpu %}
// RUN: %if clang %{ sh -c 'ulimit -s 256; %t.cpu' | FileCheck %s %}
// RUN: %if gpu %{ %nvcc -arch=native -std=c++17 -I%runtime -I%support %t.cu -o %t.gpu && %t.gpu | FileCheck %s %}

#include "harness.cuh"

constexpr int kDepth = 100000;
__device__ int built, destroyed;

// Placed in an array, as the device's heap is small and slow.
__device__ void *nextPlace();
struct Link {
  __device__ explicit Link(int n) : next(n ? new Link(n - 1) : nullptr), order(built++) {}
  __device__ virtual ~Link() {
    delete next;
    destroyed += destroyed == order;
  }
  static __device__ void *operator new(size_t) { return nextPlace(); }
  static __device__ void operator delete(void *) {}
  Link *next;
  int order;
};
__device__ long long places[kDepth + 1][3];
__device__ int placed;
__device__ void *nextPlace() { return places[placed++]; }

template <class F> __device__ decltype(auto) dispatch(int tag, F f) {
  return tag ? f(char(1)) : f(2L);
}
template <class T> __device__ int below(T, int n);
__device__ int dispatched(int n) {
  return dispatch(n % 2, [&](auto kind) { return below(kind, n); });
}
template <class T> __device__ int below(T, int n) {
  return n ? dispatched(n - 1) / 1 + sizeof(T) : 0;
}

template <class Mine, class Other> __device__ int swapped(int n) {
  return n ? (swapped<Other, Mine>(n - 1) + n) / 1 - n + sizeof(Mine) : 0;
}

struct Counter {
  __device__ int count(int n) { return n ? ((this->*handler)(n - 1) + n) / 1 - n + 1 : 0; }
  int (Counter::*handler)(int) = &Counter::count;
};

// CHECK: built 100001, destroyed in order 100001
// CHECK: dispatched 450000, swapped 250000, counted 100000
__device__ void test() {
  delete new Link(kDepth);
  printf("built %d, destroyed in order %d\n", built, destroyed);
  printf("dispatched %d, swapped %d, counted %d\n", dispatched(kDepth), swapped<char, int>(kDepth),
         Counter().count(kDepth));
}
