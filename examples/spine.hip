// Each thread adds up a binary tree that is one long spine, and far deeper than
// a lane's scratch memory:
//   unrecurse hipcc --offload-arch=gfx90a spine.hip
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

struct Node {
  int value, left, right;
};

__device__ long sum(const Node *tree, int index) {
  if (index < 0)
    return 0;
  Node node = tree[index];
  return sum(tree, node.left) + node.value + sum(tree, node.right);
}

__global__ void kernel(const Node *tree, long *out) {
  out[threadIdx.x] = sum(tree, threadIdx.x);
}

void check(hipError_t status) {
  if (status == hipSuccess)
    return;
  fprintf(stderr, "%s\n", hipGetErrorString(status));
  exit(1);
}

int main() {
  const int nodes = 10000, threads = 32;
  std::vector<Node> spine;
  for (int i = 0; i < nodes; i++)
    spine.push_back({1, i + 1 < nodes ? i + 1 : -1, -1});

  Node *tree;
  long *out, first = 0;
  check(hipMalloc(&tree, nodes * sizeof(Node)));
  check(hipMalloc(&out, threads * sizeof(long)));
  check(hipMemcpy(tree, spine.data(), nodes * sizeof(Node),
                  hipMemcpyHostToDevice));
  kernel<<<1, threads>>>(tree, out);
  check(hipMemcpy(&first, out, sizeof first, hipMemcpyDeviceToHost));
  printf("The tree has %ld nodes.\n", first);
}
