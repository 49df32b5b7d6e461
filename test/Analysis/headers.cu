// A system header's own cycles are not the user's, but its calls and kernels count.
// RUN: %exits 1 %unrecurse --check --report %s -- -isystem %S/Inputs/system 2>/dev/null \
// RUN:   | FileCheck %s --implicit-check-not=libraryCount

#include <library.h>

// CHECK: user.cuh:{{.*}}: inHeader: rewritten
// CHECK: stack: local (it is defined in a header)
#include "Inputs/user.cuh"

// CHECK: Again::operator(): rewritten
struct Again {
  __device__ int operator()(int n) const { return n ? apply(*this, n - 1) : libraryCount(3); }
};

// CHECK: inLibraryKernel: rewritten
// CHECK: stack: local (kernel 'launchFor<Task>' is launched with dynamic shared memory)
__device__ int inLibraryKernel(int n) {
  return n < 2 ? n : inLibraryKernel(n - 1) / 2 - inLibraryKernel(n - 2);
}
struct Task {
  __device__ void operator()() const { inLibraryKernel(inHeader(5)); }
};
void start() { runOnDevice(Task()); }
