// Calls in `if` and `switch`, and among labels and early returns.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int chain(int n) {
  if (n <= 0)
    return 0;
  else if (chain(n - 1) == 1)
    return trace('a', 2);
  else if (int inner = chain(n - 2))
    return trace('b', inner + 1);
  else
    return trace('c', inner + 1);
}

__device__ int fallsThrough(int n) {
  int sum = n;
  switch (n % 5) {
  case 4:
    sum = mix(sum, fallsThrough(n - 1));
    [[fallthrough]];
  default:
    sum = mix(sum, fallsThrough(n - 2));
    [[fallthrough]];
  case 1:
    sum += 100;
    break;
  case 0:
    if (n == 0)
      break;
    return fallsThrough(n - 1) + 1;
  }
  return sum;
}

// The labels stay as written, and a value with no label skips the body.
// CHECK-LABEL: __device__ Colour onResult(int n) {
// CHECK:         case Colour::Red:
enum class Colour : char { Red, Green, Blue };
__device__ Colour onResult(int n) {
  if (n == 0)
    return Colour::Red;
  switch (onResult(n - 1)) {
  case Colour::Red:
    return Colour::Green;
  case Colour::Green:
    return n > 3 ? onResult(n - 4) : Colour::Blue;
  case Colour::Blue:
    break;
  }
  return Colour::Red;
}

// `break` leaves the switch, but `continue` goes on with the loop.
__device__ int switchInLoop(int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    switch (i) {
    case 0:
      sum += switchInLoop(n - 1);
      continue;
    case 1:
    case 2: {
      int inner = switchInLoop(n - 2);
      if (inner & 1)
        break;
      sum += inner;
    }
    }
    sum = mix(sum, i);
  }
  return sum;
}

// This switch has no call, but jumps out of itself in every way.
__device__ int plainSwitchInLoop(int n) {
  int sum = n;
  for (int i = 0; i < n; ++i) {
    sum = mix(sum, plainSwitchInLoop(n - 1));
    switch (sum % 7) {
    case 0:
      continue;
    case 1:
      return trace('r', sum);
    case 2:
      goto out;
    case 3:
      break;
    default:
      ++sum;
    }
    sum += 5;
  }
  sum += 1000;
out:
  return sum;
}

__device__ int duff(int n) {
  int sum = 1, rounds = (n + 2) / 3;
  if (n == 0)
    return 1;
  switch (n % 3) {
  case 0:
    do {
      sum = mix(sum, duff(n - 1));
      [[fallthrough]];
    case 2:
      sum += 2;
      [[fallthrough]];
    case 1:
      sum = mix(duff(n / 2), sum);
    } while (--rounds > 0);
  }
  return sum;
}

// A label inside a statement that has no call of its own.
__device__ int labelInPlainIf(int n) {
  int sum = n;
  switch (n & 3) {
  case 3:
    sum += labelInPlainIf(n - 1);
    if (sum & 1) {
    case 2:
      sum *= 3;
    }
    break;
  case 1:
    goto inside;
  }
  for (; sum < 20; sum += 4) {
    sum += 3;
  inside:
    trace('i', sum);
  }
  return sum;
}

__device__ int backwards(int n) {
  int i = 0, sum = 0;
again:
  if (i >= n)
    goto done;
  sum = mix(sum, backwards(i++));
  goto again;
done:
  return sum + 1;
}

// The jump passes a declaration, which then has no value until it is assigned.
__device__ int intoLoop(int n) {
  int sum = 0;
  if (n & 1)
    goto middle;
  while (n > 0) {
    int step;
    sum += intoLoop(n - 2);
  middle:
    step = n;
    sum = mix(sum, intoLoop(--n)) + step;
  }
  return sum;
}

__device__ int outOfTwoLoops(int n) {
  int i, j = 0;
  for (i = 0; i < n; ++i)
    for (j = 0; j <= i; ++j)
      if (outOfTwoLoops(j) == 11)
        goto found;
  return n * 11;
found:
  return i * 10 + j;
}

__device__ void voidReturns(int n) {
  if (trace('a', n) == 0)
    return;
  if (n & 1) {
    if (n == 3)
      return voidReturns(n - 1);
  } else
    voidReturns(n / 2);
  voidReturns(n - 1);
  if (n == 2)
    return;
  trace('b', n);
}

__device__ int deeplyNested(int n) {
  // clang-format off
  if (n > 0) if (n != 20) if (n != 21) if (n != 22) if (n != 23) if (n != 24)
    if (n != 25) if (n != 26) if (n != 27) if (n != 28) if (n != 29) {
      int k = n * 3;
      if (n != 30) if (n != 31)
        return mix(deeplyNested(n - 1), k);
    }
  // clang-format on
  return n;
}

__device__ void test() {
  SHOW(chain(5));
  SHOW(fallsThrough(9));
  for (int n = 0; n < 8; ++n) {
    SHOW(onResult(n));
    SHOW(labelInPlainIf(n));
    SHOW(duff(n));
  }
  SHOW(switchInLoop(5));
  SHOW(plainSwitchInLoop(5));
  SHOW(backwards(4));
  SHOW(intoLoop(5));
  SHOW(outOfTwoLoops(4));
  SHOW(voidReturns(4), 0);
  SHOW(deeplyNested(4));
  SHOW(deeplyNested(33));
}
