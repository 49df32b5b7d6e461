// Nodes are freed also when the heap is exhausted, as while bad_alloc unwinds.
// RUN: %unrecurse --host --strict %s -o %t.cpp
// RUN: FileCheck %s < %t.cpp
// RUN: %cxx -fsanitize=address,undefined -I%runtime -Wl,--wrap=malloc %t.cpp -o %t.exe
// RUN: %t.exe

#include <cstdlib>
#include <memory>
#include <vector>

// CHECK: {{^}}  ~Node() { unrecurse::releaseLinks(children); }
struct Node {
  std::vector<std::unique_ptr<Node>> children;
};

int granted, denied;
extern "C" void *__real_malloc(size_t);
extern "C" void *__wrap_malloc(size_t size) {
  if (granted-- > 0)
    return __real_malloc(size);
  ++denied;
  return nullptr;
}

int main() {
  for (int chunks : {0, 3}) {
    granted = chunks;
    denied = 0;
    Node root, *last = &root;
    for (int depth = 0; depth < 40; ++depth, last = last->children.back().get())
      for (int i = 0; i < 300; ++i)
        last->children.emplace_back(new Node);
  }
  return denied == 0;
}
