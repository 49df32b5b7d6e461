// Pinned objects that are never alive together share their bytes.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu
// RUN: %unrecurse --report %s -o %t.again.cu -- -I%support | FileCheck --check-prefix=REPORT %s

#include "Inputs/trace.cuh"

template <int kCount> struct Ints {
  int at[kCount];
};
template <int kCount> __device__ Ints<kCount> countFrom(int first) {
  Ints<kCount> made;
  for (int &element : made.at)
    element = first++;
  return made;
}
__device__ int *pointerTo(Ints<4> &&temporary) { return temporary.at; }

// CHECK-LABEL: __device__ int scopes(
// CHECK:         struct ur_Pins {
// CHECK-NEXT:      union ur_Overlay {
// CHECK-NEXT:        unrecurse::Slot<Ints<6>> ur_large;
// CHECK-NEXT:        struct {
// CHECK-NEXT:          union {
// CHECK-NEXT:            unrecurse::Slot<double> ur_first;
// CHECK-NEXT:            unrecurse::Slot<Ints<3>> ur_second;
// CHECK-NEXT:          };
// CHECK-NEXT:          unrecurse::Slot<int> ur_middle;
// CHECK-NEXT:        } ur_scope2;
// CHECK-NEXT:      };
// CHECK-NEXT:      unrecurse::Slot<ur_Overlay, /*kDestroys=*/false> ur_overlay;
// CHECK-NEXT:      unrecurse::Slot<int> ur_outer;
// CHECK-NEXT:    };
// REPORT-LABEL: scopes: rewritten
// REPORT:         frame: {{.*}}, and 32 pinned
__device__ int scopes(int *above, double *real, int n) {
  int outer = ++*above;
  if (n == 0)
    return outer + int(++*real);
  {
    Ints<6> large = countFrom<6>(n);
    outer += scopes(large.at + 5, real, n - 1);
    outer = mix(large.at[0], large.at[5]) + outer;
  }
  int middle = n;
  {
    double first = n;
    middle += scopes(&outer, &first, n - 1);
    middle += int(first);
  }
  {
    Ints<3> second = countFrom<3>(middle);
    int sum = scopes(n % 2 ? &middle : second.at, real, n - 1);
    return mix(mix(sum, middle), mix(second.at[0], outer));
  }
}

// CHECK-LABEL: __device__ int temporaries(
// CHECK:         union ur_Overlay {
// REPORT-LABEL: temporaries: rewritten
// REPORT:         frame: {{.*}}, and 16 pinned
__device__ int temporaries(int *above, int n) {
  if (n == 0)
    return ++above[3];
  int first = temporaries(pointerTo(countFrom<4>(n)), n - 1);
  int second = temporaries(pointerTo(countFrom<4>(first)), n - 1);
  return mix(mix(first, second), above[3]);
}

// Both last to the end of their full expression.
// CHECK-LABEL: __device__ int oneExpression(
// CHECK-NOT:     union
// CHECK:       {{^}}}
__device__ int oneExpression(int *above, int n) {
  int *kept;
  if (n == 0)
    return ++above[3];
  return (oneExpression(kept = pointerTo(countFrom<4>(n)), n - 1),
          oneExpression(pointerTo(countFrom<4>(9)), n - 1), mix(kept[3], above[0]));
}

// Its name is not used again, but its address is.
// CHECK-LABEL: __device__ int addressKept(
// CHECK-NOT:     union
// CHECK:       {{^}}}
__device__ int addressKept(int *above, int n) {
  if (n == 0)
    return ++*above;
  int early = n, *kept = &early;
  addressKept(kept, n - 1);
  int late = 10 * n;
  int inner = addressKept(&late, n - 1);
  return mix(mix(inner, late), *kept);
}

// Each is too large to save, and the first is read for the last time before the second is made.
// CHECK-LABEL: __device__ int readInTurn(
// CHECK:         union ur_Overlay {
struct Wide {
  long long a, b, c, d, e, f, g, h, i;
};
__device__ int sum(Wide wide) { return int(wide.a + wide.e + wide.i); }
__device__ int readInTurn(int n) {
  if (n == 0)
    return 1;
  Wide first = {n, 0, 0, 0, 2, 0, 0, 0, 3};
  int total = readInTurn(n - 1);
  total = mix(total, sum(first));
  Wide second = {total, 0, 0, 0, 4, 0, 0, 0, n};
  total = readInTurn(n - 1);
  return mix(total, sum(second));
}

// CHECK-LABEL: __device__ int readNextTurn(
// CHECK-NOT:     union
// CHECK:       {{^}}}
__device__ int readNextTurn(int n) {
  Wide first = {n, 0, 0, 0, 2, 0, 0, 0, 3};
  int total = 0;
  for (int turn = 0; turn < n; turn++) {
    total = mix(total, sum(first));
    Wide second = {total, 0, 0, 0, 4, 0, 0, 0, n};
    total += readNextTurn(n - 1);
    total += sum(second);
  }
  return total;
}

// A jump passes the declaration of one, which is then in scope with the other.
// CHECK-LABEL: __device__ int jumpedPast(
// CHECK-NOT:     union
// CHECK:       {{^}}}
__device__ int jumpedPast(int *above, int n) {
  switch (n) {
    int unset;
  case 0:
    return ++*above;
  default:
    unset = n;
    jumpedPast(&unset, n - 1);
    int set = 10 * n;
    int inner = jumpedPast(&set, n - 1);
    return mix(mix(inner, set), unset);
  }
}

// Objects with destructors keep their own bytes.
// CHECK-LABEL: __device__ int destroyed(
// CHECK-NOT:     union
// CHECK:       {{^}}}
__device__ int destroyed(int n) {
  if (n == 0)
    return 0;
  {
    Noisy first(n);
    destroyed(n - 1);
  }
  Noisy second(-n);
  return destroyed(n - 1);
}

__device__ int ping(int *above, int n);
__device__ int pong(int *above, int n) { return n == 0 ? ++*above : mix(ping(above, n - 1), n); }
// CHECK-LABEL: __device__ int ping(int *above, int n) {
// CHECK:         union ur_Overlay {
__device__ int ping(int *above, int n) {
  if (n % 3 == 0) {
    alignas(16) int aligned[3] = {n, 1, *above};
    int inner = pong(aligned + 2, n);
    return mix(inner, aligned[2]) + int(reinterpret_cast<size_t>(aligned) % 16);
  }
  int single = *above + n;
  int inner = pong(&single, n);
  return mix(inner, single);
}

__device__ void test() {
  int numbers[4] = {1, 2, 3, 4};
  double real = 1;
  SHOW(scopes(numbers, &real, 4));
  SHOW(temporaries(numbers, 4));
  SHOW(oneExpression(numbers, 3));
  SHOW(addressKept(numbers, 3));
  SHOW(readInTurn(3));
  SHOW(readNextTurn(3));
  SHOW(jumpedPast(numbers, 3));
  SHOW(destroyed(2));
  SHOW(ping(numbers, 7));
}
