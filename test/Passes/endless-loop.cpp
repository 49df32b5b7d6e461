// An object lasts through a loop that only an exception leaves.
// RUN: %unrecurse --host --strict %s -o %t.cpp
// RUN: %cxx -std=c++17 -I%runtime %s -o %t.before && %t.before > %t.txt
// RUN: %cxx -std=c++17 -I%runtime %t.cpp -o %t.after
// RUN: %t.after | diff %t.txt -

#include <cstdio>

void forever(int depth, const int *parent) {
  if (depth == 3) {
    if (*parent == 25)
      throw *parent;
    return;
  }
  int own = depth * 10;
  for (int *count = &own;; ++*count) {
    std::printf("%d %d\n", *parent, *count);
    forever(depth + 1, count);
  }
}

int main() {
  try {
    int root = 7;
    forever(0, &root);
  } catch (int last) {
    std::printf("%d\n", last);
  }
}
