// A template that is never instantiated cannot be analysed, which is worth saying.
// RUN: %unrecurse --check %s 2>&1 | FileCheck %s --implicit-check-not='.cu:'

// CHECK: .cu:[[#@LINE+1]]:{{.*}}'unused'
template <class T> __device__ T unused(T n) { return n ? unused<T>(n - 1) : 0; }

// unrecurse: skip
template <class T> __device__ T skipped(T n) { return n ? skipped(n - 1) : 0; }

template <int N> __device__ int unrolled() { return unrolled<N - 1>(); }

template <class T, class... Rest> __device__ T sum(T first, Rest... rest) {
  return first + sum(rest...);
}

template <class T> struct Boxed {
  T value;
};
template <class T> __device__ Boxed<T> operator-(Boxed<T> box) { return {-box.value}; }
