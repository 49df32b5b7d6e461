// Pinned objects may be larger than local memory's budget or a page of the arena,
// and aligned more strictly than a word.
// RUN: %differential %s --too-deep

#define TEST_THREADS 3
#include "harness.cuh"

// Hides the address from a compiler that would assume its alignment.
__device__ unsigned misalignment(const void *object, unsigned alignment) {
  volatile unsigned long long address = reinterpret_cast<unsigned long long>(object);
  return unsigned(address % alignment);
}

template <int kWords> __device__ unsigned large(const unsigned *above, int n) {
  unsigned words[kWords];
  for (int i = 0; i < kWords; ++i)
    words[i] = i < 3 ? above[i] * 3 + n : words[i - 3] * 5 + i;
  unsigned sum = n == 0 ? 0 : large<kWords>(words + kWords - 3, n - 1);
  for (unsigned word : words)
    sum = sum * 31 + word;
  return sum;
}

template <int kAlignment> struct alignas(kAlignment) Aligned {
  int value;
};
template <int kAlignment> __device__ unsigned alignedType(const char *above, int n) {
  char before = char(*above + 1);
  Aligned<kAlignment> object = {n};
  unsigned inner = n == 0 ? 0 : alignedType<kAlignment>(&before, n - 1);
  return inner * 31 + misalignment(&object, kAlignment) + object.value + before;
}

// Here the variable, not its type, asks for the alignment.
__device__ unsigned alignedVariable(const char *above, int n) {
  char before = char(*above + 1);
  alignas(16) char bytes[17] = {before};
  unsigned inner = n == 0 ? 0 : alignedVariable(&before, n - 1);
  return inner * 31 + misalignment(bytes, 16) + bytes[0];
}

// A saved value passes through words that are not aligned for it.
__device__ unsigned alignedValue(Aligned<16> object, char c, int n) {
  if (n == 0)
    return 0;
  unsigned inner = alignedValue({object.value * 3 % 1001}, char(c ^ n), n - 1);
  Aligned<16> copy = object;
  return (inner ^ c) * 31 + copy.value;
}

__device__ void test() {
  unsigned start[3] = {threadIdx.x, 1, 2};
  printf("%u: large %u %u\n", threadIdx.x, large<300>(start, 20), large<2500>(start, 6));
  printf("%u: aligned %u %u %u %u\n", threadIdx.x, alignedType<16>("a", 100),
         alignedType<256>("a", 100), alignedVariable("a", 100), alignedValue({1}, 'a', 200));
}
