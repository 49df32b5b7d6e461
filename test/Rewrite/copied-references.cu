// A function that writes to memory may still get a copy for a `const T &`, if the write cannot
// reach the object. Where that is known only of its own calls, the outermost keeps its reference.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

template <class T> struct Range {
  __device__ Range() {}
  __device__ Range(T from, T to) : low(from), high(to) {}
  __device__ T middle() const { return (low + high) / 2; }
  __device__ const T &upper() const { return high; }
  T low, high;
};
using Span = Range<int>;
template <class T> __device__ bool isWide(const Range<T> &x) { return x.upper() > x.low; }

// Every caller passes a temporary, or a local that nothing else can reach.
// CHECK-LABEL: __device__ void halve(
// CHECK-NOT:     {{Pinned|outermost}}
// CHECK:         ur_stack.pushFrame(
// CHECK-NOT:     pushFrame
// CHECK:       {{^}}}
template <class T> __device__ void halve(Range<T> &total, const Range<T> &x, int n) {
  total.low += 1, total.high += x.middle();
  if (n == 0)
    return;
  Range<T> lower(x.low, x.middle()), upper(x.middle(), x.high);
  halve(total, lower, n - 1);
  halve(total, upper, n - 1);
}
template <class T> __device__ int halveAll(T high) {
  Range<T> total(0, 0), whole(0, high);
  halve(total, whole, 3);
  halve(total, Range<T>(1, high), 2);
  return mix(int(total.low), int(total.high));
}

// A frame is pushed only for a second call that will be made.
// CHECK-LABEL: __device__ void narrow(
// CHECK:         if (isWide(second)) {
// CHECK-NEXT:      ur_stack.pushFrame(ur_second);
template <class T> __device__ void narrow(const Range<T> &x) {
  trace('x', x.low);
  Range<T> first(x.low, x.middle()), second;
  second = Range<T>(x.middle() + 1, x.high);
  if (isWide(first))
    narrow(first);
  if (isWide(second))
    narrow(second);
}

// The test has an effect in one instantiation, so it stays after the first call.
// CHECK-LABEL: __device__ void narrowLoudly(
// CHECK:         ur_stack.readFrame(
// CHECK:         if (isLoudlyWide(second)) {
__device__ bool isLoudlyWide(const Span &x) { return x.high > x.low; }
__device__ bool isLoudlyWide(const Range<long> &x) { return trace('w', x.high > x.low); }
template <class T> __device__ void narrowLoudly(const Range<T> &x) {
  trace('x', int(x.low));
  Range<T> first(x.low, x.middle()), second(x.middle() + 1, x.high);
  if (isWide(first))
    narrowLoudly(first);
  if (isLoudlyWide(second))
    narrowLoudly(second);
}

// A member reads through a pointer of its own object, which the first call changes.
struct Watcher {
  __device__ bool isOdd() const { return *watched % 2; }
  const int *watched;
};
__device__ bool isOdd(const int *const &watched) { return *watched % 2; }
template <class T> __device__ void watch(T *count, int n) {
  Watcher watcher = {count};
  if (trace('c', ++*count), n == 0)
    return;
  watch(count, n - 1);
  if (watcher.isOdd())
    watch(count, n - 1);
}
template <class T> __device__ void watchByReference(T *count, int n) {
  const int *watched = count;
  if (trace('c', ++*count), n == 0)
    return;
  watchByReference(count, n - 1);
  if (isOdd(watched))
    watchByReference(count, n - 1);
}

// The outermost call's object is written, before and during its calls.
// CHECK-LABEL: __device__ int aliased(
// CHECK-NOT:     Pinned
// CHECK:         auto &x = (ur_x_is_copy ? *ur_x : ur_outermost_x);
// CHECK-NOT:     Pinned
// CHECK:       {{^}}}
__device__ int aliased(Span &out, const Span &x, int n) {
  out.low += 3;
  if (n == 0)
    return x.low;
  int before = x.low;
  Span lower(x.low, x.middle());
  int first = aliased(out, lower, n - 1), between = x.low;
  int second = aliased(out, Span(first, x.high), n - 1);
  return mix(mix(before, between), mix(second, x.low));
}

// CHECK-LABEL: __device__ int aliasedOnce(
// CHECK:         ur_outermost_x
__device__ int aliasedOnce(Span &out, const Span &x, int n) {
  Span own(n, n);
  out.low += 3;
  return n == 0 ? x.low : mix(aliasedOnce(own, Span(x.high, x.low), n - 1), x.low);
}

// Each operand is read when the original reads it: before the call, or after it.
// CHECK-LABEL: __device__ int operands(
// CHECK:         ur_outermost_x
__device__ int readAll(int low, Span copy, const Span &same, const int &part, int last) {
  return mix(mix(mix(low, copy.low), mix(same.low, part)), last);
}
template <class T> __device__ int operands(int &out, const Range<T> &x, int n) {
  out += 5;
  if (n == 0)
    return x.low;
  int sum = x.low + operands(out, Range<T>(x.high, x.low), n - 1);
  return readAll(x.low, x, x, x.low, operands(out, Range<T>(sum, n), n - 1));
}

// CHECK-LABEL: __device__ int summed(
// CHECK:         ur_outermost_x
__device__ int summed(int &out, const Span &x, int n) {
  out += 5;
  return n == 0 ? 0 : summed(out, Span(n, n), n - 1) + x.low;
}

// The left operand is read before the call if it is an int, and after it if it is a Number.
// CHECK-LABEL: __device__ int readEarly(
// CHECK:         Pinned
struct Number {
  int value;
};
__device__ int operator+(const Number &left, int right) { return left.value + right; }
template <class T> __device__ int readEarly(int &out, const Range<T> &x, int n) {
  out += 5;
  return n == 0 ? 0 : x.low + readEarly(out, Range<T>(x.high, x.low), n - 1);
}

