// Constructors for which no second one can be written beside them.
// RUN: %unrecurse %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t.cu

template <class Key> struct Special {
  __device__ explicit Special(int n);
  Special *next;
};
// CHECK: warning: {{.*}} is left recursive: this constructor is an explicit specialisation
// CHECK: note: move the recursion into a function that it calls
template <> __device__ Special<int>::Special(int n) : next(n ? new Special(n - 1) : nullptr) {}

// CHECK: warning: {{.*}} is left recursive: this initialiser uses a pack
// CHECK: note: assign to the members in the body
template <class... Terms> struct Summed {
  __device__ Summed(int n, Terms... terms) : sum((0 + ... + terms)) {
    next = n ? new Summed(n - 1, (terms + 1)...) : nullptr;
  }
  int sum;
  Summed *next;
};

// CHECK: warning: {{.*}} is left recursive: its initialisers {{.*}} depend on their place
struct Named {
  __device__ explicit Named(int n)
      : name(__PRETTY_FUNCTION__), next(n ? new Named(n - 1) : nullptr) {}
  const char *name;
  Named *next;
};

__global__ void build(void **made) { *made = new Summed<int, int>(2, 1, 2); }
