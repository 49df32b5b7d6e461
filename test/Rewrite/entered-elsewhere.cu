// Another configuration must not enter a running loop that has a shared stack.
// RUN: %differential %s --stack=shared 2>&1 | FileCheck %s --check-prefix=SAID
// RUN: FileCheck %s < %t.cu
// RUN: %if clang %{ %cxx -x c++ -std=c++17 -D__device__= -DOTHER -I%runtime -I%support %t.cu -o %t.loop %}
// RUN: %if clang %{ %cxx -x c++ -std=c++17 -D__device__= -DOTHER -I%support %s -o %t.original %}
// RUN: %if clang %{ %t.original > %t.expected && %t.loop | diff %t.expected - %}

#include "harness.cuh"

__device__ unsigned (*handler())(int);

// SAID: 'pointed' gets a local stack, because it may be entered again
__device__ unsigned pointed(int n) {
  if (n <= 0)
    return 1;
  unsigned below = pointed(n - 2);
#ifdef OTHER
  below += handler()(n - 1);
#endif
  return below * 3 + unsigned(n);
}
__device__ unsigned (*handler())(int) { return pointed; }

#ifdef OTHER
using Count = long;
#else
using Count = int;
#endif
template <class Functor, class Argument> __device__ unsigned dispatch(Functor functor, Argument n) {
  return n % 2 ? functor.template operator()<char>(n) : functor.template operator()<int>(n);
}
// A relay would not know the call with the other type.
// CHECK-LABEL: struct Sizes {
// CHECK:       #if !defined(OTHER)
struct Sizes {
  template <class T> __device__ unsigned operator()(long n) const {
    if (n <= 0)
      return unsigned(sizeof(T));
    unsigned first = dispatch(*this, n - 1);
    return first * 3 + dispatch(*this, Count(n - 2)) * unsigned(n);
  }
};

__device__ void test() { printf("%u %u\n", pointed(9), dispatch(Sizes(), 9L)); }
