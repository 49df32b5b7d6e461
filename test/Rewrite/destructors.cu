// Objects are built, copied and destroyed as often as before, and in the same
// order.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// The destructors run after the call, so it is no tail call.
// CHECK-LABEL: __device__ void locals(int n) {
// CHECK:         unrecurse::Pinned<
// CHECK:       {{^}}}
__device__ void locals(int n) {
  Noisy first(n), second(n + 10);
  if (n > 0)
    locals(n - 1);
}

__device__ int resultBeforeDestructor(int n) {
  Noisy noisy(n);
  if (n == 0)
    return trace('r', noisy.get());
  Noisy later(n + 10);
  return trace('r', resultBeforeDestructor(n - 1) + later.get());
}

__device__ int everyExit(int n) {
  Noisy outer(n * 100);
  for (int i = 0; i < 5; ++i) {
    Noisy round(n * 100 + i + 1);
    if (i == 0)
      continue;
    if (n == 0)
      return 0;
    Noisy inner(n * 100 + i + 50);
    int result = everyExit(n - 1);
    if (i == 1)
      continue;
    if (result == 0)
      break;
    if (result == 1)
      goto out;
    return 3;
  }
  return 1;
out:
  return 2;
}

// A statement with no call has objects of its own, which go first.
__device__ int exitFromPlainBlock(int n) {
  Noisy outer(n);
  for (int i = 0; i < 2; ++i) {
    {
      Noisy inner(n + 10);
      if (n == 0)
        return inner.get();
      if (i == 0)
        continue;
    }
    exitFromPlainBlock(n - 1);
  }
  return outer.get();
}

__device__ void jumpsBack(int n) {
  int rounds = 0;
again:
  Noisy noisy(n * 10 + rounds);
  if (n > 0)
    jumpsBack(n - 1);
  if (++rounds < 2)
    goto again;
}

__device__ int inConditions(int n) {
  if (Noisy test{n})
    inConditions(test.get() - 1);
  else
    trace('e', test.get());
  for (Noisy init(n + 20); Noisy left{n}; --n)
    inConditions(0);
  return n;
}

__device__ int temporaries(int n) {
  if (n == 0)
    return 0;
  int sum = Noisy(n).get() + temporaries(n - 1) + Noisy(n + 10).get();
  return trace('s', sum);
}

__device__ int conditionalTemporary(int n) {
  int result = (n & 1 ? Noisy(n).get() : 0) +
               (n > 0 && Noisy(n + 10).get() ? conditionalTemporary(n - 1) : 0);
  return trace('s', result);
}

// The temporary is gone before the body runs.
__device__ int inHeader(int n) {
  if (Noisy(n).get() > 0 && inHeader(n - 1) >= 0)
    trace('t', n);
  return n;
}

__device__ int boundToParameter(const Noisy &noisy) {
  if (noisy.get() == 0)
    return 0;
  return boundToParameter(Noisy(noisy.get() - 1)) + noisy.get();
}

__device__ int boundToLocal(int n) {
  const Noisy &extended = Noisy(n);
  return n == 0 ? 0 : boundToLocal(n - 1) + extended.get();
}

__device__ int byValue(Noisy noisy, int n) {
  if (n == 0)
    return noisy.get();
  noisy.value += 10;
  int copied = byValue(noisy, n - 1);
  int built = byValue(Noisy(n), n - 1);
  return mix(copied, built) + noisy.get();
}

// Each call gets a copy, even of a parameter that is passed on unchanged.
__device__ int unchangedByValue(const Noisy noisy, int n) {
  return n == 0 ? noisy.get() : unchangedByValue(noisy, n - 1);
}

__device__ int fromResult(int n) {
  if (n == 0)
    return 1;
  Noisy first(fromResult(n - 1) + 1);
  Noisy second = Noisy(fromResult(n - 1) + first.get());
  return second.get();
}

struct Holder {
  Noisy a, b;
};
__device__ int aggregates(int n) {
  Noisy array[2] = {Noisy(n), Noisy(n + 10)};
  Holder holder = {Noisy(n + 20), Noisy(n + 30)};
  return n == 0 ? 0 : aggregates(n - 1) + array[1].get() + holder.b.get();
}

// The result is computed before the guard restores the depth.
__device__ int depth;
struct Guard {
  __device__ Guard() { ++depth; }
  __device__ ~Guard() { --depth; }
};
__device__ int guarded(int n) {
  Guard guard;
  return n == 0 ? depth : guarded(n - 1) * 10 + depth;
}

__device__ void test() {
  SHOW(locals(2), 0);
  SHOW(resultBeforeDestructor(2));
  SHOW(everyExit(3));
  SHOW(exitFromPlainBlock(2));
  SHOW(jumpsBack(2), 0);
  SHOW(inConditions(2));
  SHOW(temporaries(2));
  SHOW(conditionalTemporary(3));
  SHOW(inHeader(2));
  SHOW(boundToParameter(Noisy(3)));
  SHOW(boundToLocal(2));
  SHOW(byValue(Noisy(5), 2));
  SHOW(unchangedByValue(Noisy(5), 2));
  SHOW(fromResult(2));
  SHOW(aggregates(2));
  SHOW(guarded(3));
}
