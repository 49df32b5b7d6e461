// What sample-1.cpp was made from, with --host. Neither may change.

#include <stdio.h>

int odd(int n);
int even(int n) { return n == 0 ? 1 : odd(n - 1) / 2 + n; }
int odd(int n) { return n == 0 ? 0 : even(n - 1) / 3 + n; }

long chain(const long *above, int n) {
  long own = *above + n;
  return n == 0 ? own : chain(&own, n - 1) / 2 + own;
}

int main() {
  long start = 1;
  printf("%d %ld\n", even(5000), chain(&start, 5000));
}
