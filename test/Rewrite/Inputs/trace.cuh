// Makes results, the order of evaluation and lifetimes part of a test's output.

#ifndef UNRECURSE_TEST_TRACE_CUH
#define UNRECURSE_TEST_TRACE_CUH

#include "harness.cuh"

// Ends the line that the traces of an expression began. It may have commas.
#define SHOW(...) printf(" | %s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

__device__ inline int trace(char tag, int value) {
  printf(" %c%d", tag, value);
  return value;
}

// Neither commutative nor associative, so every operand and its place count.
__device__ inline int mix(int a, int b) {
  return static_cast<int>((a * 31U + b * 7U + 3U) % 10007U);
}

// Also checks that it is used and destroyed where it was built.
struct Noisy {
  __device__ explicit Noisy(int value) : value(value), self(this) { trace('+', value); }
  __device__ Noisy(const Noisy &other) : value(other.get()), self(this) { trace('=', value); }
  Noisy &operator=(const Noisy &) = delete;
  __device__ ~Noisy() {
    trace('-', get());
    self = nullptr;
  }
  __device__ int get() const { return self == this ? value : -999; }
  __device__ explicit operator bool() const { return get() > 0; }

  int value;
  const Noisy *volatile self;
};

#endif // UNRECURSE_TEST_TRACE_CUH
