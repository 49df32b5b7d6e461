// A refusal points to a few of its calls, however many there are.
// RUN: %unrecurse --host %s -o %t 2>&1 | FileCheck %s -implicit-check-not=note:

// CHECK: warning: 'wide' is left recursive
// CHECK: {{^}}note:
// CHECK: note: 'wide' calls 'wide' here
// CHECK: note: the cycle has 8 calls in all

int wide(int n) {
  int *scratch = (int *)__builtin_alloca(n);
  if (n < 9)
    return *scratch = n;
  return wide(n - 1) + wide(n - 2) + wide(n - 3) + wide(n - 4) + wide(n - 5) + wide(n - 6) +
         wide(n - 7) + wide(n - 8);
}
