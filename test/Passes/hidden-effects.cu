// What no text shows still keeps code in its place: conversions, temporaries, mutable
// members, and values that do not exist.
// RUN: %differential %s -- -Wno-return-type -Wno-unused-parameter --diag-suppress=940
// RUN: FileCheck %s < %t.cu

#include "harness.cuh"
#include <stdlib.h>

__device__ unsigned trace;
__device__ int note(int value) { return trace = trace * 31 + value, value; }

// A leaf that ignores its argument must not spare the conversion.
struct Noisy {
  int value;
  __device__ operator int() const { return note(value); }
};
// CHECK-LABEL: Noisy converts(int n) {
// CHECK:       if (ur_next_depth <= 0)
__device__ int ignores(int value, int depth);
__device__ Noisy converts(int n) {
  if (n <= 0)
    return {7};
  int inner = ignores(converts(n - 1), n % 2);
  return {inner * 3 + n};
}
__device__ int ignores(int value, int depth) {
  if (depth <= 0)
    return 1;
  return value - converts(0).value;
}

// Each search ends in its first call, and what follows it would fail.
struct Handle {
  const int *target;
  __device__ operator bool() const { return *target != 0; }
};
__device__ bool convertsInParentheses(int n, Handle handle) {
  if (n <= 0)
    return true;
  do {
    if (convertsInParentheses(n - 1, handle))
      return true;
  } while ((handle));
  return false;
}

__device__ int partial(int key) {
  switch (key) {
  case 0:
    return 3;
  case 1:
    return 5;
  }
}
__device__ bool fallsOffTheEnd(int n, int key) {
  return n <= 0 || fallsOffTheEnd(n - 1, key) || fallsOffTheEnd(n - 2, partial(key));
}

union Either {
  unsigned char number;
  bool flag;
};
__device__ bool readsOtherMember(int n, bool flag, Either either) {
  return (n <= 0 && flag) || readsOtherMember(n - 1, flag, either) ||
         readsOtherMember(n - 2, either.flag, either);
}

// The right side comes first.
__device__ bool writesItsTarget(int n) {
  if (note(n) <= 0)
    return false;
  int j = 0;
  do {
    if (writesItsTarget(n - 1 - j))
      return true;
    j += (j |= 1);
  } while (j < 7);
  return false;
}

struct Budget {
  mutable int left;
};
#ifndef __CUDACC__
constexpr Budget budget = {0};
#else
__device__ Budget budget = {0};
#endif
__device__ void readsMutable(int n) {
  note(n);
  budget.left--;
  for (int i = 0; i < n && budget.left > 0; i++)
    readsMutable(i);
}

// The temporary lives until the last term has read it.
__device__ const int *kept;
__device__ int keep(const int &value) { return kept = &value, 1; }
__device__ int readsTemporary(int n) {
  if (n <= 0)
    return 0;
  return readsTemporary(n - 1) + keep(n * 5) + *kept;
}

// Setting a parameter that nothing reads would draw a warning from nvcc.
// CHECK-LABEL: int ignoresParameter(
// CHECK:       (void)unread;
__device__ int ignoresParameter(int n, int unread) {
  return n <= 0 ? 1 : 3 * ignoresParameter(n - 1, n) - n;
}

// In a template, the text shows no conversion at all.
struct Counted {
  int value;
  __device__ Counted(int from) : value(note(from)) {}
};
template <class T> __device__ int convertsArgument(int n, T last) {
  return n <= 0 ? 2 : convertsArgument<T>(n - 1, n) * 3 + last.value;
}
template <class T> __device__ void convertsLocal(int n) {
  if (n <= 0)
    return;
  Noisy noisy{n};
  convertsLocal<T>(n - 1);
  [[maybe_unused]] T converted = noisy;
}

// Tests with the same text each have a counter of their own.
#define EVERY_THIRD                                                                                \
  [] {                                                                                             \
    static int count;                                                                              \
    return ++count % 3 == 0;                                                                       \
  }()
