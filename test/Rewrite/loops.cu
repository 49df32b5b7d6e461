// Calls in the bodies and headers of loops, with jumps around them.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int forHeader(int n) {
  if (n <= 0)
    return 1;
  int sum = 0;
  for (int i = forHeader(trace('i', n) - 1) % 2; i < 2 + forHeader(trace('c', n) - 2) % 2;
       i += 1 + forHeader(trace('s', n) - 2) % 2) {
    if (i == 1)
      continue;
    sum = mix(sum, i);
  }
  return sum;
}

__device__ int whileLoop(int n) {
  int sum = n;
  while (n-- > 0) {
    if (n == 2)
      continue;
    sum = mix(sum, whileLoop(n));
    if (sum % 5 == 0)
      break;
  }
  return sum + n;
}

// `continue` goes to the condition, not to the top.
__device__ int doLoop(int n) {
  int i = 0;
  do {
    if (trace('b', ++i) == 1)
      continue;
    if (i == 3)
      break;
  } while (n > 0 && doLoop(n - 1) >= i);
  return i + n;
}

__device__ int once(int n) {
  do {
    if (n == 0)
      break;
    if (once(n - 1) & 1)
      continue;
    n += 11;
  } while (0);
  return n;
}

__device__ int endless(int n) {
  for (;;) {
    if (n <= 1)
      return 2;
    while (true) {
      if (endless(--n / 2) & 1)
        return trace('r', n);
      if (n % 3 == 0 || n <= 0)
        break;
    }
    if (n == 3)
      return 5;
  }
}

// A loop with no call in it stays as written, and keeps its own jumps.
// CHECK-LABEL: __device__ int innerLoop(int n) {
// CHECK:         for (int j = 0; j < 9; ++j) {
// CHECK-NEXT:      if (j == 1)
// CHECK-NEXT:        continue;
// CHECK-NEXT:      if (j > i + 2)
// CHECK-NEXT:        break;
__device__ int innerLoop(int n) {
  int sum = 1;
  for (int i = 0; i < n; ++i) {
    sum += innerLoop(n - 1);
    for (int j = 0; j < 9; ++j) {
      if (j == 1)
        continue;
      if (j > i + 2)
        break;
      if ((sum = mix(sum, j)) % 7 == 0)
        return trace('r', sum);
    }
  }
  return sum;
}

__device__ int nestedLoops(int n) {
  int sum = 0;
  for (int i = 0, last = n; i < last; ++i)
    for (int j = i; j >= 0; --j) {
      if (j == 1)
        continue;
      sum = mix(sum, nestedLoops(j));
      if (sum & 4)
        break;
    }
  return sum;
}

__device__ int declaresInCondition(int n) {
  int sum = 0;
  while (int left = n--)
    sum = mix(declaresInCondition(left - 1), left + sum);
  for (int i = 2; int rest = sum > 0 ? declaresInCondition(0) + i : 0; i = rest - 1)
    sum += rest;
  return sum;
}

__device__ int overArray(int n) {
  int values[3] = {n, n + 1, n + 2};
  if (n == 0)
    return 1;
  for (int &value : values) {
    if (value == 3)
      continue;
    value = mix(value, overArray(n - 1));
  }
  return mix(values[0], mix(values[1], values[2]));
}

struct Countdown {
  struct Iterator {
    __device__ int operator*() const { return trace('*', at); }
    __device__ void operator++() { --at; }
    __device__ bool operator!=(Iterator other) const { return at != other.at; }
    int at;
  };
  __device__ Iterator begin() const { return {trace('b', from - 1)}; }
  __device__ Iterator end() const { return {trace('e', -1)}; }
  int from;
};
__device__ int overTemporary(int n) {
  int sum = n;
  for (auto i : Countdown{n})
    sum = mix(sum, overTemporary(i));
  return sum;
}

namespace spans {
struct Span {
  const int *first, *last;
};
__device__ const int *begin(Span span) { return span.first; }
__device__ const int *end(Span span) { return span.last; }
} // namespace spans
__device__ const int limits[3] = {0, 1, 2};
__device__ spans::Span shorter(int n) {
  int length = 1;
  if (n > 0)
    for (const int limit : shorter(n - 1))
      length += shorter(limit % n).last > limits;
  return {limits, limits + (length > 3 ? 3 : length)};
}

__device__ int emptyBodies(int n) {
  int i = 0;
  while (++i < n && emptyBodies(n - i) % 3)
    ;
  for (; i < n; emptyBodies(n - ++i)) {
  }
  return trace('e', i + n);
}

// CHECK-LABEL: __device__ int unrolled(int n) {
// CHECK:         #pragma unroll 2
// CHECK-NEXT:    for (int j = 0;
__device__ int unrolled(int n) {
  int sum = n;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    if (n > 0)
      sum = mix(sum, unrolled(n - 1));
#pragma unroll 2
    for (int j = 0; j < 4; ++j)
      sum += j;
  }
  return sum;
}

__device__ void test() {
  SHOW(forHeader(3));
  SHOW(whileLoop(6));
  SHOW(doLoop(3));
  SHOW(once(5));
  SHOW(endless(14));
  SHOW(innerLoop(4));
  SHOW(nestedLoops(5));
  SHOW(declaresInCondition(3));
  SHOW(overArray(3));
  SHOW(overTemporary(3));
  SHOW(shorter(3).last - limits);
  SHOW(emptyBodies(4));
  SHOW(unrolled(3));
}
