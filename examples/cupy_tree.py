"""Adds up a binary tree that is one long spine, with a kernel that CuPy compiles.

The recursion needs far more than the 1 KiB of stack that a thread has. So with
--native, which leaves it as it is, the kernel crashes.
"""

import sys

import cupy
import unrecurse

SOURCE = r"""
struct Node {
  int value, left, right;
};

__device__ long sum(const Node *tree, int index) {
  if (index < 0)
    return 0;
  Node node = tree[index];
  return sum(tree, node.left) + node.value + sum(tree, node.right);
}

extern "C" __global__ void sumTrees(const Node *tree, long *out) {
  out[threadIdx.x] = sum(tree, threadIdx.x);
}
"""


def main() -> None:
    source = SOURCE if "--native" in sys.argv else unrecurse.rewrite(SOURCE)
    kernel = cupy.RawKernel(source, "sumTrees")

    nodes, threads = 10_000, 32
    spine = [(1, i + 1 if i + 1 < nodes else -1, -1) for i in range(nodes)]
    out = cupy.zeros(threads, dtype=cupy.int64)
    kernel((1,), (threads,), (cupy.asarray(spine, dtype=cupy.int32), out))
    print(f"The tree has {out.get()[0]} nodes.")


if __name__ == "__main__":
    main()
