// A static variable is initialised by the first call, even if that is a leaf.
// REQUIRES: clang
// RUN: %compare

#include <cstdio>

int ticket = 1;

int inner(int n);
int outer(int n) { return n ? inner(n - 1) - n : 0; }
int inner(int n) {
  static int first = ticket;
  if (n == 0)
    return 2;
  return outer(n - 1) - first;
}

// It may keep the address of the first call's local.
void bumpFirst(int &value) {
  static int &first = value;
  ++first;
}
int bumps(int n) {
  if (n <= 0)
    return 0;
  int local = n * 5;
  bumpFirst(local);
  int below = bumps(n - 1);
  return below * 2 + local;
}

int main() {
  std::printf("%d\n", bumps(3));
  for (int n = 1; n < 4; n++, ticket *= 10)
    std::printf("%d\n", outer(n));
}
