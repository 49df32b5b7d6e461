// Moves that look memberwise, and that a program would notice.
// RUN: %unrecurse %s -o %t.cu -- --expt-relaxed-constexpr 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t.cu

#include <optional>
#include <tuple>

// Its move calls a host function, which nvcc drops in silence.
using Hit = std::optional<std::tuple<int, float>>;
__device__ Hit nearest(int n) {
  Hit hit(std::tuple<int, float>(41, 2));
  if (n)
    std::get<0>(*hit) += std::get<0>(*nearest(n - 1));
  // CHECK: warning: 'nearest' is left recursive: returning 'hit' would take one more move
  return hit;
}

struct Cursor {
  __device__ explicit Cursor(int value) : value(value), at(&this->value) {}
  __device__ Cursor(Cursor &&other) : value(other.value), at(other.at) {}
  __device__ virtual ~Cursor() {}
  int value, *at;
};
__device__ int add(Cursor cursor, int term) { return *cursor.at += term, cursor.value; }
// CHECK: warning: 'pointed' is left recursive
__device__ int pointed(int n) { return n ? add(Cursor(n), pointed(n - 1)) : 0; }

__device__ int moves;
__device__ void noteMove() {
#ifdef COUNTS
  ++moves;
#endif
}
struct Noted {
  __device__ explicit Noted(int value) : value(value) {}
  __device__ Noted(Noted &&other) : value(other.value) { noteMove(); }
  int value;
};
__device__ int add(Noted noted, int term) { return noted.value + term; }
// CHECK: warning: 'hooked' is left recursive
__device__ int hooked(int n) { return n ? add(Noted(n), hooked(n - 1)) : 0; }
