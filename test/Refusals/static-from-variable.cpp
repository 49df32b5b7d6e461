// A static that is built from a variable reads it at its first use, and no
// earlier.
// RUN: %unrecurse --host %s 2>&1 > /dev/null | FileCheck %s

#include <utility>

int ticket;

int stamped(int n) {
  if (n < 2)
    return ++ticket;
  // CHECK: [[@LINE+1]]:{{.*}} this declaration cannot move before the loop
  static std::pair<int, int> first(ticket, 1);
  return first.first - stamped(n - 1);
}
