// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives the stacks as much room as a raised cudaLimitStackSize gave recursion.
// Only the host can ask for that limit, which may change at any time.

#ifndef UNRECURSE_STACK_LIMIT_CUH
#define UNRECURSE_STACK_LIMIT_CUH

#include "../memory/arena.cuh"
#include "stack_loan.cuh"

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

namespace unrecurse {
namespace detail {

// The spare arena of one context, which all modules share.
struct Spare {
  Size limit;
  Arena arena;

  // An old one is kept, as other modules may use it. So growth is by doubling.
  void grow(Size newLimit, cudaStream_t stream) {
    limit = newLimit < 2 * limit ? 2 * limit : newLimit;
    // Chunks are not always full, and the program may want memory later.
    Size bytes = reservedBytes(limit) * 3 / 2, most = freeBytes() / 4;
    Size pages = (bytes < most ? bytes : most) / Arena::kPageBytes;
    void *memory = nullptr;
    if (pages * Arena::kPageBytes <= kLargeArenaBytes || pages <= arena.pages ||
        cudaMalloc(&memory, pages * (Arena::kPageBytes + sizeof(Word))))
      return;
    arena = {static_cast<char *>(memory), unsigned(pages)};
    cudaMemsetAsync(arena.memory + pages * Arena::kPageBytes, 0,
                    pages * sizeof(Word), stream);
  }
};

// Static templates, for the same reasons as setArena().
template <class = void> static __global__ void adoptSpare(Arena spare) {
  if (suppliedArena().memory)
    return;
  spareArena().memory = spare.memory;
  fence();
  spareArena().pages = spare.pages;
}

namespace {
// The limit that this file's spare is for.
struct Followed {
  Size limit;
};
} // namespace

template <Size kPlannedBytes, class Unused = void>
static void followFrom(Launch launch) {
  PerContext<Limit> limit;
  if (!limit->update() || limit->own <= kPlannedBytes ||
      launch.threads <= kArenaBytes / limit->own / 2)
    return;
  PerContext<Spare> spare;
  PerContext<Followed> followed;
  if (followed->limit < limit->own)
    workAside([&](cudaStream_t stream) {
      if (limit->own > spare->limit)
        spare->grow(limit->own, stream);
      launchOneThread(adoptSpare<Unused>, spare->arena, stream);
      followed->limit = spare->limit;
    });
}

} // namespace detail

// For a launch that does not go through `<<<>>>`, or one that nvcc did not
// compile: call this first, in the file that has the kernel.
template <class Unused = void> static void followStackLimit() {
  detail::followFrom<1 << 10, Unused>({~Size(0), nullptr});
}

} // namespace unrecurse

#endif

// Has the launches of this file's kernels follow a limit above `plannedBytes`,
// unless the arena's size is given.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__) &&                           \
    !defined(UNRECURSE_ARENA_BYTES)
#define UNRECURSE_FOLLOW_STACK_LIMIT(plannedBytes)                             \
  UNRECURSE_BEFORE_LAUNCH(followsLimit, followFrom<plannedBytes>)
#else
#define UNRECURSE_FOLLOW_STACK_LIMIT(plannedBytes) static_assert(true, "")
#endif

#endif // UNRECURSE_STACK_LIMIT_CUH
