// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Ends a kernel or program whose stack cannot grow, and says why in every build
// mode.

#ifndef UNRECURSE_FAILURE_CUH
#define UNRECURSE_FAILURE_CUH

#include "config.cuh"

#ifndef __CUDACC_RTC__
#include <stdio.h>
#endif

// The name of a function whose depth is proven. Only an edit of the rewritten
// source can pass it, so the device does not pay for a message.
#if defined(__CUDA_ARCH__) && !defined(UNRECURSE_RECORD_DEPTH)
#define UNRECURSE_PROVEN(name) nullptr
#else
#define UNRECURSE_PROVEN(name) name
#endif

namespace unrecurse {
namespace detail {

#ifdef __CUDA_ARCH__
__device__ __forceinline__ unsigned &hasFailed() {
  static unsigned flag;
  return flag;
}

// Ends the kernel without a word. A printf costs its first launch milliseconds,
// even if it never runs.
UNRECURSE_COLD void stop() { asm volatile("trap;"); }
#endif

// The compiler must believe that this returns. The lanes of a warp never meet
// again after a loop with a call that cannot, and nvcc cannot combine noreturn
// with a limit on registers.
UNRECURSE_COLD void fail(const char *function, unsigned depth,
                         const char *remedy,
                         const char *fault = "stack overflow") {
  UNRECURSE_MAYBE_UNUSED const char *format =
      "unrecurse: %s in '%s' at depth %u: %s\n";
#if defined(__CUDA_ARCH__) && defined(UNRECURSE_NO_PRINTF)
  (void)function, (void)depth, (void)remedy, (void)fault;
  stop();
#elif defined(__CUDA_ARCH__)
  // One thread speaks for all. Only it may trap, or its words could be lost.
  if (atomicExch(&hasFailed(), 1U) == 0) {
    printf(format, fault, function, depth, remedy);
    __threadfence_system();
    __trap();
  }
  while (*static_cast<volatile unsigned *>(&hasFailed()) != 0)
    __threadfence();
#else
  fflush(stdout);
  fprintf(stderr, format, fault, function, depth, remedy);
  __builtin_abort();
#endif
}

// Comes before a push onto so many `frames`. A `kMaxDepth` of 0 is no limit.
template <unsigned kMaxDepth>
UNRECURSE_INLINE void checkDepth(unsigned frames, const char *function) {
  if (kMaxDepth == 0 || !UNRECURSE_UNLIKELY(frames == kMaxDepth))
    return;
#ifdef __CUDA_ARCH__
  if (!function)
    return stop();
#endif
  fail(function, kMaxDepth + 1, "max-depth is passed; raise it or remove it");
}

UNRECURSE_INLINE void failArena(const char *function, unsigned depth) {
  fail(function, depth,
       "the arena is full; compile with a larger -DUNRECURSE_ARENA_BYTES, "
       "or call unrecurse::setArena()");
}

// For cold functions only.
[[noreturn]] UNRECURSE_INLINE void failHeap(const char *function,
                                            unsigned depth) {
  fail(function, depth, "the heap is full");
  __builtin_unreachable();
}

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_FAILURE_CUH
