// A template's text does not show which operators are built in, or what converts their
// operands.
// RUN: %differential %s -- -Wno-unused-value
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// With these in sight, a template has a call for each such operator.
struct Mask {};
__device__ Mask operator&&(Mask, Mask);
__device__ Mask operator||(Mask, Mask);
__device__ Mask operator!(Mask);
__device__ Mask operator&(Mask);
__device__ Mask operator*(Mask);
__device__ Mask operator,(Mask, Mask);

// CHECK-LABEL: bool shortCircuits(T n) {
// CHECK-NOT:   &&
// CHECK:       void commas(T n) {
template <class T> __device__ bool shortCircuits(T n) {
  if (trace('s', n) <= 0)
    return false;
  if (!shortCircuits(n - 3) || n == 4)
    return shortCircuits(n - 1) && shortCircuits(n - 2);
  return true;
}

template <class T> __device__ void commas(T n) {
  if (trace('c', n) > 0)
    commas(n - 1), commas(n - 2);
}

template <class T> __device__ int sometimesAssigns(T n) {
  if (n <= 0)
    return 0;
  int x = n * n;
  int inner = sometimesAssigns(n - 1);
  (n & 1) && (x = n);
  return inner * 3 + x;
}

__device__ int addTo(int *to, int amount) { return *to += 2 * amount; }
__device__ int addTo(int &to, int amount) { return to += 3 * amount; }
#define ADDRESS(x) (&(x))
template <class T> __device__ int takesAddress(T n) {
  if (n <= 0)
    return 1;
  T x = n * 3;
  int first = addTo(&x, takesAddress(n - 1));
  return first + addTo(*&x, takesAddress(n - 2));
}
__device__ int takesAddressInMacro(int n) {
  return n <= 0 ? 1 : addTo(ADDRESS(n), takesAddressInMacro(n - 1));
}

struct Pair {
  int both[2];
};
template <class T> __device__ int takesArray(int n) {
  if (n <= 0)
    return 1;
  T pair = {{n, 2}};
  return addTo(pair.both, takesArray<T>(n - 1));
}

__device__ int ticks;
struct Clock {
  __device__ operator int() const { return ticks++; }
};
template <class T> __device__ int converts(T clock, int n) {
  if (n <= 0)
    return 0;
  int first = static_cast<int>(clock) - 2 * converts(clock, n - 1);
  return -clock - 3 * converts(clock, n - 2) + first;
}

struct Slot {
  int *at;
  __device__ void operator=(int value) { *at = value; }
};
template <class T> __device__ void assignsThrough(T n, int *cells) {
  if (n <= 0)
    return;
  Slot slot{cells + n};
  assignsThrough(n - 1, cells);
  slot = n;
}

// Each call has its own copy of a closure that changes.
struct Counter {
  mutable int count;
  __device__ int next() const { return ++count; }
};
template <class Next> __device__ int counts(Next next, int n) {
  if (n <= 0)
    return 0;
  next();
  int inner = counts(next, n - 1);
  return inner * 10 + next();
}

__device__ void test() {
  SHOW(shortCircuits(6));
  commas(4);
  SHOW(sometimesAssigns(4));
  SHOW(takesAddress(4));
  SHOW(takesAddressInMacro(3));
  SHOW(takesArray<Pair>(3));
  SHOW(converts(Clock(), 4));
  int cells[4] = {};
  assignsThrough(3, cells);
  SHOW(cells[1] * 100 + cells[2] * 10 + cells[3]);
  Counter counter = {0};
  SHOW(counts([counter] { return counter.next(); }, 3));
}
