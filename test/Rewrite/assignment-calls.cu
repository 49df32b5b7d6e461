// A recursive call that is written as an assignment evaluates its right side first.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Node {
  int value;
  Node *next;
  // CHECK-LABEL: void operator+=(int k)
  // CHECK:         = k;
  // CHECK:         k++
  __device__ void operator+=(int k) {
    value += k;
    if (next)
      next[k++ & 0] += k;
  }
};

__device__ int operator*=(Node &node, int k) {
  node.value *= k;
  return node.next ? mix(node.next[trace('l', 0)] *= trace('r', k + 1), k) : k;
}

__device__ void test() {
  Node last = {1, nullptr}, middle = {2, &last}, first = {3, &middle};
  first += 5;
  SHOW(first *= 2);
  SHOW(mix(last.value, middle.value));
}
