// References as parameters, locals and results, and temporaries bound to them.
// RUN: %differential %s --stack=shared
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Vec {
  int x, y;
};
__device__ Vec operator+(const Vec &a, const Vec &b) { return {a.x + b.x, a.y + b.y}; }
__device__ int cells[6] = {3, 1, 4, 1, 5, 9};

// CHECK-LABEL: __device__ void passedOn(int &sum, int n) {
// CHECK:         sum = mix(sum, n);
__device__ void passedOn(int &sum, int n) {
  if (n == 0)
    return;
  passedOn(sum, n - 1);
  sum = mix(sum, n);
  passedOn(sum, n - 1);
}

// The references are bound anew; nothing is assigned through them.
__device__ void swapped(int &a, int &b, int n) {
  a += n;
  if (n > 0)
    swapped(b, a, n - 1);
  b *= 2;
}

__device__ void toLocal(int &out, int n) {
  int left = 1, right = 2;
  if (n > 0) {
    toLocal(left, n - 1);
    toLocal(right, n - 1);
  }
  out += mix(left, right);
}

// The callee changes the object that the constant reference names.
__device__ int aliased(const int &seen, int *changed, int n) {
  if (n == 0)
    return seen;
  ++*changed;
  int before = seen;
  int inner = aliased(cells[n & 1], changed, n - 1);
  return mix(mix(before, inner), seen);
}

__device__ int sameObject(const Vec &a, const Vec &b, int n) {
  if (n == 0)
    return &a == &b;
  Vec copy = a;
  return 4 * sameObject(a, a, n - 1) + 2 * sameObject(copy, a, n - 1) + (&a == &b);
}

__device__ int temporary(const Vec &v, int n) {
  if (n == 0)
    return mix(v.x, v.y);
  int first = temporary(v + Vec{1, n}, n - 1);
  return mix(first, temporary({v.y, v.x}, n - 1)) + v.x;
}

// The conversion makes a temporary although the argument is a variable.
__device__ int converted(const long long &wide, int n) {
  int narrow = int(wide) + 1;
  if (n == 0)
    return narrow;
  return mix(converted(narrow, n - 1), int(wide)) + converted(n * 2, n - 1);
}

// A call in tail position still needs its caller's temporary.
__device__ int inTail(const int &a, const int &b, int n) {
  if (n == 0)
    return mix(a, b);
  return inTail(a + b, a, n - 1);
}

__device__ int rvalue(Vec &&v, int n) {
  v.x += n;
  if (n == 0)
    return v.x;
  int first = rvalue(static_cast<Vec &&>(v), n - 1);
  return mix(first, rvalue(Vec{v.y, v.x}, n - 1)) + v.x;
}

__device__ int localReferences(int n) {
  int own = n;
  int &alias = own, &cell = cells[n];
  const Vec &extended = Vec{n, 2} + Vec{1, 1};
  const long long &widened = n * 3;
  auto &&result = n > 0 ? localReferences(n - 1) : 0;
  if (n > 0)
    alias += localReferences(n - 1);
  cell += ++result;
  return mix(mix(own, extended.x), int(widened) + result) % 100;
}

__device__ int &largest(int *first, int n) {
  if (n == 1)
    return *first;
  int &left = largest(first, n / 2), &right = largest(first + n / 2, n - n / 2);
  return left > right ? left : right;
}

__device__ int &assignedTo(int n) {
  if (n > 0)
    assignedTo(n - 1) += n;
  return cells[n];
}

// The result refers to a temporary of the caller, which is still alive.
__device__ const int &smaller(const int &a, const int &b) { return a < b ? a : b; }
__device__ int throughReference(int n) {
  if (n == 0)
    return 50;
  return mix(smaller(n * 20, throughReference(n - 1)), throughReference(n - 1));
}

__device__ int arrayReference(int (&row)[2], int n) {
  int next[2] = {row[1], row[0] + n};
  return n == 0 ? row[0] : mix(arrayReference(next, n - 1), row[1] + next[0]);
}

__device__ void pointerReference(const int *&cursor, int n) {
  trace('c', *cursor++);
  if (n > 0) {
    const int *own = cursor;
    pointerReference(n & 1 ? cursor : own, n - 1);
    trace('d', int(own - cursor));
  }
}

__device__ void test() {
  int a = 1, b = 2, row[2] = {1, 2};
  const int *cursor = cells;
  SHOW(passedOn(a, 3), a);
  SHOW(swapped(a, b, 3), mix(a, b));
  SHOW(toLocal(a, 3), a);
  SHOW(aliased(cells[0], cells, 4));
  SHOW(sameObject(Vec{1, 2}, Vec{1, 2}, 2));
  SHOW(temporary({1, 2}, 3));
  SHOW(converted(5, 3));
  SHOW(inTail(1, 1, 6));
  SHOW(rvalue({1, 2}, 3));
  SHOW(localReferences(3));
  SHOW(&largest(cells, 6) - cells);
  SHOW(assignedTo(4));
  SHOW(throughReference(3));
  SHOW(arrayReference(row, 4));
  SHOW(pointerReference(cursor, 4), cursor - cells);
  for (int cell : cells)
    SHOW(cell);
}
