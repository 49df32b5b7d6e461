// A constexpr function keeps its recursion for constant evaluation only.
// RUN: %differential %s --std=c++11 --allow-recursion --strict
// RUN: %differential %s --std=c++17 --allow-recursion --strict
// A debug build keeps the branch that never runs, so the calls are checked here.
// RUN: %nvcc -I%S -I%support -I%runtime -ptx %t.cu -o %t.ptx
// RUN: %python %support/ptx_calls.py %t.ptx
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: constexpr int fib(int n) {
// CHECK:       if (!__builtin_is_constant_evaluated()) return [&]() -> int {
// CHECK:       for (;;) {
// CHECK:       #endif
// CHECK-NEXT:  {
// CHECK-NEXT:  return n < 2 ? n : fib(n - 1) + fib(n - 2);
__host__ __device__ constexpr int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
static_assert(fib(10) == 55, "");

template <class T> __device__ constexpr T power(T base, int n) {
  return n == 0 ? 1 : base * power(base, n - 1);
}

__device__ constexpr int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
static_assert(gcd(12, 18) == 6, "");

#if __cplusplus >= 201402L
struct Digits {
  int base;
  __device__ constexpr int sum(int n) const {
    int total = n % base;
    if (n >= base)
      total += sum(n / base) * 2;
    return total;
  }
};
#endif

__device__ void test() {
  int sized[fib(6)] = {};
  constexpr long eight = power(2L, 3);
  SHOW(fib(trace('n', 15)) + sizeof sized + sized[0] + eight);
  SHOW(gcd(trace('n', 84), 18));
  SHOW(power(1.5f, trace('n', 9)));
#if __cplusplus >= 201402L
  static_assert(Digits{10}.sum(123) == 11, "");
  SHOW(Digits{3}.sum(trace('n', 1000)));
#endif
}
