// The C++ library's templates are read, as they may lead to the user's kernels.
// RUN: %exits 1 %unrecurse --check %s 2>&1 | FileCheck %s --implicit-check-not=error
// CHECK: warning: 'walk{{.*}}' is recursive

#include <cmath>
#include <memory>
#include <string>

template <class T> __device__ T walk(T n) { return n ? walk(n - 1) / 2 + n : 0; }
template <class T> __global__ void kernel(T *out) { *out = walk(*out); }
template <class T> struct Job {
  Job() { kernel<T><<<1, 1>>>(nullptr); }
};

std::string run() {
  std::make_unique<Job<int>>();
  return std::to_string(std::beta(1.0, 2.0));
}
