// Structured bindings, braced ranges, packs, alignment, and functions from macros.
// RUN: %differential %s -- --expt-relaxed-constexpr
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"
#include <initializer_list>
#include <utility>

struct Halves {
  int low, high;
};
__device__ Halves split(int n) { return {n / 2, n - n / 2}; }

// CHECK-LABEL: __device__ Halves bindings(int n, Halves *table) {
// CHECK-NOT:   auto [low, high]
__device__ Halves bindings(int n, Halves *table) {
  if (n <= 1)
    return {n, 1};
  auto [low, high] = split(n);
  auto &[seen, unused] = table[n];
  const auto [a, b] = bindings(low, table);
  ++seen;
  Halves both[] = {{a, b}, bindings(high, table)};
  for (auto [x, y] : both)
    low += bindings(x % 2, table).low + y;
  return {low + seen, mix(a, b)};
}

// CHECK-LABEL: __device__ int anyParts(
// CHECK:       auto ur_get_first1 = [](auto &ur_whole1) {
template <class Whole> __device__ int anyParts(Whole &whole, int n) {
  auto [first, second] = whole;
  auto &[shared, other] = whole;
  shared += n;
  return n == 0 ? 1 : mix(anyParts(whole, n - 1), int(first - second + shared * other));
}

__device__ int largest(std::initializer_list<int> values) {
  int best = 0;
  for (const int *at = values.begin(); at != values.end(); ++at)
    best = trace('v', *at) > best ? *at : best;
  return best;
}
__device__ int inList(int n) {
  return n <= 0 ? 1 : mix(largest({inList(n - 1), n, inList(n - 2)}), inList(n - 3));
}

__device__ int bracedRange(int n) {
  int total = 1;
  if (n > 0)
    for (int step : {1, 2, n})
      total = mix(total, bracedRange(n - step));
  return total;
}

__device__ int total() { return 0; }
template <class... Rest> __device__ int total(int first, Rest... rest) {
  return mix(first, total(rest...));
}
// CHECK-LABEL: __device__ int passesPack(int n, const Extra &...extra) {
// CHECK:       for (;;) {
template <class... Extra> __device__ int passesPack(int n, const Extra &...extra) {
  return n == 0 ? total(extra...) : passesPack(n - 1, extra...) - (n + ... + extra);
}

// CHECK-LABEL: __device__ int changesPack(int n, Values... values) {
// CHECK:       ur_values.copyTo(values...);
template <class... Values> __device__ int changesPack(int n, Values... values) {
  if (n <= 0)
    return total(int(values)...);
  Noisy own(changesPack(n - 1, Values(values * 2 + n)...));
  return mix(total(int(values)...) + own.value, changesPack(n - 2, values...)) -
         (0 + ... + int(values));
}

// CHECK-LABEL: __device__ int aligned(const char *above, int n) {
// CHECK:       alignas(32) unrecurse::Slot<
__device__ int aligned(const char *above, int n) {
  char before = char(*above + 1);
  alignas(32) char bytes[33] = {before};
  int inner = n == 0 ? 0 : aligned(&before, n - 1);
  return mix(inner, int(reinterpret_cast<size_t>(bytes) % 32) + bytes[0]);
}

// Indexing from one member reaches the others, so all of them are saved.
struct Point {
  int x, y, z;
};
__device__ int byAxis(int n) {
  Point point = {n, n * 10, n * 100};
  int inner = n == 0 ? 0 : byAxis(n - 1);
  int copy[3];
  __builtin_memcpy(copy, static_cast<const void *>(&point.x), sizeof copy);
  return mix(inner, copy[n % 3]);
}

// CHECK:      #define DEFINE_FOLD
// CHECK:      __device__ int foldMinus(int n) {
// CHECK:      ur_result = SEED;
#define SEED 7
#define DEFINE_FOLD(name, op)                                                                      \
  __device__ int name(int n) { return n == 0 ? SEED : n op name(n - 1) * 2; }
DEFINE_FOLD(foldMinus, -)
DEFINE_FOLD(foldXor, ^)

__device__ void test() {
  Halves table[12] = {};
  SHOW(bindings(11, table).low);
  std::pair<long, short> pair = {2, 3};
  SHOW(anyParts(table[3], 4) + anyParts(pair, 3));
  SHOW(inList(4));
  SHOW(changesPack(4, char(1), 2.5, 3L) + changesPack(2));
  SHOW(bracedRange(5));
  SHOW(passesPack(4, 1, 2, 3) + passesPack(2));
  SHOW(aligned("a", 20));
  SHOW(byAxis(5));
  SHOW(foldMinus(9) + foldXor(9));
}
