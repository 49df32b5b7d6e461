// A cycle may go through several instantiations, which differ in integer arguments.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// Where another configuration would go through others, it does not compile.
// RUN: not %nvcc -std=c++17 -I%S -I%support -I%runtime -DAXES=2 -ptx %t.cu -o %t.ptx 2>&1 \
// RUN:   | grep 'rewrite the original again'

#include "Inputs/trace.cuh"

#ifndef AXES
#define AXES 3
#endif

// CHECK-LABEL: __device__ T descend(
// CHECK:       /*kParts=*/3
// CHECK:       static_assert(int(kNext) == (int(kAxis) == 0 ? 1 : int(kAxis) == 1 ? 2 : 0),
template <int kAxis, class T> __device__ T descend(const T *point, int n) {
  constexpr int kNext = (kAxis + 1) % AXES;
  static int visits;
  if (n <= 0)
    return point[kAxis] + ++visits;
  T near = descend<kNext>(point, n - 1);
  return near / 2 - descend<kAxis>(point, n - 2) + point[kAxis];
}

enum class Side { White, Black };
struct Game {
  template <Side kSide, bool kIsRoot> __device__ int search(int depth) {
    if (depth == 0)
      return trace(kSide == Side::White ? 'w' : 'b', ++nodes);
    if constexpr (kSide == Side::White)
      return mix(search<Side::Black, kIsRoot>(depth - 1), reply<kSide, kIsRoot>(depth - 1));
    else
      return -search<Side::White, kIsRoot>(depth - 1);
  }
  template <Side kSide, bool kIsRoot> __device__ int reply(int depth) {
    return search<Side::Black, kIsRoot>(depth) + kIsRoot;
  }
  int nodes = 0;
};

__device__ void test() {
  const int whole[] = {3, 50, 700};
  const float real[] = {0.5f, 7, 90};
  SHOW(descend<0>(whole, 7));
  SHOW(descend<2>(real, 5) * 16);
  SHOW(Game().search<Side::White, true>(5));
}
