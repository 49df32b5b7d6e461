// Code that was rewritten in one configuration is right in the others too.
// RUN: %differential %s -- -DNDEBUG
// RUN: FileCheck %s < %t.cu
// RUN: cp %t.cu %t.release.cu
// RUN: %differential %s -- -DVERBOSE -DWIDE
// RUN: cp %t.cu %t.debug.cu

// DEFINE: %{cpu} = %cxx -x c++ -D__device__= -D__host__= -I%S -I%support -I%runtime -o %t.exe
// RUN: %if clang %{ %{cpu} %s -DVERBOSE -DWIDE && %t.exe > %t.txt %}
// RUN: %if clang %{ %{cpu} %t.release.cu -DVERBOSE -DWIDE && %t.exe | diff %t.txt - %}
// RUN: %if clang %{ %{cpu} %s -DNDEBUG && %t.exe > %t.txt %}
// RUN: %if clang %{ %{cpu} %t.debug.cu -DNDEBUG && %t.exe | diff %t.txt - %}

#include "Inputs/trace.cuh"
#include <assert.h>

// After the call, only the assertions read `before` and `scale`.
// CHECK-LABEL: __device__ int asserts(
// CHECK:         assert(before == n * scale && "kept");
__device__ int asserts(int n, int scale) {
  [[maybe_unused]] const int before = n * scale;
  assert(n >= 0);
  if (n == 0)
    return scale;
  int inner = asserts(n - 1, scale * 2);
  assert(before == n * scale && "kept");
  assert(trace('s', scale));
  return mix(inner, 1);
}

// Without the assertion, this would be a tail call.
__device__ void assertsLast(int n) {
  if (trace('n', n) > 0)
    assertsLast(n / 2);
  assert(trace('a', n) >= 0);
}

#ifdef VERBOSE
#define LOG(value) trace('l', value)
#else
#define LOG(value)
#endif
__device__ int logs(int n, int same) {
  if (n == 0)
    return same;
  LOG(++same);
  int inner = logs(n / 2, same);
  LOG(n + same);
  return mix(inner, 2);
}

// CHECK-LABEL: __device__ int skipped(
// CHECK:       #ifdef VERBOSE
// CHECK-NEXT:    trace('v', onlyLogged);
// CHECK-NEXT:  #endif
__device__ int skipped(int n) {
  [[maybe_unused]] int onlyLogged = n * 3;
  if (n == 0)
    return 1;
  int inner = skipped(n - 1);
#ifdef VERBOSE
  trace('v', onlyLogged);
#endif
#if 0
  this is not code
#elif defined(WIDE)
  inner += 100;
#else
  inner += 1;
#endif
  return mix(inner, 3);
}

__device__ int callInBranch(int n) {
  if (n <= 0)
    return 1;
  int sum = callInBranch(n - 1);
#ifdef WIDE
  sum = mix(sum, callInBranch(n - 2));
#endif
  return sum + n;
}

__device__ int returnInBranch(int n) {
#ifdef WIDE
  if (n == 2)
    return 50;
#endif
  return n == 0 ? 1 : mix(returnInBranch(n - 1), n);
}

__device__ int declaredInBranch(int n) {
#ifdef WIDE
  long long shifted = (long long)n << 40;
#else
  int shifted = n << 4;
#endif
  return n == 0 ? 1 : mix(declaredInBranch(n - 1), int(shifted % 1001));
}

#ifdef WIDE
typedef double Real;
#else
typedef float Real;
#endif
__device__ Real sized(Real x, int n) { return n == 0 ? x : x - sized(x / 3, n - 1) / 7; }

// These macros name things that their invocations do not show.
#ifdef VERBOSE
#define LOG_DEPTH() trace('d', depth)
#define FIELD(pair) pair.second
#define STEP 2
#else
#define LOG_DEPTH()
#define FIELD(pair) pair.first
#define STEP 1
#endif
struct Pair {
  int first, second;
};
__device__ int hiddenNames(Pair pair, int depth, int n) {
  if (n <= 0)
    return depth;
  int inner = hiddenNames({pair.second + 1, pair.first * 3}, depth * 2, n - STEP);
  LOG_DEPTH();
  return mix(inner, FIELD(pair) + n);
}

__device__ int calls;
__device__ int hiddenWrite(const int &value, int n) {
#ifdef VERBOSE
  ++calls;
#endif
  return n == 0 ? value : mix(hiddenWrite(value + 1, n - 1), value);
}

__device__ void test() {
  SHOW(asserts(3, 1));
  SHOW(assertsLast(5), 0);
  SHOW(logs(5, 1));
  SHOW(skipped(3));
  SHOW(callInBranch(4));
  SHOW(returnInBranch(4));
  SHOW(declaredInBranch(3));
  SHOW(hiddenNames({1, 2}, 1, 5));
  SHOW(hiddenWrite(calls, 3));
  SHOW(sized(1, 4) * 1e15);
}
