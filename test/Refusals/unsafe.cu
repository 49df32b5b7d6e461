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
  // CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'Chain::Chain' is left recursive: it goes through a constructor
  // CHECK: note: move the recursion into a function that calls itself
  __device__ explicit Chain(int n) : next(n ? new Chain(n - 1) : nullptr) {}
  // CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'Chain::~Chain' is left recursive: {{.*}}a destructor
  // CHECK: note: move the recursion into a function that calls itself
  __device__ ~Chain() { delete next; }
  Chain *next;
};

struct Shape {
  __device__ virtual ~Shape() {}
};
struct Box : Shape {
  // CHECK: unsafe.cu:[[#@LINE+1]]:{{[0-9]+}}: warning: 'Box::~Box' is left recursive: {{.*}}a destructor
  __device__ ~Box() override { delete side; }
  Shape *side;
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

// Which return decides the type depends on the instantiation.
// CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'either' is left recursive: {{.*}}deduced return type
// CHECK: note: write the return type out
template <bool kWhole> __device__ auto either(int n) {
  if constexpr (kWhole) {
    if (n == 0)
      return 1;
  } else if (n == 0) {
    return 0.5;
  }
  return either<kWhole>(n - 1) * 3;
}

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

// The machine for `char` would have no `down` to run.
template <class T> __device__ int down(int n);
template <class T> __device__ int up(int n) {
  if constexpr (sizeof(T) == 4)
    return n == 0 ? 0 : down<T>(n - 1) + 2;
  return 3;
}
// CHECK: unsafe.cu:[[#@LINE+2]]:{{[0-9]+}}: warning: 'up' and 'down' are left recursive: 'up<char>' is instantiated
// CHECK: note: give 'up<char>' an explicit specialisation
template <class T> __device__ int down(int n) { return up<T>(n) * 2; }

__global__ void kernel(int *p) {
  drain(*p, [](int) {});
  Chain chain(*p);
  delete new Box();
  *p = grows(*p) + dispatch(*p) + either<false>(*p) + up<int>(*p) + up<char>(*p);
}
