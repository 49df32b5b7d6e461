// Shared objects that do not recurse neither stop a rewrite nor take part in it.
// RUN: %compare
// RUN: FileCheck %s < %t.cpp
// RUN: sh -c 'ulimit -s 1024; %t.exe deep'
// RUN: %unrecurse --host --check %t.cpp 2>&1 | count 0
// RUN: cp %t.cpp %t.cu && %unrecurse --host --check %t.cu 2>&1 | count 0
// RUN: %exits 1 %unrecurse --host --check %s 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: warning: 'Node::~Node' is recursive

#include <cstdio>
#include <memory>
#include <vector>

// CHECK:     struct Settings {
struct Settings {
  std::shared_ptr<int> level;
};

// CHECK:     ~Node() { unrecurse::releaseLinks(next); }
// CHECK-NOT: releaseLinks
struct Node {
  std::shared_ptr<Node> next;
};

struct List {
  std::shared_ptr<Node> head;
};

struct Noisy {
  std::shared_ptr<std::vector<List>> lists;
  std::weak_ptr<Node> seen;
  ~Noisy() { printf("%d\n", seen.expired()); }
};

int main(int count, char **) {
  auto settings = std::make_shared<Settings>();
  auto after = std::make_shared<Noisy>(), before = std::make_shared<Noisy>();
  before->lists = std::make_shared<std::vector<List>>(1);
  std::shared_ptr<Node> &head = before->lists->front().head;
  before->seen = after->seen = head = std::make_shared<Node>();
  for (int i = 0; i < (count > 1 ? 100000 : 100); ++i)
    head = std::make_shared<Node>(Node{head});
}
