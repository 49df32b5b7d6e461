// HIP has the kinds that need no exchange between lanes. The others give way.
// REQUIRES: hip
// DEFINE: %{compile} = %hip -include hip/hip_runtime.h -I%runtime -I%support
// RUN: %differential --hip %s 2>&1 | FileCheck %s --check-prefix=SAID --implicit-check-not=warning:
// RUN: FileCheck %s --implicit-check-not=UNRECURSE_BLOCKS_UP_TO --implicit-check-not=_STACK < %t.cu
// RUN: %{compile} -O2 --cuda-device-only -S %t.cu -o - | FileCheck %s --check-prefix=ASM \
// RUN:   --implicit-check-not='{{has_(recursion|dyn_sized_stack), (or.)?1}}'

// ASM: ds_write
// ASM: .group_segment_fixed_size: {{[1-9]}}

// A loop that was made for CUDA compiles too, unless its threads wait for each other.
// RUN: sed 's/stack=block/stack=auto/' %s | %unrecurse - -- -I%support > %t.cuda.cu
// RUN: %{compile} -O1 -c %t.cuda.cu -o %t.o
// RUN: %unrecurse %s -o %t.cuda.cu -- -I%support
// RUN: not %{compile} -fsyntax-only %t.cuda.cu 2>&1 | grep 'only CUDA has this kind'

#include "harness.cuh"

#define UNEVEN(f)                                                                                  \
  if (n <= 0)                                                                                      \
    return seed;                                                                                   \
  unsigned first = f(seed * 1664525 + 1, n - 1);                                                   \
  return (first ^ seed) * 31 + (n % 32 == 0 ? f(first, n / 8) >> 1 : 0)

// CHECK-LABEL: unsigned unasked(
// CHECK:         unrecurse::Local<
__device__ unsigned unasked(unsigned seed, int n) { UNEVEN(unasked); }

// CHECK-LABEL: unsigned inShared(
// CHECK:         unrecurse::Shared<
// unrecurse: stack=shared
__device__ unsigned inShared(unsigned seed, int n) { UNEVEN(inShared); }

// CHECK-LABEL: unsigned inGlobal(
// CHECK:         unrecurse::Global<
// unrecurse: stack=global
__device__ unsigned inGlobal(unsigned seed, int n) { UNEVEN(inGlobal); }

// SAID: warning: 'inWarp' gets a local stack, because no loop has been run on AMD's waves
// CHECK-LABEL: unsigned inWarp(
// CHECK:         unrecurse::Local<
// unrecurse: stack=warp
__device__ unsigned inWarp(unsigned seed, int n) { UNEVEN(inWarp); }

// SAID: warning: 'inBlock' gets a local stack
// CHECK-LABEL: int inBlock(
// CHECK:         unrecurse::Local<
// unrecurse: stack=block
__device__ int inBlock(int n) { return n ? inBlock(n - 1) * 3 % 101 + n : 1; }

// No lane takes another's calls, and the host keeps its recursion.
// CHECK-LABEL: int fib(
// CHECK-NEXT:  #if defined(__HIP_DEVICE_COMPILE__) || defined(UNRECURSE_ON_HOST)
// CHECK-NOT:     WarpSharing
// CHECK:       #else
__host__ __device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

__device__ void test() {
  // It is deep enough for the arena.
  int n = 2000 + int(threadIdx.x);
  printf("%u %u %u %u\n", unasked(1, n), inShared(2, n), inGlobal(3, n), inWarp(4, n));
  printf("%d %d\n", inBlock(n), fib(n / 100));
}
