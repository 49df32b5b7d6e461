// A parameter that every call passes on unchanged is neither saved nor assigned.
// RUN: %unrecurse --strict --print-ir %s -o %t.cu 2>&1 | FileCheck %s

__device__ int use(int, int = 0);
__device__ void change(int &);
__device__ void look(const int &value) { use(value); }

// CHECK-LABEL: function passedOn
// CHECK:       call(_, _, use(n))
// CHECK:       restores():
__device__ void passedOn(const int *table, int &total, int n) {
  if (use(n))
    passedOn((table), total, use(n));
  total += *table;
}

// CHECK-LABEL: function onlyLookedAt
// CHECK:       call(_, use(n))
// CHECK:       restores():
__device__ void onlyLookedAt(int same, int n) {
  if (use(n))
    onlyLookedAt(same, use(n));
  look(same);
}

// CHECK-LABEL: function changedByOneCall
// CHECK:       restores(x):
// CHECK:       restores(x):
__device__ void changedByOneCall(int x) {
  if (use(x))
    return;
  changedByOneCall(x);
  changedByOneCall(use(x));
  use(x);
}

// CHECK-LABEL: function exchanged
// CHECK:       call(b, a)
// CHECK:       restores(a, b):
__device__ void exchanged(int a, int b) {
  if (use(a))
    exchanged(b, a);
  use(a, b);
}

// The callee's assignment must not reach its caller.
// CHECK-LABEL: function assigned
// CHECK:       restores(x):
__device__ void assigned(int x) {
  if (use(x))
    assigned(x);
  use(++x);
}

// CHECK-LABEL: function assignedThroughReference
// CHECK:       restores({{x\)|\) pins}}:
__device__ void assignedThroughReference(int x) {
  if (use(x))
    assignedThroughReference(x);
  change(x);
}

struct Pair {
  __device__ void bump() { ++first; }
  int first, second;
};
// CHECK-LABEL: function assignedByMember
// CHECK:       restores(pair{{.*}}):
__device__ void assignedByMember(Pair pair) {
  if (use(pair.first))
    assignedByMember(pair);
  pair.bump();
}

// The cast changes the value.
// CHECK-LABEL: function narrowed
// CHECK:       restores(x):
__device__ void narrowed(int x) {
  if (use(x))
    narrowed((char)x);
  use(x);
}

// CHECK-LABEL: function shadowed
// CHECK:       restores(x):
__device__ void shadowed(int x) {
  if (use(x)) {
    int x = use(0);
    shadowed(x);
  }
  use(x);
}
