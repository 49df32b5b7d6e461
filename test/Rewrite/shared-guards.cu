// A machine that needs all of its functions has all of them under one guard.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %if clang %{ %cxx -x c++ -std=c++17 -D__device__= -DTWICE -I%runtime -I%support -I%S %t.cu -o %t.loop %}
// RUN: %if clang %{ %cxx -x c++ -std=c++17 -D__device__= -DTWICE -I%support %s -o %t.original %}
// RUN: %if clang %{ %t.original > %t.expected && %t.loop | diff %t.expected - %}

#include "Inputs/trace.cuh"

// CHECK-LABEL: ~Link() {
// CHECK-NEXT:  #if !defined(TWICE)
template <class T> struct Link {
  __device__ ~Link() { delete held; }
  T *held = nullptr;
};
// CHECK-LABEL: ~Node() {
// CHECK-NEXT:  #if !defined(TWICE)
struct Node {
  __device__ ~Node() {
    if (trace('n', n) <= 0)
      return;
#ifdef TWICE
    delete new Node{n - 2};
#else
    delete new Node{n - 1};
#endif
  }
  int n;
  Link<Node> link = {};
};

// A record has room for a temporary whose type is wider in the other configuration.
#ifdef TWICE
using Number = long long;
#else
using Number = int;
#endif
template <class T> __device__ T copyOf(const T &value) { return value; }
__device__ int plain(int n, const Number &from);
template <class T> __device__ int typed(int n, const Number &from) {
  const Number *volatile kept = &from;
  return n ? mix(plain(n - 1, copyOf(from)), int(*kept + sizeof(T))) : 1;
}
__device__ int plain(int n, const Number &from) {
  return n % 2 ? typed<char>(n, from) : typed<int>(n, from);
}

__device__ void test() {
  SHOW(plain(5, 2));
  delete new Node{3, {new Node{2}}};
  SHOW(0);
}
