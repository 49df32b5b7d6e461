// Every comment survives, once, and none swallows code.
// RUN: %differential %s
// RUN: grep -o '[<][a-z]*[>]' %s | sort > %t.before
// RUN: grep -o '[<][a-z]*[>]' %t.cu | sort | diff %t.before -
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: __device__ int placed(
// CHECK:         // {{.}}leading{{.}} explains the test.
// CHECK-NEXT:    if (n <= 0)
// CHECK:         sum *= 3; // {{.}}trailing{{.$}}
/// <documentation>
__device__ int placed(int n /* <parameter> */) { // <brace>
  // <leading> explains the test.
  if (n <= 0)
    return 1; // <base>

  /* <block>
   * over two lines */
  int sum = placed(n - 1); // <call>
  sum *= 3; // <trailing>
  return sum + n;
  // <last>
} // <after>

__device__ int insideExpressions(int n) {
  if (n <= 0 /* <condition> */)
    return /* <value> */ 1;
  return trace('a', n) // <left>
         - insideExpressions(/* <argument> */ n - 1 // <end>
                             ) /* <between> */ *
               insideExpressions /* <callee> */ (n - 2) // <right>
      ;
}

__device__ int insideStatements(int n) {
  int sum = 0, // <first>
      other = n;            // <second>
  for (int i = 0; /* <init> */ i < n; // <test>
       ++i /* <step> */) // <header>
  {
    // <body>
    if (i & 1) // <then>
      sum += insideStatements(i);
    // <before>
    else // <else>
      continue; // <continue>
    // <bottom>
  }
  switch (n) { // <switch>
  // <above>
  case 2: // <case>
    sum += insideStatements(1);
    break; // <break>
  default:; // <empty>
  }
  do { // <do>
    --other;
  } /* <while> */ while (other > 0 && insideStatements(0) /* <and> */ && // <more>
                         other != 2);
  return sum + other + 1;
}

__device__ void tails(int n, int same) {
  if (n == 0) {
    // <nothing>
    return;
    // <unreachable>
  }
  trace('t', n + same);
  n & 1 ? tails(n - 1, /* <invariant> */ same) // <odd>
        : tails(n / 2, same);                  // <even>
  // <done>
}

__device__ void test() {
  SHOW(placed(3));
  SHOW(insideExpressions(4));
  SHOW(insideStatements(5));
  SHOW(tails(5, 1), 0);
}
