// Calls that go on alike share a resume point, and steps come in an order that
// lets a lane enter, return and resume in one round of the loop.
// RUN: %unrecurse --strict --print-ir %s -o %t.cu 2> %t.ir
// RUN: FileCheck %s --implicit-check-not=restores < %t.ir
// RUN: grep -v '^//' %t.cu | FileCheck %s --check-prefix=ORDER

__device__ int use(int);

// CHECK-LABEL: function shared
// CHECK:       call({{.*}}) -> [[RESUME:[A-Za-z.0-9]+]]
// CHECK:       call({{.*}}) -> [[RESUME]]{{$}}
// CHECK:       step [[RESUME]] restores(n):
__device__ void shared(int n) {
  if (use(n) == 1)
    shared(n / 2);
  else if (use(n) == 2)
    shared(n / 3);
  use(n);
}

// CHECK-LABEL: function sameCounterStep
// CHECK:       restores():
// CHECK-NEXT:    level = [level - 1]
__device__ void sameCounterStep(int level, int x) {
  if (use(x) == 1)
    sameCounterStep(level + 1, x / 2);
  else if (use(x) == 2)
    sameCounterStep(level + 1, x / 3);
  use(level);
}

// CHECK-LABEL: function differentCounterSteps
// CHECK-COUNT-2: restores
__device__ void differentCounterSteps(int level) {
  if (use(level) == 1)
    differentCounterSteps(level + 1);
  else if (use(level) == 2)
    differentCounterSteps(level + 2);
  use(level);
}

// CHECK-LABEL: function differentWork
// CHECK-COUNT-2: restores
__device__ void differentWork(int n) {
  if (use(n) == 1) {
    differentWork(n / 2);
    use(1);
  } else if (use(n) == 2) {
    differentWork(n / 3);
  }
  use(n);
}

__device__ int entered(int), resumed(int), latch(int), header(int);

// The source has the loop's header first, but a resumed lane needs it last.
// CHECK-LABEL: function ordered
// CHECK:       restores
// ORDER-LABEL: void ordered(int n) {
// ORDER-NOT:     goto
// ORDER:         entered(n)
// ORDER-NOT:     goto
// ORDER:         popFrame()
// ORDER-NOT:     goto
// ORDER:         resumed(i)
// ORDER-NOT:     goto
// ORDER:         latch(i)
// ORDER-NOT:     goto
// ORDER:         header(i)
// ORDER-NOT:     goto
__device__ void ordered(int n) {
  for (int i = entered(n); header(i); i = latch(i)) {
    if (use(i))
      continue;
    ordered(i);
    resumed(i);
  }
}
