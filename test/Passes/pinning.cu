// An object is pinned if its address or its destructor outlives a call, or if it
// is too large to copy out and back.
// RUN: %unrecurse --strict --print-ir %s -o %t.cu 2>&1 | FileCheck %s

__device__ int use(int);
__device__ void mayKeep(int *);
__device__ void fill(int *out) { *out = use(0); }
__device__ int *identity(int &value) { return &value; }

// Nothing reads it after the call, but the callee does.
// CHECK-LABEL: function handedDown
// CHECK:       restores() pins:
__device__ void handedDown(int *above) {
  int mine = *above;
  if (use(mine))
    handedDown(&mine);
}

// CHECK-LABEL: function unknownCallee
// CHECK:       restores() pins:
__device__ void unknownCallee(int n) {
  int mine;
  mayKeep(&mine);
  if (use(n))
    unknownCallee(use(n));
  use(mine);
}

// CHECK-LABEL: function knownCallee
// CHECK:       restores(mine):
__device__ void knownCallee(int n) {
  int mine;
  fill(&mine);
  if (use(n))
    knownCallee(use(n));
  use(mine);
}

// CHECK-LABEL: function addressComesBack
// CHECK:       restores() pins:
__device__ void addressComesBack(int *above) {
  int mine = *above;
  if (use(mine))
    addressComesBack(identity(mine));
}

// CHECK-LABEL: function scopeEndsFirst
// CHECK:       restores():
__device__ void scopeEndsFirst(int n) {
  {
    int mine;
    mayKeep(&mine);
  }
  if (use(n))
    scopeEndsFirst(use(n));
  int later;
  mayKeep(&later);
}

struct Small {
  int first, second;
};
__device__ void take(Small);
// CHECK-LABEL: function smallObject
// CHECK:       restores(small):
__device__ void smallObject(int n) {
  Small small = {n, n};
  if (use(n))
    smallObject(use(n));
  take(small);
}

struct Large {
  int values[200];
};
__device__ void take(Large);
// CHECK-LABEL: function largeObject
// CHECK:       restores() pins:
__device__ void largeObject(int n) {
  Large large = {{n}};
  if (use(n))
    largeObject(use(n));
  take(large);
}

struct Guard {
  __device__ ~Guard() { use(0); }
};
// CHECK-LABEL: function destroyed
// CHECK:       restores() pins:
// CHECK:         end second
// CHECK-NEXT:    end first
__device__ void destroyed(int n) {
  Guard first, second;
  if (use(n))
    destroyed(use(n));
}

struct Cursor {
  int items[2], *at = items;
};
// CHECK-LABEL: function pointsIntoItself
// CHECK:       restores() pins:
__device__ void pointsIntoItself(int n) {
  Cursor cursor;
  if (use(n))
    pointsIntoItself(use(n));
  use(*cursor.at);
}

// CHECK-LABEL: function temporary
// CHECK:       restores() pins:
__device__ void temporary(int &&value) {
  mayKeep(&value);
  if (use(value))
    temporary(use(value));
}