// CHECK-LABEL: __device__ int publishedByCaller(
// CHECK:         ur_outermost_x
__device__ Span *published;
__device__ int publishedByCaller(const Span &x, int n) {
  published->low++;
  return n == 0 ? x.low : mix(publishedByCaller(Span(x.high, x.low), n - 1), x.low);
}

// Only another configuration has a caller that gives the same object twice.
// CHECK-LABEL: __device__ int calledElsewhere(
// CHECK:         ur_outermost_x
template <class T> __device__ int calledElsewhere(Range<T> &out, const Range<T> &x, int n) {
  out.low++;
  return n == 0 ? x.low : mix(calledElsewhere(out, Range<T>(x.high, x.low), n - 1), x.low);
}
template <class T> __device__ int neverInstantiated(Range<T> &both) {
  return calledElsewhere(both, both, 2);
}

// CHECK-LABEL: __device__ int unread(
// CHECK:         ur_outermost_x
__device__ int unread(const Span &x, int n) {
  return n == 0 ? 0 : mix(unread(Span(x.high, n), n - 1), x.low);
}

// Both arms read it, and so does the first turn of the loop.
// CHECK-LABEL: __device__ int readInLoop(
// CHECK-NOT:     {{Pinned|outermost}}
// CHECK:       {{^}}}
__device__ int limits[3] = {1, 5, 9};
__device__ bool isAbove(const Span &x) {
  int count = 0;
  for (int limit : limits)
    count += x.low > limit;
  return count != 0;
}
__device__ int readInLoop(const Span &x, int n) {
  if (n == 0 || !isAbove(x))
    return x.high;
  return mix(readInLoop(Span(n, n), n - 1), n);
}

// CHECK-LABEL: __device__ int skippedInLoop(
// CHECK:         ur_outermost_x
__device__ int skippedInLoop(const Span &x, int n) {
  int sum = 0;
  for (int limit : limits) {
    if (limit > n)
      continue;
    sum += x.low;
  }
  return n == 0 ? sum : mix(skippedInLoop(Span(n, n), n - 1), sum);
}

// In each of these, an inner call could tell a copy from the object.
// CHECK-LABEL: __device__ int publishedLocal(
// CHECK:         Pinned
__device__ int publishedLocal(const Span &x, int n) {
  published->low++;
  Span own(n, n), *previous = published;
  published = &own;
  int inner = n == 0 ? 0 : publishedLocal(own, n - 1);
  published = previous;
  return mix(inner, x.low);
}

// CHECK-LABEL: __device__ int givenTwice(
// CHECK:         Pinned
__device__ int givenTwice(const Span &x, int &low, int n) {
  low += 2;
  Span own(n, n);
  return n == 0 ? x.low : mix(givenTwice(own, own.low, n - 1), x.low);
}

struct Registered {
  __device__ explicit Registered(int n) : span(n, n) { published = &span; }
  Span span;
};
// CHECK-LABEL: __device__ int publishedByConstructor(
// CHECK:         Pinned
__device__ int publishedByConstructor(const Span &x, int n) {
  published->low++;
  int seen = x.low;
  return n == 0 ? seen : mix(publishedByConstructor(Registered(n).span, n - 1), seen);
}

// CHECK-LABEL: __device__ int compared(
// CHECK:         Pinned
__device__ int compared(const Span &x, const Span &y, int n) {
  Span own(n, n);
  trace('=', &x == &y);
  return n == 0 ? 0 : mix(compared(own, own, n - 1), n);
}

// The outermost call's reference goes on to an inner call.
// CHECK-LABEL: __device__ int passedOn(
// CHECK:         Pinned
__device__ int passedOn(Span &out, const Span &x, int n) {
  out.low++;
  if (n == 0)
    return x.low;
  int same = passedOn(out, x, n - 1);
  return mix(same, passedOn(out, Span(same, n), n - 1));
}

__device__ void test() {
  SHOW(halveAll(64));
  SHOW(halveAll(100.0));
  SHOW((narrow(Span(0, 10)), 0));
  SHOW((narrowLoudly(Span(0, 10)), narrowLoudly(Range<long>(0, 10)), 0));
  int count = 0;
  SHOW((watch(&count, 3), watchByReference(&count, 3), count));

  Span both(1, 20), once(1, 2), out(0, 0), spans[2] = {{7, 8}, {2, 3}}, *end = spans + 2;
  SHOW(aliased(both, both, 3));
  SHOW(aliasedOnce(once, once, 3));
  SHOW(operands(once.low, once, 3));
  SHOW(summed(once.low, once, 3));
  Range<Number> numbers({1}, {2});
  SHOW(readEarly(once.low, once, 3));
  SHOW(readEarly(numbers.low.value, numbers, 3));
  published = &both;
  SHOW(publishedByCaller(both, 3));
  SHOW(calledElsewhere(out, Span(1, 2), 3));
  SHOW(unread(*end, 0));
  SHOW(unread(spans[1], 3));
  SHOW(readInLoop(spans[count % 1], 3));
  SHOW(skippedInLoop(*end, 0));
  SHOW(skippedInLoop(spans[0], 3));
  SHOW(publishedLocal(Span(1, 2), 3));
  SHOW(givenTwice(Span(1, 2), count, 3));
  SHOW(compared(Span(1, 2), Span(1, 2), 2));
  SHOW(passedOn(both, both, 3));
  SHOW(publishedByConstructor(Span(1, 2), 3));
  published = nullptr;
}
