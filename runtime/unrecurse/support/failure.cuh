// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Ends a kernel or program whose stack cannot grow, and says why in every build
// mode.

#ifndef UNRECURSE_FAILURE_CUH
#define UNRECURSE_FAILURE_CUH

#include "config.cuh"

// The name of a function whose depth is proven. Only an edit of the rewritten
// source can pass it, so the device does not pay for a message.
#if defined(UNRECURSE_IN_GRID) && !defined(UNRECURSE_RECORD_DEPTH)
#define UNRECURSE_PROVEN(name) nullptr
#else
#define UNRECURSE_PROVEN(name) name
#endif

namespace unrecurse {
namespace detail {

// The compiler must believe that this returns. The lanes of a warp never meet
// again after a loop with a call that cannot, and nvcc cannot combine noreturn
// with a limit on registers.
UNRECURSE_COLD void fail(const char *function, unsigned depth,
                         const char *remedy,
                         const char *fault = "stack overflow") {
#if defined(UNRECURSE_IN_GRID) && defined(UNRECURSE_NO_PRINTF)
  // A printf costs its first launch milliseconds, even if it never runs.
  (void)function, (void)depth, (void)remedy, (void)fault;
  stop();
#else
  stopWith(fault, function, depth, remedy);
#endif
}

UNRECURSE_INLINE void failDepth(const char *function, unsigned depth) {
#ifdef UNRECURSE_IN_GRID
  if (!function)
    return stop();
#endif
  fail(function, depth,
       kHasArena ? "max-depth is passed; raise it or remove it"
                 : "give the function a larger max-depth");
}

// Comes before a push onto so many `frames`. A `kMaxDepth` of 0 is no limit.
template <unsigned kMaxDepth>
UNRECURSE_INLINE void checkDepth(unsigned frames, const char *function) {
  if (kMaxDepth != 0 && UNRECURSE_UNLIKELY(frames == kMaxDepth))
    failDepth(function, kMaxDepth + 1);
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
