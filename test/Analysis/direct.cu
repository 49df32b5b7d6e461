// Cycles of direct calls, each listed once however often it is instantiated.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s --implicit-check-not=.cu:
// CHECK: .cu:{{.*}}: plain:
// CHECK: .cu:{{.*}}: both:
// CHECK: .cu:{{.*}}: reached:
// CHECK: .cu:{{.*}}: even, odd:
// CHECK: .cu:{{.*}}: power:
// CHECK: .cu:{{.*}}: Tree{{.*}}::height:
// CHECK: .cu:{{.*}}: {{.*}}operator():

__device__ int plain(int n) { return n ? plain(n - 1) + plain(n / 2) : 1; }

__host__ __device__ int both(int n) { return n ? both(n - 1) + 1 : 0; }

constexpr int reached(int n) { return n ? reached(n - 1) + 1 : 0; }

__device__ bool odd(int n);
__device__ bool even(int n) { return n == 0 || odd(n - 1); }
__device__ bool odd(int n) { return n != 0 && even(n - 1); }

template <class T> __device__ T power(T x, int n) { return n ? x * power(x, n - 1) : 1; }

template <class T> struct Tree {
  Tree *left;
  __device__ int height() const { return left ? left->height() + 1 : 0; }
};

template <class T> __device__ T withLambda(T n) {
  auto step = [](auto self, T i) -> T { return i ? self(self, i - 1) + 1 : 0; };
  return step(step, n);
}

__global__ void kernel(int *out, Tree<int> *tree) {
  *out = reached(*out) + power(2, *out) + power(2.f, *out) + tree->height() + withLambda(*out) +
         withLambda(1L);
}
