// What --host does not rewrite is reported in the user's own terms.
// RUN: %unrecurse --host %s 2> %t | cmp - %s
// RUN: FileCheck %s --implicit-check-not=warning: < %t

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

// The library's own recursion is not the user's.
void library(std::vector<int> &keys) {
  std::sort(keys.begin(), keys.end());
  std::set<int> sorted(keys.begin(), keys.end());
}

// CHECK: left-alone.cpp:[[#@LINE+4]]:{{.*}} warning: 'Node::~Node' is left recursive: it goes through a destructor of a system header
// CHECK-COUNT-2: note: '{{.*}}~Node
// CHECK-NOT: note:
struct Node {
  std::vector<Node> children;
};
void drop() { Node node; }

// CHECK: left-alone.cpp:[[#@LINE+2]]:{{.*}} warning: {{.*}} left recursive: it goes through a function of a system header
int erased(int n) {
  std::function<int(int)> self = [&](int k) { return k ? k - self(k - 1) : 0; };
  return self(n);
}

// CHECK: warning: 'guarded' is left recursive: {{.*}}try block
int guarded(int n) {
  try {
    return n ? n - guarded(n - 1) : 0;
  } catch (...) {
    return -1;
  }
}

// Before the loop, the variable would be initialised too soon.
int ticket();
// CHECK: warning: 'lazy' is left recursive: this declaration cannot move before the loop
int lazy(int n) {
  if (n == 0)
    return ticket();
  static int first = ticket();
  return first - lazy(n - 1);
}

int throws(int n);
int terminates(int n) noexcept { return throws(n) + 1; }
// CHECK: warning: 'terminates' and 'throws' are left recursive: this call goes to a 'noexcept' function
int throws(int n) { return n ? terminates(n - 1) * 2 : throw n; }

// CHECK: warning: 'main' is left recursive: C++ does not allow calls of 'main'
int main(int count, char **arguments) { return count ? main(count - 1, arguments) : 0; }
