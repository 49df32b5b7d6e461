// A function tests for the leaves of another, if their text means the same there.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

struct Node {
  const Node *left, *right;
  unsigned value;
};

// CHECK-LABEL: unsigned red(const Node *node, int salt) {
// CHECK:       if (!ur_next_at)
// CHECK-NEXT:  ur_result{{.*}} = ur_next_bits * 2
// CHECK:       ur_black::callPart(
__device__ float black(unsigned char bits, const Node *at);
__device__ unsigned red(const Node *node, int salt) {
  if (node == nullptr)
    return salt;
  float left = black(salt + 250, node->left);
  float right = black(salt++, node->right);
  return unsigned(left - 0.5f * right + 999) * node->value + salt;
}

// The caller cannot name this type.
typedef unsigned char Bits;
// CHECK-LABEL: float black(Bits bits, const Node *at) {
// CHECK:       if (ur_next_node == nullptr)
__device__ float black(Bits bits, const Node *at) {
  if (!at)
    return bits * 2;
  return red(at->left, bits) % 100 + 0.25f * (red(at->right, -1) % 7);
}

// `limit` means something else in the caller.
namespace inner {
constexpr int limit = 3;
__device__ int stops(int n);
} // namespace inner
constexpr int limit = 1;

// CHECK-LABEL: int asks(int n) {
// CHECK-NOT:   < limit
// CHECK:       ur_stops::callPart(ur_stack, n - 1);
__device__ int asks(int n) { return 3 * inner::stops(n - 1) - limit; }
__device__ int inner::stops(int n) {
  if (n < limit)
    return n;
  return asks(n) - n;
}

__device__ void test() {
  const Node a = {nullptr, nullptr, 3}, b = {&a, nullptr, 5}, c = {&b, &a, 7}, d = {&c, &b, 11};
  for (int n = 0; n < 9; n++)
    printf("%u %u %.2f %d\n", red(&d, n), red(nullptr, n), black(n, &c), asks(n));
}
