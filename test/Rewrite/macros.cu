// Macros that hide calls, jumps, declarations and names.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

#define LIMIT 2
#define SQUARE(x) ((x) * (x))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define real double

// Macros that have no part in the recursion are not expanded.
// CHECK-LABEL: __device__ real untouched(int n) {
// CHECK-DAG:     real scale
// CHECK-DAG:     n < LIMIT
// CHECK-DAG:     SQUARE(scale)
// CHECK-LABEL: __device__ int evaluatedTwice(
__device__ real untouched(int n) {
  real scale = n / 2.0;
  if (n < LIMIT)
    return 1;
  return untouched(n - 1) * SQUARE(scale);
}

__device__ int evaluatedTwice(int n) {
  if (trace('n', n) == 0)
    return 1;
  return MAX(evaluatedTwice(n - 1), 2) + SQUARE(evaluatedTwice(0) + n);
}

#define DESCEND(by) hiddenCall(n - (by))
#define SELF hiddenCall
#define CALL(function, ...) function(__VA_ARGS__)
#define PASTE(a, b) a##b
__device__ int hiddenCall(int n) {
  if (n <= 0)
    return 1;
  return mix(DESCEND(1), SELF(n - 2)) + CALL(hiddenCall, n - 3) + PASTE(hidden, Call)(0);
}

#define RETURN_IF(condition, value)                                            \
  do {                                                                         \
    if (condition)                                                             \
      return value;                                                            \
  } while (0)
#define SKIP_ODD(i) if ((i) & 1) continue
#define GIVE_UP goto failed
__device__ int hiddenJumps(int n) {
  int sum = 0;
  RETURN_IF(n == 0, 1);
  for (int i = 0; i < n; ++i) {
    SKIP_ODD(i);
    sum += hiddenJumps(i);
    RETURN_IF(sum == 3, hiddenJumps(n - 1) + LIMIT);
    if (sum > 6)
      GIVE_UP;
  }
  return sum + 1;
failed:
  return -sum;
}

#define REPEAT(i, count) for (int i = 0; i < (count); ++i)
#define DECLARE(name) int name = n * 2, name##_next = name + 1
#define TOTAL (low + low_next + n)
#define BEGIN {
#define END }
__device__ int hiddenNames(int n) {
  DECLARE(low);
  REPEAT(k, n) BEGIN
    low = mix(hiddenNames(k), k);
  END
  return TOTAL;
}

#define LOG(x) (printf(" %s", #x), (x))
__device__ int stringized(int n) {
  const int &alias = n;
  return n == 0 ? 0 : LOG(stringized(n - 1)) + LOG(alias + n);
}

__device__ int ownName(int n) {
  if (n > 0)
    ownName(n - 1);
  printf(" %s", __func__);
  return n;
}

// Tokens that touch after expansion must not fuse.
#define NEGATE(x) -x
#define MINUS_ONE -1
__device__ int touching(int n) {
  return n == 0 ? 3 : n-NEGATE(touching(n+MINUS_ONE))-MINUS_ONE;
}

// The expansion has no parentheses, so the call binds to half of it.
#define SLOPPY(x) x + 2
__device__ int sloppy(int n) {
  return n == 0 ? 1 : SLOPPY(trace('a', n)) * sloppy(n - 1) * SLOPPY(sloppy(n - 1));
}

#define KEY (key * 2)
struct Node {
  __device__ int hiddenMember() const { return next ? mix(next->hiddenMember(), KEY) : KEY; }
  int key;
  const Node *next;
};

__device__ void test() {
  Node tail = {3, nullptr}, head = {5, &tail};
  SHOW(untouched(6));
  SHOW(evaluatedTwice(2));
  SHOW(hiddenCall(4));
  for (int n = 1; n < 9; ++n)
    SHOW(hiddenJumps(n));
  SHOW(hiddenNames(3));
  SHOW(stringized(2));
  SHOW(ownName(1));
  SHOW(touching(3));
  SHOW(sloppy(2));
  SHOW(head.hiddenMember());
}
