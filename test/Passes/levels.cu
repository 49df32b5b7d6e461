// The last level of a search, and the first levels if asked, are copies of the body.
// RUN: %differential %s 2>&1 | FileCheck %s --check-prefix=SAYS --implicit-check-not=warning:
// RUN: FileCheck %s < %t.cu

#include "../Rewrite/Inputs/trace.cuh"

// CHECK-LABEL: int search(
// CHECK:         if (plies == 1) {
// CHECK-NEXT:      ur_result = [&](int state, int plies, int best)
// CHECK:           auto &&search = unrecurse::NeverCalled<int(int, int, int)>();
__device__ int search(int state, int plies, int best) {
  if (plies == 0)
    return state % 100;
  for (int move = 0; move < 2 + state % 3; move++) {
    int value = -search((state * 7 + move) % 1009, plies - 1, -best);
    if (value > best)
      best = value;
  }
  return best;
}

// CHECK-LABEL: void visit(
// CHECK:         if (depth == 2) {
__device__ void visit(int &sum, int depth, int label) {
  sum = sum * 3 % 1009 + label;
  if (depth >= 3)
    return;
  for (int child = 0; child < 2; child++)
    visit(sum, depth + 1, label * 2 + child);
}

// No value of the counter shows that only leaves are below, or each copy would count by itself.
// CHECK-LABEL: int repeats(
// CHECK-NOT:     NeverCalled
__device__ int repeats(int n, int spare) {
  int sum = 1;
  for (int i = 0; n != 0 && i < 2; i++)
    sum = mix(sum, spare > i ? repeats(n, spare - 1 - i) : repeats(n - 1, 0));
  return sum;
}
__device__ int counts(int n) {
  static int calls;
  int sum = ++calls;
  for (int i = 0; n != 0 && i < 2; i++)
    sum = sum * 3 % 101 - counts(n - 1);
  return sum;
}

// CHECK-LABEL: int copied(
// CHECK:         auto ur_loop = unrecurse::outOfLine<int(int, int &)>(
// CHECK-COUNT-3: auto &&copied = ur_
// unrecurse: copy-levels=3
__device__ int copied(int n, int &leaves) {
  if (n < 2)
    return trace('l', ++leaves);
  int left = copied(n - 1, leaves);
  return mix(left, copied(n - 2, leaves));
}

// SAYS: warning: 'generic' gets no copied levels, because it is a member, an operator, a template or constexpr
// unrecurse: copy-levels=3
template <class T> __device__ T generic(T n) { return n < 2 ? n : mix(generic(n - 1), n); }

// SAYS: warning: 'wide' gets no copied levels, because it would have more than 1,024 copies
// unrecurse: copy-levels=11
__device__ int wide(int n) { return n < 2 ? n : wide(n - 1) / 2 - wide(n - 2); }

// With one call, lanes go down in one loop and come up in another.
// CHECK-LABEL: int linear(
// CHECK:         while (ur_step < ur_Return) {
// CHECK:         pushFrame
// CHECK:         for (;;) {
// CHECK-NOT:     pushFrame
// CHECK:         UNRECURSE_END_QUIET
__device__ int linear(int n) {
  int below = 1;
  if (trace('d', n) % 7 != 0)
    below = linear(n + 1);
  for (int i = 0; i < n % 3; i++)
    below = trace('u', mix(below, n));
  return below;
}

// A copy finds the overloads that the body finds, and none of its calls becomes dependent.
// CHECK-LABEL: Score lookedUp(
// CHECK:         NeverCalled
struct Score {
  int points;
  template <int kBonus> __device__ int with() const { return points + kBonus; }
};
__device__ int weigh(Score score, long by) { return score.points + int(by); }
__device__ Score lookedUp(int state, int plies, __attribute__((unused)) int move) {
  if (plies == 0)
    return {state};
  Score best = {0};
  for (int i = 0; i < 2; i++)
    best.points +=
        weigh(lookedUp(state + i, plies - 1, i), i) ^ lookedUp(i, plies - 1, i).with<1>();
  return best;
}
__device__ int weigh(Score score, int by) { return score.points - by; }

__device__ void test() {
  SHOW(lookedUp(1, 3, 0).points);
  for (int n = 0; n < 7; n++) {
    int sum = 0, leaves = 0;
    visit(sum, n, 1);
    SHOW(mix(sum, search(n + 40, n, -999)));
    SHOW(mix(repeats(n % 3, 2), counts(n % 4)));
    SHOW(copied(n, leaves) + generic(n) + wide(n));
    SHOW(linear(n));
  }
}
