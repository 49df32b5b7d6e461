// A bit-field is promoted as it was in place, wherever its value goes.
// RUN: %differential %s --stack=local
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"

struct Node {
  unsigned left : 12, right : 12, key : 8;
  unsigned long wide : 9;
  unsigned whole;
};
__device__ Node nodes[] = {{1, 2, 50, 1, 1}, {3, 3, 20, 2, 2}, {3, 3, 70, 3, 3}};

// CHECK-LABEL: int baseCase(
// CHECK:       return t[i].key - q < 0; }(
__device__ int baseCase(const Node *t, int i, int q) {
  if (i == 3)
    return 0;
  if (t[i].key - q < 0)
    return 100;
  return 1 + baseCase(t, t[i].left, q) + baseCase(t, t[i].right, q);
}

// Each sets one bit of the result if the difference is negative.
#define BELOW(operand, call) bits = bits * 2 + (((operand) - 1000 * !!call) / 2 < 1000)

// CHECK-LABEL: int kept(
// CHECK:       decltype(+((p->key--)))
// CHECK:       decltype((p->key{{ *}}++ + 1))
__device__ int kept(Node *p, int n) {
  if (n == 0)
    return 1;
  int bits = 1;
  BELOW(p->key, kept(p, n - 1));
  BELOW(p->wide, kept(p, n - 1));
  BELOW(p->whole, kept(p, n - 1));
  BELOW(++p->key, kept(p, n - 1));
  BELOW(p->key--, kept(p, n - 1));
  BELOW(p->key++ + 1, kept(p, n - 1));
  BELOW(p->key = 7, kept(p, n - 1));
  BELOW(p->wide += 2, kept(p, n - 1));
  BELOW((p->whole++, p->key), kept(p, n - 1));
  BELOW((kept(p, n - 1), p->key), kept(p, n - 1));
  BELOW(p[!kept(p, n - 1)].key, kept(p, n - 1));
  BELOW(n > 1 ? p->left : p->right, kept(p, n - 1));
  BELOW(n > 1 ? p->left : p[!kept(p, n - 1)].right, kept(p, n - 1));
  return bits;
}

// Only the instantiation says whether `key` is a bit-field.
struct Plain {
  unsigned key;
};
struct Small {
  unsigned char key : 4;
};
// CHECK-LABEL: int dependent(
// CHECK:       unrecurse::promoter<
template <class Item> __device__ int dependent(Item *p, int n) {
  if (n == 0)
    return 1;
  int bits = 1;
  BELOW(p->key, dependent(p, n - 1));
  BELOW(++p->key, dependent(p, n - 1));
  BELOW(p->key--, dependent(p, n - 1));
  BELOW(p->key = 7, dependent(p, n - 1));
  BELOW(n > 1 ? p->key : p[!dependent(p, n - 1)].key, dependent(p, n - 1));
  BELOW(nodes->key, dependent(p, n - 1));
  BELOW(++nodes->key, dependent(p, n - 1));
  return bits;
}

template <int kWidth> struct Sized {
  unsigned key : kWidth;
  __device__ int below(int n) { return n == 0 ? 1 : 2 + ((key - 1000 * below(n - 1)) / 2 < 1000); }
};

// An argument is not promoted.
__device__ int which(unsigned, int) { return 1; }
__device__ int which(int, int) { return 2; }
struct Pair {
  unsigned long first;
  int second;
};
__device__ int arguments(const Node *p, int n) {
  if (n == 0)
    return 0;
  Pair pair = {p->key, arguments(p, n - 1)};
  return which(p->key, arguments(p, n - 1)) * 10 + int(pair.first);
}

// The object's value depends on the template's argument, and its type does not.
__device__ Node nodeAt(int index) { return nodes[index]; }
template <int kIndex> __device__ int valueDependent(int n) {
  return n == 0 ? 1 : 2 + ((nodeAt(kIndex).key - 100000 * valueDependent<kIndex>(n - 1)) / 2 < 0);
}

__device__ void test() {
  printf("%d\n", valueDependent<0>(2));
  printf("%d\n", baseCase(nodes, 0, 30));
  Plain plain = {1};
  Small small = {1};
  Sized<8> narrow = {1};
  Sized<32> full = {1};
  for (int n = 1; n < 3; n++) {
    printf("%x\n", kept(nodes, n));
    printf("%x\n", dependent(nodes, n));
    printf("%x\n", dependent(&plain, n));
    printf("%x\n", dependent(&small, n));
    printf("%d %d %d\n", narrow.below(n), full.below(n), arguments(nodes, n));
  }
}
