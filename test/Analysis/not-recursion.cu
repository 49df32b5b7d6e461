// Code that names its own function, but never calls it at run time on the device.
// RUN: %unrecurse --check --report %s -- -std=c++20 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: no recursion found

template <int N> __device__ int countDown() {
  if constexpr (N == 0)
    return 0;
  else
    return 1 + countDown<N - 1>();
}

__device__ int sum() { return 0; }
template <class... Rest> __device__ int sum(int first, Rest... rest) {
  return first + sum(rest...);
}

__device__ int overload(int n) { return n; }
__device__ int overload(float x) { return overload(int(x)); }

__device__ int unevaluated(int n) {
  decltype(unevaluated(n)) size = sizeof(unevaluated(n));
  return size + noexcept(unevaluated(n)) + requires { unevaluated(n); };
}

__device__ int discarded(int n) {
  if constexpr (sizeof(int) == 1)
    return discarded(n - 1);
  return n;
}

__device__ constexpr int onlyInTheCompiler(int n) {
  if (__builtin_is_constant_evaluated())
    return n ? onlyInTheCompiler(n - 1) : 0;
  return 0;
}

constexpr int folded(int n) { return n ? n * folded(n - 1) : 1; }

int onHost(int n) { return n ? onHost(n - 1) + folded(n) : 0; }

__device__ int lambdaNeverCalled(int n) {
  auto again = [=] { return lambdaNeverCalled(n - 1); };
  return sizeof(again);
}

struct Base {
  __device__ virtual int depth() const { return 0; }
};
struct Qualified : Base {
  __device__ int depth() const override { return Base::depth() + 1; }
};
struct Leaf : Base {};
struct HoldsLeaf : Base {
  const Leaf *leaf;
  __device__ int depth() const override { return leaf->depth() + 1; }
};

__device__ int otherSignature(int (*f)(float), int n) { return f(n); }
__device__ int (*taken)(int (*)(float), int) = otherSignature;

__global__ void kernel(int *out) {
  constexpr int a = folded(3);
  const int b = folded(4);
  switch (*out) {
  case folded(2):
    *out = a + b + countDown<3>() + sum(1, 2, 3) + onlyInTheCompiler(*out);
  }
}
