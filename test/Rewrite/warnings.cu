// A loop draws no warning where its original drew none.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

// DEFINE: %{strict} = -Wall -Wextra -Wshadow -Wconversion -Werror
// DEFINE: %{common} = -DUNRECURSE_ON_HOST -I%runtime -I%support -c %t.cu
// DEFINE: %{plain} = -x c++ -D__device__= -D__host__= -O2 -Wsign-conversion
// RUN: %if g++ %{ g++ %{strict} %{plain} %{common} -o %t.o %}
// RUN: %nvcc -Werror=all-warnings -Xcompiler='%{strict}' %{common} \
// RUN:   -arch=compute_75 -o %t.o

#include "harness.cuh"

// CHECK-LABEL: int reference(int &v, int n) {
// CHECK:         UNRECURSE_BEGIN_QUIET
// CHECK:         auto &v =
// CHECK:         UNRECURSE_END_QUIET
__host__ __device__ int reference(int &v, int n) {
  if (n == 0)
    return v;
  int w = v++;
  return 2 * reference(w, n - 1) - v;
}

// CHECK-LABEL: int plainTail(int a, int b) {
// CHECK-NOT:     QUIET
// CHECK:       {{^}}}
__device__ int plainTail(int a, int b) { return b ? plainTail(b, a % b) : a; }

__host__ __device__ int constantTail(const int a, const int b) {
  return b ? constantTail(b, a % b) : a;
}

__host__ __device__ int siblingsInTail(int n) {
  {
    int half = n / 2;
    if (half > 3)
      return siblingsInTail(half);
  }
  for (int half = 0; half < 2; ++half)
    n += half;
  return n;
}

__host__ __device__ int twoLoops(int n) {
  int sum = 1;
  for (int i = 0; i < n; ++i)
    sum += i;
  for (int i = 0; i < n; ++i)
    sum = sum / 2 - twoLoops(i);
  return sum;
}

__host__ __device__ unsigned char narrowed(unsigned x) {
  if (x == 0)
    return 1;
  unsigned char low = (narrowed(x / 2) & 15) | (narrowed(x / 3) & 48);
  return x & 1 ? narrowed(x - 1) : low;
}

__host__ __device__ unsigned compared(unsigned char c, unsigned n) {
  if (n == 0)
    return 3;
  return (compared(c, n - 1) < 9) + ((c & 7) < compared(1, n / 2) ? 4U : 2U);
}

template <class T> __host__ __device__ T generic(const T &x, int n) {
  T twice = x + x;
  auto add = [&](T y) { return twice + y; };
  return n == 0 ? x : add(generic(twice, n - 1)) - generic(x, n - 1);
}

__host__ __device__ int odd(int n, int &calls);
__host__ __device__ int even(int n, int &calls) {
  int mine = ++calls;
  return n == 0 ? 1 : odd(n - 1, mine) * 2 - mine;
}
__host__ __device__ int odd(int n, int &calls) { return n == 0 ? calls : n - even(n - 1, calls); }

struct Pair {
  __host__ __device__ Pair(int value) : first(value), second(-value) {}
  int first, second;
};
__host__ __device__ Pair setLater(int n) {
  if (n < 1)
    return n;
  const Pair left = setLater(n - 1);
  const Pair right = setLater(n - 2);
  return left.first - right.second + 1;
}

__host__ __device__ int assignedInCondition(int n) {
  int value;
  if (n < 1)
    return 0;
  if ((value = assignedInCondition(n - 1)))
    return value + n;
  return !(value = assignedInCondition(n / 2)) ? n : value;
}

__host__ __device__ int onlySet(int n) {
  int ignored __attribute__((unused)) = n;
  if (n > 1) {
    onlySet(n - 2);
    ignored = onlySet(n - 1);
  }
  return n;
}

// A misaligned double would stop a GPU, as it does the sanitizer.
#pragma pack(push, 1)
struct Packed {
  template <class T> __host__ __device__ T member(const char *tag, const T *above, int n) {
    char next = char(*tag + 1);
    T mine = *above + 1;
    return n ? member(&next, &mine, n - 1) + mine + next : mine;
  }
  char kind;
  double value;
};
__host__ __device__ double underPack(const char *tag, const double *above, int n) {
  struct Own {
    char tag;
    int value;
  };
  char next = char(*tag + 1);
  double mine = *above + 1;
  return n ? underPack(&next, &mine, n - 1) + mine + next : double(sizeof(Own));
}
struct StillPacked {
  char kind;
  int value;
};
#pragma pack(pop)
static_assert(sizeof(Packed) == 9 && sizeof(StillPacked) == 5, "");

__host__ __device__ int packed(int n) {
  char tag = 1;
  double start = 2;
  return int(Packed().member(&tag, &start, n) + underPack(&tag, &start, n));
}

__host__ __device__ int all(int n) {
  int v = n;
  return reference(v, n) + constantTail(n, 6) + siblingsInTail(9 * n) + twoLoops(n) +
         narrowed(unsigned(n)) + int(compared(1, unsigned(n))) + generic(n, n) + even(n, v) +
         setLater(n).first + assignedInCondition(n) + onlySet(n) + packed(n);
}

__device__ void test() { printf("%d %d\n", all(5), plainTail(12, 18)); }
