// The output is valid in the dialect of the input, from C++11 on.
// RUN: %differential %s --std=c++11 --stack=shared -- -Wpedantic
// RUN: %differential %s --std=c++14 -- -Wpedantic
// RUN: %differential %s --std=c++20 -- -Wpedantic

#include "Inputs/trace.cuh"

struct Range {
  int lo, hi;
};

__device__ auto trailing(Range range) noexcept -> Range {
  if (range.hi - range.lo < 2)
    return range;
  const auto mid = (range.lo + range.hi) / 2;
  auto left = trailing({range.lo, mid});
  decltype(left) right = trailing(Range{mid, range.hi});
  return {mix(left.lo, right.lo), left.hi + mid};
}

__device__ int pinned(const Noisy &above, int n) {
  Noisy mine(above.get() + 1);
  int values[] = {n, n + 1}, sum = 0;
  for (auto &value : values)
    sum += n > 0 ? pinned(mine, n - 1) + value : 1;
  return sum;
}

template <class T> __device__ T generic(const T &x, T y, int n) {
  auto sum = x + y;
  return n == 0 ? sum : generic<T>(sum + 1, x, n - 1) - generic(y, sum, n - 1) * x;
}

__device__ int localLambda(int n) {
  if (n == 0)
    return 1;
  int inner = localLambda(n - 1);
  auto scaled = [&](int x) {
    if (x > 2)
      return x * n;
    return x + inner;
  };
  return scaled(inner) + scaled(1);
}

#if __cplusplus >= 201402L
__device__ auto deduced(int n) {
  if (n == 0)
    return 1000LL;
  auto inner = deduced(n - 1);
  decltype(auto) same = (inner);
  same += deduced(0);
  return inner * 0b11;
}
#endif

#if __cplusplus >= 201703L
__device__ int initStatements(int n) {
  if (int below = n - 1; below >= 0 && initStatements(below) > 0)
    return mix(initStatements(below), below);
  else if (Noisy noisy(below); n > 0)
    return initStatements(0) + noisy.get();
  switch ([[maybe_unused]] int unused = 0, kind = n + 1; kind) {
  case 1:
    return kind;
  }
  return 0;
}

template <bool kBoth, class T> [[nodiscard]] __device__ int discarded(T n) {
  if (n <= 0)
    return 1;
  if constexpr (kBoth)
    return mix(discarded<kBoth>(n - 1), discarded<kBoth>(n - 2));
  else if constexpr (sizeof(T) == 1)
    return n.noSuchMember();
  else
    return discarded<kBoth>(n - 1) * 2 + 1;
}
#endif

#if __cplusplus >= 202002L
template <class T>
concept Small = sizeof(T) <= 4;

__device__ int abbreviated(Small auto n, Range range) {
  if (n == 0) [[unlikely]]
    return range.hi;
  else [[likely]]
    range = {.lo = range.hi, .hi = abbreviated(n - 1, {.lo = n, .hi = range.lo})};
  for (int values[2] = {range.lo, n}; int value : values)
    range.hi = mix(abbreviated(0, range), value);
  return range.hi;
}
#endif

__device__ void test() {
  SHOW(trailing({0, 7}).lo);
  SHOW(pinned(Noisy(0), 2));
  SHOW(generic(1, 2, 3));
  SHOW(generic(0.5, 2.0, 3));
  SHOW(localLambda(4));
#if __cplusplus >= 201402L
  SHOW(deduced(3));
#endif
#if __cplusplus >= 201703L
  SHOW(initStatements(3));
  SHOW(discarded<true>(5));
  SHOW(discarded<false>(5));
#endif
#if __cplusplus >= 202002L
  SHOW(abbreviated(3, {1, 2}));
#endif
}
