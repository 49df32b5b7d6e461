// A loop draws no warning where its original drew none, on the host or the
// device. RUN: %differential %s RUN: FileCheck %s < %t.cu

// DEFINE: %{strict} = -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion
// -Werror DEFINE: %{plain} = -x c++ -D__device__= -D__host__=
// -DUNRECURSE_ON_HOST -I%runtime -I%S -I%support RUN: %if g++ %{ g++ %{strict}
// %{plain} -O2 -c %t.cu -o %t.o %}
// RUN: %nvcc -Werror=all-warnings
// -Xcompiler=-Wall,-Wextra,-Wshadow,-Wconversion,-Werror \ RUN:
// -DUNRECURSE_ON_HOST -I%runtime -I%S -I%support -arch=compute_75 -c %t.cu -o
// %t.o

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
__host__ __device__ int odd(int n, int &calls) {
  return n == 0 ? calls : n - even(n - 1, calls);
}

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

__host__ __device__ int all(int n) {
  int v = n;
  return reference(v, n) + constantTail(n, 6) + siblingsInTail(9 * n) +
         twoLoops(n) + narrowed(unsigned(n)) + int(compared(1, unsigned(n))) +
         generic(n, n) + even(n, v) + setLater(n).first;
}

__device__ void test() { printf("%d %d\n", all(5), plainTail(12, 18)); }
