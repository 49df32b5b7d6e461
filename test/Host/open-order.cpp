// A warning says where a result depends on an order that g++ and Clang choose
// differently.
// RUN: %unrecurse --host --strict %s -o %t.cpp 2> %t.err
// RUN: FileCheck %s --implicit-check-not=warning: < %t.err
// clang-format off

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

int id;
int join(int a, int b) { return a * 3 + b; }

// CHECK: open-order.cpp:[[#@LINE+1]]:31: warning: one operand here changes what another uses
int build(int n) { return n ? join(build(n - 1), build(n - 1)) : id++; }

struct Node {
  Node(Node *left, Node *right) : left(left), right(right) {}
  Node *left, *right;
  int value = 0;
};
Node *parse(const char *&text) {
  // CHECK: open-order.cpp:[[#@LINE+1]]:{{.*}} warning: one operand
  return *text++ == '.' ? nullptr : new Node(parse(text), parse(text));
}

int prints(int n) {
  std::printf("%d\n", n);
  // CHECK: open-order.cpp:[[#@LINE+1]]:{{.*}} warning: one operand
  return n > 1 ? std::max(prints(n - 1), prints(n - 2)) : n;
}

int next() { return ++id; }
// CHECK: open-order.cpp:[[#@LINE+1]]:{{.*}} warning: one operand
int draws(int n, int a, int b) { return n ? draws(n - 1, next(), next()) : a - b; }

// CHECK: open-order.cpp:[[#@LINE+1]]:{{.*}} warning: one operand
int readsLate(int n) { return n ? id + readsLate(n - 1) : ++id; }

// In the rest, the order is fixed or makes no difference.
int adds(int n) { return n ? adds(n - 1) * 3 + adds(n - 1) : id++; }
int height(Node *node) { return node ? 1 + std::max(height(node->left), height(node->right)) : 0; }
Node *grow(int n) { return n ? new Node(grow(n - 1), grow(n - 1)) : nullptr; }
std::string show(int n) { return n ? show(n - 1) + std::to_string(n) + show(n - 1) : ""; }
int best(std::vector<int> &v, int n) {
  int own = v[n];
  own += n;
  return n > 1 ? std::max(best(v, n - 1), best(v, n - 2)) : own;
}
