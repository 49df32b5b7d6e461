// A large cycle has one copy of its loop, however many of its functions are called.
// RUN: %differential %s --std=c++11
// RUN: FileCheck %s < %t.cu
// RUN: %nvcc -I%runtime -I%support -I%S -ptx %t.cu -o - \
// RUN:   | grep -E '^\s*.local.*[[][0-9]{3,}]' | count 1

// The copy keeps to the registers of a bounded kernel that calls it.
// RUN: %unrecurse --strict %s -o %t.rdc.cu -- -I%support -rdc=true -DBOUNDED
// RUN: grep 'Entry<ur_Body, unrecurse::[A]part<32>>' %t.rdc.cu | count 8
// RUN: %if cuda-13 %{ %nvcc -arch=sm_90 -rdc=true -DBOUNDED -Werror=all-warnings \
// RUN:   -I%runtime -I%support -I%S -dlink %t.rdc.cu -o %t.o %}

// CHECK-COUNT-8: Entry<ur_Body, unrecurse::Apart<>>::runMachine(

#include "Inputs/trace.cuh"

struct Total {
  __device__ explicit Total(int value) : value(value) {}
  __device__ Total(const Total &other) : value(other.value) {}
  int value;
};

__device__ int number(int n);
__device__ double real(int n, double x) { return n <= 0 ? x : x / 2 + number(n - 1); }
__device__ void nothing(int n, int &out) { out = mix(out, int(real(n, 6))); }
__device__ int &reference(int n, int &out) {
  nothing(n, out);
  return out;
}
__device__ Total object(int n) {
  int local = n;
  return Total(reference(n, local) + 1);
}
__device__ bool truth(int n) { return object(n).value % 3 == 0; }
__device__ char letter(int n, char first) { return first + truth(n); }
__device__ long long wide(int n) { return (1LL << 40) * letter(n, 'a') + n; }
__device__ int number(int n) { return trace('n', n) + int(wide(n) % 1009); }

#ifdef BOUNDED
__global__ void __launch_bounds__(256, 8) bounded(int *p) { *p = number(*p); }
#endif

__device__ void test() {
  int out = 3;
  nothing(4, out);
  SHOW(out);
  SHOW(&reference(2, out) == &out);
  SHOW(int(real(3, 5) * 2));
  SHOW(object(5).value);
  SHOW(truth(6));
  SHOW(letter(2, 'A'));
  SHOW(int(wide(3) >> 38));
  SHOW(number(40));
}
