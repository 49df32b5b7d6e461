// Recursive functions that hand over to each other share one loop, and the arms of a branch
// enter it together.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %unrecurse --report %s -o /dev/null -- -I%support 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: %differential %s --std=c++11 --stack=local

#define TEST_THREADS 48
#include "../Rewrite/Inputs/trace.cuh"

// The first is reached from neither of the others, and takes its total elsewhere.
// REPORT: last, middle, first: rewritten
// REPORT: invariant: total, total, total
// REPORT: passes: families, first-calls, invariants, last-calls
__device__ void last(unsigned open, int row, int &total) {
  total = mix(total, row);
  for (; open; open &= open - 1)
    last((open & -open) - 1, row + 1, total);
}
__device__ void middle(int &total, unsigned open, int row) {
  for (; open; open &= open - 1)
    if (row % 2)
      last(open >> 1, row + 1, total);
    else
      middle(total, open >> 1, row + 1);
}
__device__ void first(unsigned open, int row, int &total) {
  if (row >= 2) {
    middle(total, open, row);
    return;
  }
  for (; open; open &= open - 1)
    first(open, row + 1, total);
}

// CHECK-LABEL: int switched(int kind)
// CHECK:         unrecurse::FirstCall<ur_Cycle, void, ur_first2, ur_middle, ur_last> ur_first;
// CHECK:         auto middle = [&](int &ur_0,
// CHECK:         if (ur_first.isAimed()) ur_first.runMachine();
__device__ int switched(int kind) {
  int total = kind;
  switch (kind % 6) {
  case 0:
    first(13, 0, total);
    break;
  case 1: {
    int row = kind % 4;
    row++;
    middle(total, 11, row);
    break;
  }
  case 2:
    total = 5; // Falls through.
    __attribute__((fallthrough));
  case 3:
    if (kind > 20)
      last(7, 1, total);
    break;
  case 4:
    return -1;
  default:
    last(5, kind, total);
  }
  return total;
}

// REPORT: ends, starts: rewritten
__device__ int ends(const int *base, int n) { return n < 2 ? *base : mix(ends(base, n - 1), n); }
__device__ int starts(const int *base, int n) {
  if (n > 5)
    return mix(starts(base, n - 2), starts(base, n - 3));
  return ends(base, n);
}

// CHECK-LABEL: int assigned(int n)
// CHECK:         if (ur_first.isAimed()) sums[n % 2] += ur_first.runMachine();
__device__ int assigned(int n) {
  int sums[2] = {1, 2};
  if (n % 3 == 0)
    sums[n % 2] += starts(sums, n % 13);
  else if (n % 3 == 1)
    sums[n % 2] += ends(sums, n % 7);
  return mix(sums[0], sums[1]);
}

// CHECK-LABEL: int returned(
// CHECK:         ur_run: return ur_first.runMachine();
__device__ int returned(const int *base, int n) {
  for (int i = 0; i < 3; i++)
    if ((n + i) % 5 == 0)
      return starts(base, n % 11 + i);
  if (n % 2)
    return n;
  return ends(base, n % 6);
}

// These calls cannot wait: for a local that they point to, a different use of the result, code
// that follows, and another use of the name.
// CHECK-LABEL: int pointsInside(
// CHECK-NOT:     FirstCall
// CHECK-LABEL: int once(
__device__ int pointsInside(int n) {
  int result = 0;
  if (n % 2) {
    int base = n;
    result = starts(&base, 9);
  } else {
    result = ends(&n, 4);
  }
  return result;
}
__device__ int usesDiffer(int n) {
  int result = 3;
  if (n % 2)
    result *= starts(&n, 9);
  else
    result += ends(&n, 4);
  return result;
}
__device__ int goesOn(int n) {
  int total = 0;
  if (n % 2) {
    first(5, 0, total);
    total *= 2;
  } else {
    last(3, 0, total);
  }
  return total;
}
__device__ int namesAgain(int n) {
  int result = 0;
  if (n % 2)
    result = starts(&n, sizeof(ends(&n, 0)));
  else
    result = ends(&n, 4);
  return result;
}

// A call that every level makes leaves the lanes together as it is.
// REPORT: : once: rewritten
// REPORT: : everyLevel: rewritten
__device__ int once(int n) { return n < 2 ? n : mix(once(n - 1), n); }
__device__ int everyLevel(int n) {
  int own = once(n);
  return n < 1 ? own : mix(everyLevel(n - 1), own);
}

// A directive is about its own cycle.
// REPORT: : directed: rewritten
// REPORT: : aboveDirected: rewritten
// unrecurse: max-depth=20
__device__ int directed(int n) { return n < 2 ? n : mix(directed(n - 1), n); }
__device__ int aboveDirected(int n) { return n < 5 ? directed(n) : mix(aboveDirected(n - 2), n); }

// One loop would be entered again, and a machine cannot hold `__func__`.
// REPORT: : inner: rewritten
// REPORT: : outer: rewritten
// REPORT: : named: rewritten
// REPORT: : aboveNamed: rewritten
__device__ int inner(int n) { return n < 2 ? n : mix(inner(n - 1), n); }
__device__ int between(int n) { return inner(n) + 1; }
__device__ int outer(int n) { return n < 5 ? inner(n) : mix(outer(n - 2), between(n)); }
__device__ int named(int n) { return n < 2 ? __func__[n] : mix(named(n - 1), n); }
__device__ int aboveNamed(int n) { return n < 5 ? named(n) : mix(aboveNamed(n - 2), n); }

__device__ void test() {
  int n = threadIdx.x;
  printf("%d: %d %d %d %d %d %d %d %d %d %d %d\n", n, switched(n), assigned(n), returned(&n, n),
         pointsInside(n), usesDiffer(n), goesOn(n), namesAgain(n), everyLevel(n % 7),
         aboveDirected(n % 16), outer(n % 12), aboveNamed(n % 12));
}
