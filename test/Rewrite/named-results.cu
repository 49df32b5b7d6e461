// A named result is moved once more, as C++ lets a compiler choose. A deduced class may outlive a call.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

namespace heap {
template <class T> struct Cell {
  __device__ explicit Cell(T value) : value(new T(value)) {}
  __device__ Cell(Cell &&other) : value(other.value) { other.value = nullptr; }
  __device__ ~Cell() {
    if (value)
      trace('-', int(*value));
    delete value;
  }
  T *value;
};
} // namespace heap

// CHECK-LABEL: Cell<int> moved(int n) {
// CHECK:         unrecurse::rvalue(result)
__device__ heap::Cell<int> moved(int n) {
  heap::Cell<int> result(n);
  for (int i = 0; i < n; i++)
    *result.value = mix(*result.value, *moved(i).value);
  return result;
}

template <class First, class Second> struct Both {
  __device__ Both(First first, Second second) : first(first), second(second) {}
  First first;
  Second second;
};

// CHECK-LABEL: int deduced(T n) {
// CHECK:         decltype(Both{n, 0.5})
template <class T> __device__ int deduced(T n) {
  if (n == 0)
    return 1;
  const Both listed{n, 0.5};
  Both called(deduced(T(n - 1)), 'a');
  Both other = {n, 'b'};
  heap::Cell cell(n);
  int below = deduced(T(n / 2));
  return mix(below + listed.first * listed.second, called.first + other.second + *cell.value);
}

__device__ int copied(Both<int, char> given) {
  Both own = given;
  given.first--;
  return own.first ? mix(copied(given), own.first + own.second) : 0;
}

// This type goes around a variable's name.
__device__ int rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ auto row(int n) -> int (*)[3] { return n ? rows + (*row(n - 1))[0] % 2 : rows; }

__device__ void test() {
  SHOW((*row(3))[1]);
  SHOW(*moved(3).value);
  SHOW(deduced(3));
  SHOW(copied({4, 'c'}));
}
