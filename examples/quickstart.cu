// Each thread adds up a binary tree that is one long spine. Natively, this
// needs far more than the 1 KiB of stack that a thread has, and crashes.
#include <cstdio>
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

int main() {
  const int nodes = 10000, threads = 32;
  std::vector<Node> spine;
  for (int i = 0; i < nodes; i++)
    spine.push_back({1, i + 1 < nodes ? i + 1 : -1, -1});

  Node *tree;
  long *out, first = 0;
  cudaMalloc(&tree, nodes * sizeof(Node));
  cudaMalloc(&out, threads * sizeof(long));
  cudaMemcpy(tree, spine.data(), nodes * sizeof(Node), cudaMemcpyHostToDevice);
  kernel<<<1, threads>>>(tree, out);
  cudaError_t status =
      cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return 1;
  }
  printf("The tree has %ld nodes.\n", first);
}
