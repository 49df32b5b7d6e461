// An integer that each call moves by a constant is moved back, not saved.
// RUN: %unrecurse --strict --print-ir --disable-pass=pending-calls %s -o %t.cu 2>&1 | FileCheck %s

__device__ bool use(double);

// CHECK-LABEL: function depth
// CHECK:       restores():
// CHECK-NEXT:    level = [level - 1]
__device__ void depth(int level) {
  if (use(level))
    depth(level + 1);
  use(level);
}

// CHECK-LABEL: function differentSteps
// CHECK:       restores():
// CHECK-NEXT:    n = [n + 1]
// CHECK:       restores():
// CHECK-NEXT:    n = [n + 2]
__device__ void differentSteps(unsigned n) {
  if (use(n))
    return;
  differentSteps(n - 1);
  differentSteps(n - 2);
  use(n);
}

// Rounding loses what was there.
// CHECK-LABEL: function floating
// CHECK:       restores(x):
__device__ void floating(float x) {
  if (use(x))
    floating(x + 1);
  use(x);
}

// So does a conversion to bool.
// CHECK-LABEL: function boolean
// CHECK:       restores(flag):
__device__ void boolean(bool flag) {
  if (use(flag))
    boolean(flag + 1);
  use(flag);
}

// The sum may wrap as it is narrowed, and moving it back would then overflow.
// CHECK-LABEL: function narrowed
// CHECK:       restores(n):
__device__ void narrowed(int n) {
  if (use(n))
    narrowed(n + 1LL);
  use(n);
}

__device__ int stride;
// CHECK-LABEL: function byVariable
// CHECK:       restores(n):
__device__ void byVariable(int n) {
  if (use(n))
    byVariable(n + stride);
  use(n);
}

// CHECK-LABEL: function halved
// CHECK:       restores(n):
// CHECK:       restores(n):
__device__ void halved(int n) {
  if (use(n))
    return;
  halved(n - 1);
  halved(n / 2);
  use(n);
}

// CHECK-LABEL: function assigned
// CHECK:       restores(n):
__device__ void assigned(int n) {
  if (use(n))
    assigned(n - 1);
  use(n *= 2);
}

// Nothing would move it back after the tail call.
// CHECK-LABEL: function withTailCall
// CHECK:       restores(n):
// CHECK:       tail call
__device__ void withTailCall(int n) {
  if (use(n))
    return;
  withTailCall(n - 1);
  withTailCall(n - 1);
}
