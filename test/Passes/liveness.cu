// A frame holds what is read after the call, member by member, and no more.
// RUN: %unrecurse --strict --print-ir %s -o %t.cu 2>&1 | FileCheck %s

__device__ int use(int, int = 0);
__device__ bool done(int);

// CHECK-LABEL: function deadAfterCall
// CHECK:       restores(kept):
__device__ int deadAfterCall(int n) {
  int dead = use(n), kept = use(dead);
  return done(n) ? 0 : use(deadAfterCall(dead), kept);
}

// CHECK-LABEL: function overwritten
// CHECK:       restores():
__device__ int overwritten(int n) {
  int x = use(n);
  if (done(x))
    return 0;
  x = overwritten(x);
  return use(x);
}

// CHECK-LABEL: function sometimesOverwritten
// CHECK:       restores(x):
__device__ int sometimesOverwritten(int n) {
  int x = use(n);
  if (done(x))
    return 0;
  int inner = sometimesOverwritten(x);
  done(inner) && (x = inner);
  return use(x);
}

// CHECK-LABEL: function eachCallItsOwn
// CHECK:       restores({{a, b|b, a}}):
// CHECK:       restores(b):
__device__ void eachCallItsOwn(int n) {
  int a = use(n), b = use(a);
  if (done(n))
    return;
  eachCallItsOwn(b);
  eachCallItsOwn(a);
  use(b);
}

// Only the next round of the loop reads `step`.
// CHECK-LABEL: function roundTheLoop
// CHECK:       restores(step):
__device__ void roundTheLoop(int n) {
  int step = use(n);
  while (!done(step))
    roundTheLoop(use(0));
}

struct Vec {
  int x, y;
};
struct Ray {
  Vec origin, direction;
};
__device__ Ray bounce(Ray);

// CHECK-LABEL: function oneMember
// CHECK:       restores(ray.direction.y):
__device__ int oneMember(Ray ray) {
  return done(ray.origin.x) ? 0 : use(oneMember(bounce(ray)), ray.direction.y);
}

// CHECK-LABEL: function memberAndItsParent
// CHECK:       restores(ray.origin):
__device__ int memberAndItsParent(Ray ray) {
  if (done(ray.direction.x))
    return 0;
  int inner = memberAndItsParent(bounce(ray));
  Vec origin = ray.origin;
  return use(inner, ray.origin.x + origin.y);
}

// Writing one member leaves the others live.
// CHECK-LABEL: function partlyOverwritten
// CHECK:       restores({{v|v.y|v.x, v.y|v.y, v.x}}):
__device__ int partlyOverwritten(Vec v) {
  if (done(v.x))
    return 0;
  v.x = partlyOverwritten({use(v.y), 0});
  return use(v.x, v.y);
}

// A bit-field has no address to save from, and a union's members overlap.
struct Flags {
  unsigned low : 4, high : 4;
};
union Either {
  int whole;
  char first;
};
// CHECK-LABEL: function wholeObjects
// CHECK:       restores(flags, either):
__device__ int wholeObjects(Flags flags, Either either) {
  if (done(flags.low))
    return 0;
  return use(wholeObjects({1, 2}, {use(0)}), flags.high + either.first);
}

// nvcc fuses the product with the sum, so its factors are saved.
// CHECK-LABEL: function fused
// CHECK:       restores(a, b):
__device__ float fused(float a, float b) { return a > b ? 0 : a * b + fused(a * 2, b / 2); }

#define IGNORED(x)
// CHECK-LABEL: function otherConfigurations
// CHECK:       restores(inMacro, inBranch):
__device__ void otherConfigurations(int n) {
  int inMacro = use(n), inBranch = use(n), neither = use(n);
  if (!done(neither))
    otherConfigurations(neither);
  IGNORED(inMacro);
#ifdef NOT_DEFINED
  use(inBranch);
#endif
}
