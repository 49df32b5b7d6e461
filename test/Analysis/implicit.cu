// Cycles through calls that the caller's text does not show.
// RUN: %exits 1 %unrecurse --check --report %s 2>/dev/null | FileCheck %s --implicit-check-not=.cu:
// CHECK: .cu:{{.*}}: Built::Built: rewritten
// CHECK: .cu:{{.*}}: Chain::~Chain, Owner::~Owner: rewritten
// CHECK: .cu:{{.*}}: Guard::~Guard, leave: refused
// CHECK: .cu:{{.*}}: byDefault: refused
// CHECK: .cu:{{.*}}: byMember: refused

struct Built {
  Built *next;
  __device__ Built(int n) : next(n ? new Built(n - 1) : nullptr) {}
};

struct Chain;
struct Owner {
  Chain *chain;
  __device__ ~Owner();
};
struct Chain {
  Owner rest;
};
__device__ Owner::~Owner() { delete chain; }

__device__ void leave(int n);
struct Guard {
  int n;
  __device__ ~Guard() { leave(n); }
};
__device__ void leave(int n) {
  if (n)
    Guard guard{n - 1};
}

__device__ int byDefault();
__device__ int identity(int n = byDefault()) { return n; }
__device__ int budget;
__device__ int byDefault() { return budget-- ? identity() : 0; }

__device__ int byMember();
struct Lazy {
  int value = byMember();
};
__device__ int byMember() { return budget-- ? Lazy{}.value : 0; }
