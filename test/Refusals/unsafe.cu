// What cannot be rewritten safely is left byte for byte, with a warning that says
// where, why and what to do.
// RUN: %unrecurse %s -o %t.cu 2> %t.err
// RUN: cmp %s %t.cu
// RUN: FileCheck %s --implicit-check-not=warning: < %t.err

#include <alloca.h>

__device__ int grows(int n) {
  // CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'grows' is left recursive: {{.*}}native stack
  // CHECK: note: {{.*}}use a fixed-size array
  int *scratch = static_cast<int *>(alloca(n * sizeof(int)));
  scratch[0] = n;
  return n == 1 ? 1 : grows(n - 1) + scratch[0];
}

// CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'dispatch' is left recursive: the function is called through an expression
// CHECK: note: call it by its name
__device__ int dispatch(int n) { return n == 0 ? 0 : (*dispatch)(n - 1) + 1; }

struct Chain {
  // CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'Chain::~Chain' is left recursive: it goes through 'delete[]'
  // CHECK: note: hold each element by a pointer of its own
  __device__ ~Chain() { delete[] links; }
  Chain *links;
};

class Vault {
  struct Key {
    int turns;
  };

public:
  __device__ static Key cut(int turns) { return {turns}; }
  __device__ static int open(Key key);
};
// CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: {{.*}} left recursive: this call needs the type 'Vault::Key'
// CHECK: note: make the type public
__device__ int pick(int n) { return n ? Vault::open(Vault::cut(n - 1)) * 2 : 1; }
__device__ int Vault::open(Key key) { return pick(key.turns) + key.turns; }

// Only the outermost call would move from it.
template <class Sink> __device__ void drain(int n, Sink &&sink) {
  // CHECK: unsafe.cu:[[#@LINE+3]]:{{[0-9]+}}: warning: 'drain' is left recursive: {{.*}}only some instantiations
  // CHECK: note: let it call one instantiation, or give the other function a different name
  if (n != 0)
    drain(n - 1, sink);
  static_cast<Sink &&>(sink)(n);
}

struct Counted {
  __device__ ~Counted();
};
__device__ void follows(int n, Counted) {
  // CHECK: unsafe.cu:[[#@LINE+3]]:{{[0-9]+}}: warning: 'follows' is left recursive: nvcc makes one more copy
  // CHECK: note: put what comes before the object in statements of its own
  if (n != 0)
    follows(n, (--n, (--n, Counted())));
}

__global__ void kernel(int *p) {
  drain(*p, [](int) {});
  Chain chain = {nullptr};
  *p = grows(*p) + dispatch(*p);
}
