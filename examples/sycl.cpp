// SYCL forbids recursion in kernels, so this builds only through the tool:
//   unrecurse icpx -fsycl sycl.cpp
#include <cstdio>
#include <sycl/sycl.hpp>

struct Node {
  int value, left, right;
};

// unrecurse: max-depth=32
long sum(const Node *tree, int index) {
  if (index < 0)
    return 0;
  Node node = tree[index];
  return sum(tree, node.left) + node.value + sum(tree, node.right);
}

int main() {
  const int nodes = 1023;
  sycl::queue queue;
  Node *tree = sycl::malloc_shared<Node>(nodes, queue);
  long *sums = sycl::malloc_shared<long>(nodes, queue);
  for (int i = 0; i < nodes; i++)
    tree[i] = i < nodes / 2 ? Node{1, 2 * i + 1, 2 * i + 2} : Node{1, -1, -1};

  queue.parallel_for(nodes, [=](sycl::id<1> i) { sums[i] = sum(tree, i); });
  queue.wait();
  printf("The device counts %ld nodes, and the host %ld.\n", sums[0],
         sum(tree, 0));
  sycl::free(tree, queue);
  sycl::free(sums, queue);
}
