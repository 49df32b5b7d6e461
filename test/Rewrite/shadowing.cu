// Variables that move before the loop must not capture other uses of their
// names.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int total = 1000;
struct Box {
  int value;
};
enum { limit = 7 };
__device__ int scale(int x) { return 3 * x; }

// CHECK-LABEL: __device__ int parameter(int n) {
// CHECK:         trace('i', n)
// CHECK:       {{^}}}
__device__ int parameter(int n) {
  if (n <= 0)
    return 1;
  int sum = 0, below = n - 1;
  {
    long long n = below * 10000000000LL;
    sum += parameter(int(n / 10000000000LL));
    sum += int(n >> 30);
  }
  {
    for (int n = 0; n < 2; ++n)
      sum = mix(sum, parameter(below - n)) + trace('i', n);
  }
  return mix(sum, n);
}

__device__ int siblings(int n) {
  int sum = 0;
  if (n <= 0)
    return 1;
  {
    int x = n;
    sum += siblings(n - 1) * x;
  }
  {
    double x = n / 4.0;
    sum += int(siblings(n - 2) * x);
  }
  {
    const Box x = {n};
    sum += siblings(n - 1) - x.value;
  }
  return sum;
}

__device__ int nested(int n) {
  int x = n;
  if (n > 0) {
    trace('o', x);
    int x = nested(n - 1) + 100;
    {
      trace('m', x);
      int x = 5;
      x += nested(n - 1);
      trace('i', x);
    }
    trace('m', x);
  }
  return x;
}

__device__ int global(int n) {
  total += n;
  if (n > 0) {
    int total = n * 2;
    ::total += global(n - 1) % 10;
    ::total += total;
  }
  return total;
}

__device__ int function(int n) {
  int first = scale(n);
  if (n == 0)
    return 0;
  {
    int scale = first + 1;
    first = function(n - 1) + scale;
  }
  return scale(first);
}

__device__ int type(int n) {
  Box box = {n};
  if (n > 0) {
    int Box = n + 4;
    box.value += type(n - 1) * Box;
  }
  Box other = box;
  return other.value + int(sizeof(Box));
}

__device__ int enumerator(int n) {
  int array[limit] = {n};
  if (n > 0) {
    int limit = n;
    array[1] = enumerator(n - 1) + limit;
  }
  return array[0] + array[1] + limit + int(sizeof array);
}

// The inner name is an ordinary variable, so there is no recursion there.
__device__ int ownName(int n) {
  if (n == 0)
    return 1;
  {
    int ownName = n * 2;
    n = ::ownName(n - 1) + ownName;
  }
  return n;
}

// The inner declaration is inside a statement that is kept whole.
__device__ int insidePlainBlock(int n) {
  int x = n;
  if (n == 0)
    return 0;
  x += insidePlainBlock(n - 1);
  if (int x = n & 1) {
    int n = x * 2;
    if (n == 2)
      return x + n + total;
  }
  return x;
}

// A returned expression of an inner block names the inner variable.
__device__ int returnsInner(int n) {
  int x = n * 7;
  if (n & 1) {
    int x = n + 100;
    if (n == 1)
      return x;
  }
  return mix(returnsInner(n - 1), x);
}

// An argument is named like another parameter.
__device__ int crossed(int a, int b) {
  if (a <= 0)
    return b;
  int next = a - 1;
  {
    int a = b + 1, b = next;
    return mix(crossed(b, a), a);
  }
}

__device__ int localTypes(int n) {
  typedef short Small;
  using Wide = long long;
  enum Side { Left = 2, Right };
  struct Point {
    Small x;
    Side side;
  };
  constexpr int kCount = 2;
  static const int kBase = 11;
  Point points[kCount] = {{Small(n), Left}, {Small(-n), Right}};
  Wide sum = kBase;
  for (int i = 0; i < kCount && n > 0; ++i)
    sum += localTypes(n - 1) * points[i].side + points[i].x;
  return int(sum);
}

__device__ int staticLocal(int n) {
  static int calls = 0;
  int mine = ++calls;
  if (n > 0)
    mine += staticLocal(n - 1) + staticLocal(n - 1);
  return mine + calls;
}

namespace library {
__device__ int weight = 5;
__device__ int heavier(int x) { return x + weight; }
} // namespace library
__device__ int usings(int n) {
  using library::weight;
  using namespace library;
  namespace lib = library;
  return n == 0 ? weight : heavier(usings(n - 1)) * weight + lib::weight;
}

struct Counter {
  int count;
  __device__ int member(int n) {
    count += n;
    if (n > 0) {
      int count = n * 5;
      this->count += member(n - 1) % 10;
      this->count += count;
    }
    return count;
  }
};

// The outer `n` starts a new step, where `own` is reached only by its address.
__device__ int acrossSteps(int n) {
  if (n <= 0)
    return 1;
  int inner = n;
  {
    int n = inner;
    inner = acrossSteps(n - 1);
    inner += n;
  }
  int own = inner;
  int *at = &own;
  *at += n;
  return *at;
}

__device__ void test() {
  SHOW(acrossSteps(3));
  SHOW(parameter(3));
  SHOW(siblings(4));
  SHOW(nested(2));
  SHOW(global(3));
  SHOW(function(3));
  SHOW(type(3));
  SHOW(enumerator(3));
  SHOW(ownName(3));
  SHOW(insidePlainBlock(4));
  SHOW(returnsInner(4));
  SHOW(crossed(3, 9));
  SHOW(localTypes(3));
  SHOW(staticLocal(3));
  SHOW(usings(3));
  Counter counter = {1};
  SHOW(counter.member(3));
}
