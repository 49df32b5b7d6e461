// Two calls whose results are added; neighbours get different sizes.
#include "harness.hpp"

int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int main() {
  return compare(kItems, [](int item) { return fib(12 + mix(item) % 8); });
}
