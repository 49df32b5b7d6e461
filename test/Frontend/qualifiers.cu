// nvcc joins the qualifiers of a function's declarations.

// RUN: %unrecurse --strict --report %s -o %t.cu 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning --implicit-check-not=host:
// RUN: %nvcc -w -I%runtime -G -ptx %t.cu -o %t.ptx
// RUN: %python %support/ptx_calls.py %t.ptx

struct Tree {
  const int *left, *right;
  __host__ __device__ int size(int n) const;
  __device__ int height(int n) const;
  template <class T> __device__ T sum(int n) const;
};

// CHECK: Tree::size: rewritten
inline int Tree::size(int n) const { return n < 0 ? 0 : size(left[n]) * 3 + size(right[n]) + 1; }
// CHECK: Tree::height: rewritten
int Tree::height(int n) const { return n < 0 ? 0 : height(left[n]) / 2 + n; }
// CHECK: Tree::sum{{.*}}: rewritten
template <class T> T Tree::sum(int n) const { return n < 0 ? 0 : sum<T>(left[n]) / 2 + n; }

template <class T> struct List {
  __host__ __device__ T length(T n);
};
// CHECK: length: rewritten
template <class T> T List<T>::length(T n) { return n ? length(n - 1) / 2 + n : 0; }

namespace app {
__device__ int early(int n);
__device__ int late(int n);
// CHECK: app::early, app::late: rewritten
int early(int n) { return n ? late(n - 1) / 2 + n : 0; }
int late(int n) { return n ? early(n - 1) / 3 + n : 0; }

int bare(int n);
// CHECK: app::bare: rewritten
__device__ int bare(int n) { return n ? bare(n - 1) / 2 + n : 0; }

int called(int n);
int called(int n);
// CHECK: app::caller, app::called: rewritten
__device__ int caller(int n) { return n ? called(n - 1) / 2 + n : 0; }
__device__ int called(int n) { return n ? caller(n - 1) / 3 + n : 0; }

struct Pair {
  int second(int n) const;
  // CHECK: app::Pair::first, app::Pair::second: rewritten
  __device__ int first(int n) const { return n ? second(n - 1) / 2 + n : 0; }
};
__device__ int Pair::second(int n) const { return n ? first(n - 1) / 3 : 0; }

// One that stays bare is the host's.
int host(int n);
int host(int n) { return n ? host(n - 1) / 2 + n : throw n; }

__device__ int split(int n);
// CHECK: app::split: rewritten
__host__ int split(int n) { return n ? split(n - 1) / 2 + n : 0; }

// An overload is another function, and stays on the host.
long split(long n) { return n ? split(n - 1) / 2 + n : 0; }
// CHECK-NOT: app::split: rewritten

// CHECK: app::marked: rewritten
__host__ __device__ [[nodiscard]] int marked(int n) { return n ? marked(n - 1) / 2 + n : 0; }
} // namespace app

template <class T> __device__ T special(T n);
// CHECK: special{{.*}}: rewritten
template <> int special(int n) { return n ? special(n - 1) / 2 + n : 0; }

__global__ void kernel(Tree tree, int *out) {
  int n = threadIdx.x;
  *out = tree.size(n) + tree.height(n) + tree.sum<int>(n) + List<int>().length(n) + app::early(n) +
         app::split(n) + app::bare(n) + app::marked(n) + special(n) + app::caller(n) +
         app::Pair().first(n);
}
