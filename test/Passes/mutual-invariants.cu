// What all functions of a cycle pass on unchanged is neither sent nor saved.
// RUN: %differential %s --std=c++11
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

struct Scale {
  short times, plus;
};

// CHECK-LABEL: int first(int n, const Scale scale, char tag, int &visits) {
// CHECK:       unrecurse::Invariants<::Scale, char, int &>
// CHECK:       ur_second::callPart(ur_stack, ur_next_n);
// CHECK:       runMachine({"first", scale, tag, visits}, n);
__device__ int second(int &seen, char tag, Scale by, int n);
__device__ int first(int n, const Scale scale, char tag, int &visits) {
  visits++;
  if (n <= 0)
    return tag;
  return second(visits, tag, scale, n - 1) * scale.times - visits;
}
// CHECK-LABEL: int second(int &seen, char tag, Scale by, int n) {
// CHECK:       runMachine({"second", by, tag, seen}, n);
__device__ int second(int &seen, char tag, Scale by, int n) {
  if (n < tag - 100)
    return n;
  return first(n - 1, by, tag, seen) - first(n - 2, by, tag, seen) + by.plus + seen;
}

// CHECK-LABEL: struct Walker {
// CHECK:       unrecurse::Invariants<const ::Walker *>
struct Walker {
  int weight;
  __device__ int even(int n) const { return n == 0 ? weight : odd(n - 1) * 2 - weight; }
  __device__ int odd(int n) const { return n == 0 ? -weight : weight - even(n - 1); }
};

// One call converts `a`, and the others come back in each other's places.
// CHECK-LABEL: int there(int n, int a, int b, int c) {
// CHECK-NOT:   Invariants
__device__ int back(int n, char a, int b, int c);
__device__ int there(int n, int a, int b, int c) {
  return n == 0 ? a : back(n - 1, a, b, c) * 3 - a - b;
}
__device__ int back(int n, char a, int b, int c) { return there(n, a, c, b) - c; }

// A reference that is stepped on its way is still the same one.
// CHECK-LABEL: int term(int before, int &at, int after) {
// CHECK:       unrecurse::Invariants<int &>
__device__ int terms(int &at);
__device__ int term(int before, int &at, int after) {
  return at > 9 ? before - after : before * 2 - terms(++at) + after;
}
__device__ int terms(int &at) {
  int before = at;
  int inner = term(before, ++at, 3);
  return inner * 3 - at;
}

// CHECK-LABEL: void test() {
__device__ void test() {
  for (int n = 0; n < 8; n++) {
    int visits = 0;
    int a = first(n, {3, -4}, 101, visits), b = second(visits, 102, {2, 5}, n);
    printf("%d %d %d %d %d\n", a, b, visits, Walker{n}.even(n), there(n, 300, 5, 11));
    int at = n;
    printf("%d\n", terms(at));
  }
}
