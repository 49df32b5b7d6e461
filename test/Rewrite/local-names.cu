// Types, constants and statics move before the loop, under new names if they must.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ int twice(int n) {
// CHECK:       static int ur_visits1;
// CHECK:       constexpr int ur_kSize1 = 2;
// CHECK:       using ur_Cell1 = unsigned char;
// CHECK:       static int ur_visits2 = 100;
// CHECK:       for (;;) {
__device__ int twice(int n) {
  if (n <= 0)
    return 1;
  if (n % 2) {
    static int visits;
    constexpr int kSize = 2;
    using Cell = unsigned char;
    Cell cells[kSize] = {Cell(250 + n)};
    int inner = twice(n - 1);
    return mix(inner, cells[0] + ++visits + int(sizeof cells));
  } else {
    static int visits = 100;
    constexpr int kSize = 3;
    typedef long Cell;
    Cell cells[kSize] = {Cell(250 + n)};
    switch (n) {
    case kSize + 1:
      visits += twice(1);
    }
    return mix(twice(n - 1), int(cells[0]) + ++visits + int(sizeof cells));
  }
}

namespace tools {
__device__ int scale(int x) { return 3 * x; }
} // namespace tools
__device__ int lateUsing(int n) {
  if (n <= 0)
    return 1;
  using tools::scale;
  return scale(lateUsing(n - 1)) - scale(n);
}

struct Range {
  int low, high;
};
struct Wrapped {
  using Inner = short;
};
template <class T> __device__ int inBranch(int n) {
  if constexpr (sizeof(T) == 1) {
    using Inner = typename T::Inner;
    constexpr int kStep = 2;
    Inner own = Inner(n * 20000);
    auto [low, high] = Range{n, 2 * n};
    return n <= 0 ? 0 : mix(inBranch<T>(n - kStep), own & 0xfff) + high - low;
  } else {
    return n <= 0 ? 5 : mix(n, inBranch<T>(n - 1));
  }
}

// CHECK-LABEL: __device__ int punned(int n, int *above) {
// CHECK:       using ur_Unnamed1 = union {
__device__ int punned(int n, int *above) {
  union {
    int whole;
    unsigned char low;
  };
  whole = n * 77;
  *above += 1;
  if (n == 0)
    return whole;
  int sum = whole + punned(n - 1, &whole);
  auto copy = whole;
  return mix(sum + punned(0, &whole), copy + whole);
}

// The return type follows a local's.
// CHECK-LABEL: __device__ auto halves(T n) {
// CHECK:       auto ur_deduce1 = [&] {
template <class T> __device__ auto halves(T n) {
  using Wide = decltype(n * 2);
  const int unrelated = 3;
  Wide doubled = n * 2, rest = 1;
  auto sum = doubled + rest;
  if (n < 1)
    return sum;
  return sum / 2 + halves(T(n - 1)) * unrelated;
}

// The loop reaches `row` by a reference, which no constant expression may use.
template <int kSize> struct Row {
  __host__ __device__ constexpr int size() const { return kSize; }
  int cells[kSize];
};
template <int kSize> __device__ int bySize(Row<kSize> row, int n) {
  static_assert(row.size() > 1 && sizeof row.cells > 4, "");
  if (n == 0)
    return row.cells[0];
  constexpr int kLast = row.size() - 1;
  Row<row.size()> next = {{row.cells[n % kSize] + n, kLast}};
  int inner = bySize(next, n - 1);
  return mix(inner, row.cells[1] + next.cells[n % 2]);
}

__device__ void test() {
  SHOW(bySize(Row<3>{{1, 2, 3}}, 4));
  SHOW(twice(7));
  SHOW(lateUsing(5));
  SHOW(inBranch<Wrapped>(7) + inBranch<int>(4));
  int top = 0;
  SHOW(punned(4, &top));
  SHOW(halves(char(5)));
  SHOW(halves(4.25) * 64);
}
