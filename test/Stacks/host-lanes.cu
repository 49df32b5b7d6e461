// The cooperative kinds are free of races, with host threads standing in for lanes.
// REQUIRES: clang
// RUN: %unrecurse --strict %s -o %t.cu
// RUN: FileCheck %s --check-prefix=TEXT < %t.cu
// DEFINE: %{build} = %cxx -x c++ -std=c++20 -O1 -fsanitize=thread -D__device__= -I%runtime \
// DEFINE:   -include %S/Inputs/host_lanes.h %t.cu -o %t.cpu
// RUN: %{build} && %t.cpu | FileCheck %s
// RUN: %{build} -DUNRECURSE_CHECK_PROMISES && not --crash %t.cpu broken 2>&1 | FileCheck %s --check-prefix=BROKEN

// CHECK:      1 threads: 0 wrong, 0 helped
// CHECK-NEXT: 5 threads: 0 wrong, {{[1-9][0-9]*}} helped
// CHECK-NEXT: 35 threads: 0 wrong, {{[1-9][0-9]*}} helped
// BROKEN:     broken promise of stack=block in 'inBlock'

#define UNEVEN(f)                                                                                  \
  (n <= 0 ? seed : (f(seed * 5 + 1, n - 1) ^ seed) * 31 + (n % 8 ? 0 : f(seed, n / 4)))
#define COUNTS(f) (n < 2 ? weight : f(weight, n - 1) + f(weight, n - 2))

// TEXT-DAG: unrecurse::Global<
// TEXT-DAG: unrecurse::Warp<
// TEXT-DAG: unrecurse::Block<
// TEXT-DAG: unrecurse::Pool<ur_Frame, unrecurse::Sum
// TEXT-DAG: unrecurse::Pool<ur_Frame, void
// TEXT-DAG: unrecurse::WarpSharing<

// unrecurse: stack=global
__device__ unsigned inGlobal(unsigned seed, int n) { return UNEVEN(inGlobal); }
// unrecurse: stack=warp
__device__ unsigned inWarp(unsigned seed, int n) { return UNEVEN(inWarp); }
// unrecurse: stack=block
__device__ unsigned inBlock(unsigned seed, int n) { return UNEVEN(inBlock); }
// unrecurse: stack=pool
__device__ int inPool(int weight, int n) { return COUNTS(inPool); }
__device__ int helped(int weight, int n) { return COUNTS(helped); }

__device__ unsigned self();

// unrecurse: stack=pool
__device__ void sign(unsigned *cells, int lo, int hi) {
  if (hi - lo == 1)
    cells[lo] += self() + 1;
  if (hi - lo <= 1)
    return;
  sign(cells, lo, (lo + hi) / 2);
  sign(cells, (lo + hi) / 2, hi);
}

#ifndef __CUDACC__
unsigned uneven(unsigned seed, int n) { return UNEVEN(uneven); }
int counts(int weight, int n) { return COUNTS(counts); }
unsigned self() { return HostLanes::thread(); }

int main(int count, char **) {
  for (unsigned threads : {1, 5, 35}) {
    std::atomic<int> wrong = 0, byOthers = 0;
    std::vector<unsigned> cells(200);
    HostLanes::runBlock(threads, [&](unsigned thread) {
      int depth = thread == 2 ? 40 : thread % 4, size = thread % 32 == 0 ? 11 : 1;
      wrong += inGlobal(thread, depth) != uneven(thread, depth);
      wrong += inWarp(thread, depth) != uneven(thread, depth);
      wrong += inBlock(count == 1 ? 7 : thread, 66) != uneven(7, 66);
      wrong += inPool(thread + 1, size) != counts(thread + 1, size);
      wrong += helped(thread + 1, size) != counts(thread + 1, size);
      sign(cells.data(), 0, thread == 0 ? cells.size() : 0);
      if (thread == 0)
        for (unsigned cell : cells)
          wrong += cell == 0 || cell > threads, byOthers += cell != 1;
    });
    printf("%u threads: %d wrong, %d helped\n", threads, +wrong, +byOthers);
  }
}
#endif
