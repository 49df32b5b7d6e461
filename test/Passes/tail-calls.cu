// A call needs no frame if nothing is left to do after it.
// RUN: %unrecurse --strict --print-ir %s -o %t.cu 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='tail call' --implicit-check-not=restores

__device__ int use(int);

// CHECK-LABEL: function returned
// CHECK:       tail call(b, [a % b])
__device__ int returned(int a, int b) { return b == 0 ? a : (returned(b, a % b)); }

// CHECK-LABEL: function endsBranches
// CHECK-COUNT-3: tail call
__device__ void endsBranches(int n) {
  switch (use(n)) {
  case 0:
    endsBranches(n / 2);
    break;
  case 1:
    for (int i = 0; i < n; ++i)
      if (use(i)) {
        endsBranches(i);
        return;
      }
    break;
  default:
    if (use(n))
      endsBranches(n / 3); // A comment is nothing to do.
  }
}

// CHECK-LABEL: function lastOperand
// CHECK:       tail call
__device__ bool lastOperand(int n) { return use(n) || lastOperand(n / 2); }

struct List {
  // CHECK-LABEL: function List::last
  // CHECK:       tail call
  __device__ const List *last() const { return next ? next->last() : this; }
  const List *next;
};

// CHECK-LABEL: function secondOfTwo
// CHECK:       restores
// CHECK:       tail call
__device__ int secondOfTwo(int n) { return use(n) ? n : secondOfTwo(secondOfTwo(n / 2)); }

// The result is made 0 or 1.
// CHECK-LABEL: function throughBool
// CHECK:       restores
__device__ int throughBool(int n) {
  if (use(n))
    return n;
  return use(n) || throughBool(n / 2);
}

// CHECK-LABEL: function throughFloat
// CHECK:       restores
__device__ int throughFloat(int n, float x) {
  if (use(n))
    return n;
  return use(n) ? x : throughFloat(n / 2, x);
}

// CHECK-LABEL: function otherResult
// CHECK:       restores
__device__ int otherResult(int n) {
  if (use(n))
    otherResult(n / 2);
  return n;
}

// CHECK-LABEL: function endsLoopBody
// CHECK:       restores
__device__ void endsLoopBody(int n) {
  while (use(n))
    endsLoopBody(n / 2);
}

struct Guard {
  __device__ ~Guard() { use(0); }
};
// CHECK-LABEL: function destructorFollows
// CHECK:       restores
__device__ void destructorFollows(int n) {
  Guard guard;
  if (use(n))
    destructorFollows(n / 2);
}

// CHECK-LABEL: function destructorPrecedes
// CHECK:       tail call
__device__ void destructorPrecedes(int n) {
  {
    Guard guard;
  }
  if (use(n))
    destructorPrecedes(n / 2);
}

// CHECK-LABEL: function localInUse
// CHECK:       restores
__device__ int localInUse(const int *above) {
  int mine = use(*above);
  return use(mine) ? *above : localInUse(&mine);
}
