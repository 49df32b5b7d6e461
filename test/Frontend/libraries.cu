// The toolkit's libraries, and the headers that come with GCC, are found.
// RUN: %unrecurse --check %s 2>&1 | count 0

#include <cooperative_groups.h>
#include <cub/warp/warp_reduce.cuh>
#include <omp.h>
#include <thrust/pair.h>

__global__ void kernel(thrust::pair<int, int> *out) {
  __shared__ cub::WarpReduce<int>::TempStorage storage;
  cooperative_groups::this_thread_block().sync();
  out->first = cub::WarpReduce<int>(storage).Sum(out->second);
}

int threads() { return omp_get_max_threads(); }
