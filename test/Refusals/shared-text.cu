// Of two bodies that overlap, only one can be replaced.
// RUN: %unrecurse %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:

__device__ int outer(int n) {
  struct Local {
    // CHECK: [[#@LINE+1]]:{{.*}} 'outer(int)::Local::inner' is left recursive: it shares its text with the recursive function 'outer'
    static __device__ int inner(int n) { return n < 2 ? n : inner(n - 1) / 2; }
  };
  return n < 2 ? Local::inner(n) : outer(n - 1) / 2;
}

__device__ int after(int n) { return n < 2 ? n : after(n - 1) / 2; }