__device__ void countsApart(int n) {
  if (note(n) <= 0)
    return;
  if (n & 1) {
    countsApart(n - 1);
    if (EVERY_THIRD)
      countsApart(n - 2);
  } else {
    countsApart(n - 1);
    if (EVERY_THIRD)
      countsApart(n - 2);
  }
}

// A reference binds to a base, where a copy would be converted.
struct Scaled;
struct Value {
  int number;
  __device__ Value(int from) : number(from) {}
  __device__ Value(const Scaled &);
};
struct Scaled : Value {
  using Value::Value;
};
__device__ Value::Value(const Scaled &from) : number(from.number * 10) {}
__device__ int bindsBase(const Value &value, int n) {
  if (n <= 0)
    return value.number;
  Scaled next(value.number + 1);
  return bindsBase(next, n - 1) * 2 + value.number;
}

// A closure after the call is kept, and has no type to spell.
__device__ int keepsClosure(int n) {
  if (n <= 0)
    return 1;
  return keepsClosure(n - 1) * 3 + [=]() mutable { return [&] { return n; }(); }();
}

// The frame holds what an argument's conversion leaves behind.
struct Next {
  int value;
  __device__ operator int() { return value++; }
};
struct Takes {
  int value;
  __device__ Takes(int &from) : value(from++) {}
};
struct Holds {
  Takes taken;
};
__device__ int writesArguments(int n, int first, Holds second) {
  if (note(n) < 1)
    return first + second.taken.value;
  Next next{n};
  int local = n * 7;
  int inner = writesArguments(n - 1, next, second);
  inner += writesArguments(n - 2, 0, {local});
  return inner * 2 + next.value + local;
}

struct Walker {
  struct Pointer {
    Walker *to;
    int uses;
    __device__ Walker *operator->() { return ++uses, to; }
  };
  __device__ int walk(int n) {
    if (note(n) < 1)
      return 1;
    Pointer self{this, 0};
    int inner = self->walk(n - 1);
    return inner * 2 + self.uses;
  }
};

// The helper that runs is not the one in the template.
template <class T> struct Special {
  static __device__ int helper() { return 1; }
  static __device__ int walk(int n) {
    if (note(n) <= 0)
      return 0;
    int inner = walk(n - 1);
    return inner + helper();
  }
};
template <> __device__ int Special<int>::helper() { return int(trace % 7); }

__device__ int pick(int n, int size) { return n + size; }
__device__ int measuresName(int n) {
  if (n < 1)
    return pick(n, sizeof(__func__));
  return measuresName(n - 1) * 3 - n;
}

__device__ bool takesAbs(int n, int least) {
  return n <= 0 || takesAbs(n - 1, least) || takesAbs(n - 2, abs(least));
}

// A copy of what a reference refers to would run the template.
struct Greedy {
  int value;
  __device__ Greedy(int from) : value(from) {}
  template <class Other, class = decltype(Other::value)>
  __device__ Greedy(const Other &&other) : value(other.value + 1) {}
};
__device__ int takesGreedy(const Greedy &greedy) {
  if (greedy.value < 1)
    return greedy.value;
  return takesGreedy(Greedy{greedy.value - 3}) * 2 - takesGreedy(Greedy{greedy.value - 4});
}

__device__ void test() {
  printf("%d\n", takesGreedy(Greedy{6}));
  printf("%d %d %d\n", Special<int>::walk(4), measuresName(2), takesAbs(3, -2147483647 - 1));
  int start = 1;
  printf("%d\n", writesArguments(4, 1, {start}));
  printf("%d\n", Walker().walk(3));
  convertsLocal<int>(3);
  countsApart(7);
  printf("%d %d\n", bindsBase(1, 2), keepsClosure(3));
  printf("%d\n", convertsArgument<Counted>(3, 0));
  printf("%d %d %d\n", convertsInParentheses(3, {nullptr}), fallsOffTheEnd(3, 9),
         readsOtherMember(3, true, {200}));
  for (int n = 0; n < 7; n++) {
    budget.left = 9;
    readsMutable(n);
    int sum = converts(n).value;
    sum += writesItsTarget(n) + readsTemporary(n) + ignoresParameter(n, 0);
    printf("%u %d\n", trace, sum);
  }
}
