// A stack holds exactly its depth. One call more ends the kernel, also under NDEBUG.
// REQUIRES: sycl
// RUN: %unrecurse --strict %sycl -DNDEBUG %s -o %t
// RUN: %t 128 20 20 | grep -x 'done'
// RUN: not --crash %t 129 0 0 2>&1 | FileCheck %s -DNAME=usual -DDEPTH=129
// RUN: not --crash %t 0 21 0 2>&1 | FileCheck %s -DNAME=pinned -DDEPTH=21
// RUN: not --crash %t 0 0 21 2>&1 | FileCheck %s -DNAME=ping -DDEPTH=21

// The default does not limit the host, even where that runs the loop.
// RUN: %unrecurse --strict --host %sycl %s -o %t
// RUN: %t 128 0 0 | grep -x 'done'
// RUN: not --crash %t 129 0 0 2>&1 | FileCheck %s -DNAME=usual -DDEPTH=129

// CHECK: unrecurse: stack overflow at depth:[[DEPTH]]: [[NAME]]: {{.*}}give the function a larger max-depth
// CHECK-NOT: done

#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>

struct Link {
  int value;
  const Link *older;
};

// Each does something first, so that no call is left out as a leaf.
int usual(int n, int *calls) {
  ++*calls;
  return n ? usual(n - 1, calls) * 3 % 101 + n : 1;
}

// unrecurse: max-depth=20
int pinned(int n, const Link *older) {
  Link link = {n, older};
  return n ? pinned(n - 1, &link) * 3 % 101 + link.value : older != nullptr;
}

int pong(int n, const Link *older);
// unrecurse: max-depth=20
int ping(int n, const Link *older) {
  Link link = {n, older};
  return n ? pong(n - 1, &link) * 3 % 101 + link.value : older != nullptr;
}
int pong(int n, const Link *older) {
  Link link = {n, older};
  return n ? ping(n - 1, &link) * 5 % 103 + link.value : older != nullptr;
}

int main(int, char **argv) {
  int a = atoi(argv[1]), b = atoi(argv[2]), c = atoi(argv[3]), calls = 0;
  usual(5000, &calls);
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(2, queue);
  out[0] = 0;
  queue.single_task([=] { out[1] = usual(a, out) + pinned(b, nullptr) + ping(c, nullptr); }).wait();
  if (out[1] == usual(a, &calls) + pinned(b, nullptr) + ping(c, nullptr))
    puts("done");
}
