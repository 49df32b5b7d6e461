// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of one thread's stack that lies in the arena: a list of chunks that
// never move.

#ifndef UNRECURSE_OVERFLOW_CUH
#define UNRECURSE_OVERFLOW_CUH

#include "../support/failure.cuh"
#include "arena.cuh"

namespace unrecurse {
namespace detail {

// Holds the frames [begin, end) after this header. Chunks are known by their
// first granule, in whichever arena.
struct Chunk {
  unsigned older, newer, begin, end, granules;

  template <Size kBytes> static UNRECURSE_INLINE Chunk &at(unsigned chunk) {
    return *reinterpret_cast<Chunk *>(Arenas<kBytes>::at(chunk));
  }
};

template <unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_INLINE constexpr unsigned framesIn(unsigned granules) {
  return (granules * Arena::kGranuleBytes - kHeaderBytes) / kFrameBytes;
}

// Each lane has chunks of its own, so a warp's look at a header is 32
// transactions. Most stacks stay in their first chunk, and need none.
template <unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_INLINE constexpr bool mayLeaveFirstChunk(unsigned index) {
  return index + 1 >= framesIn<kHeaderBytes, kFrameBytes>(
                          Arena::granulesFor(kHeaderBytes + kFrameBytes));
}

// Finds the chunk for `index`, which is in `chunk` or after it. Chunks double
// in size up to a page, so a thread that overflows a little takes little.
template <Size kBytes, unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_INLINE unsigned seek(unsigned chunk, unsigned index) {
  constexpr unsigned kLeast = Arena::granulesFor(kHeaderBytes + kFrameBytes);
  unsigned granules = kLeast;
  if (chunk != Arena::kNone) {
    const Chunk &current = Chunk::at<kBytes>(chunk);
    if (index < current.end)
      return chunk;
    if (current.newer != Arena::kNone)
      return current.newer;
    granules = current.granules << (current.granules < Arena::kPageGranules);
  }

  unsigned added;
  // Small runs may be left where large ones are not.
  UNRECURSE_NO_UNROLL
  while (
      (added = Arenas<kBytes>::template take<(kLeast > Arena::kPageGranules)>(
           granules, chunk)) == Arena::kNone) {
    if (granules == kLeast)
      return Arena::kNone;
    granules /= 2;
  }
  unsigned frames = framesIn<kHeaderBytes, kFrameBytes>(granules);
  Chunk::at<kBytes>(added) = {chunk, Arena::kNone, index, index + frames,
                              granules};
  if (chunk != Arena::kNone)
    Chunk::at<kBytes>(chunk).newer = added;
  return added;
}

// The chunk is kNone if the arena is full.
struct Located {
  void *frame;
  unsigned chunk;
};

template <Size kBytes, unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_INLINE Located lookAhead(unsigned chunk, unsigned index) {
  if (chunk == Arena::kNone ||
      mayLeaveFirstChunk<kHeaderBytes, kFrameBytes>(index)) {
    chunk = seek<kBytes, kHeaderBytes, kFrameBytes>(chunk, index);
    if (chunk == Arena::kNone)
      return {nullptr, chunk};
    index -= Chunk::at<kBytes>(chunk).begin;
  }
  return {Arenas<kBytes>::at(chunk) + (kHeaderBytes + index * kFrameBytes),
          chunk};
}

template <Size kBytes, unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_INLINE Located lookBack(unsigned chunk, unsigned index) {
  if (mayLeaveFirstChunk<kHeaderBytes, kFrameBytes>(index)) {
    if (index < Chunk::at<kBytes>(chunk).begin)
      chunk = Chunk::at<kBytes>(chunk).older;
    index -= Chunk::at<kBytes>(chunk).begin;
  }
  return {Arenas<kBytes>::at(chunk) + (kHeaderBytes + index * kFrameBytes),
          chunk};
}

template <Size kBytes, unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_COLD Located locate(unsigned chunk, unsigned index) {
  return lookAhead<kBytes, kHeaderBytes, kFrameBytes>(chunk, index);
}

template <Size kBytes, unsigned kHeaderBytes, class Window>
UNRECURSE_COLD unsigned spillBatch(void *window, unsigned chunk,
                                   unsigned index) {
  using Batch = typename Window::Batch;
  Located found = lookAhead<kBytes, kHeaderBytes, sizeof(Batch)>(chunk, index);
  if (found.frame)
    Window::moveOut(window, *static_cast<Batch *>(found.frame));
  return found.chunk;
}

template <Size kBytes, unsigned kHeaderBytes, class Window>
UNRECURSE_COLD unsigned refillBatch(void *window, unsigned chunk,
                                    unsigned index) {
  using Batch = typename Window::Batch;
  Located found = lookBack<kBytes, kHeaderBytes, sizeof(Batch)>(chunk, index);
  Window::moveIn(window, *static_cast<Batch *>(found.frame));
  return found.chunk;
}

template <Size kBytes> UNRECURSE_COLD void giveBackAll(unsigned chunk) {
  UNRECURSE_NO_UNROLL
  while (Chunk::at<kBytes>(chunk).older != Arena::kNone)
    chunk = Chunk::at<kBytes>(chunk).older;
  UNRECURSE_NO_UNROLL
  while (chunk != Arena::kNone) {
    unsigned newer = Chunk::at<kBytes>(chunk).newer;
    Arenas<kBytes>::giveBack(chunk, Chunk::at<kBytes>(chunk).granules);
    chunk = newer;
  }
}

// Chunks are kept until the outermost call returns, so a stack that hovers at
// the edge of one does not take and give it back at every call.
template <class Frame, Size kBytes = kArenaBytes> class Overflow {
  static_assert(alignof(Frame) <= Arena::kGranuleBytes,
                "an object is aligned more strictly than the arena");
  static constexpr unsigned kHeaderBytes =
      (sizeof(Chunk) + alignof(Frame) - 1) / alignof(Frame) * alignof(Frame);

public:
  UNRECURSE_INLINE explicit Overflow(const char *name) : function(name) {}
  Overflow(const Overflow &) = delete;
  Overflow &operator=(const Overflow &) = delete;
  UNRECURSE_INLINE ~Overflow() {
    if (UNRECURSE_UNLIKELY(chunk != Arena::kNone))
      giveBackAll<kBytes>(chunk);
  }

  // `index` counts from the first frame in the arena. It is the last that was
  // asked for, or the next. `depth` is for the report.
  UNRECURSE_INLINE Frame *advanceTo(unsigned index, unsigned depth) {
    Located found = locate<kBytes, kHeaderBytes, sizeof(Frame)>(chunk, index);
    adopt(found.chunk, depth + 1);
    return static_cast<Frame *>(found.frame);
  }

  // `index` is the last that was asked for, or the one before. It is inline, as
  // a call would have a frame's values kept in registers around it.
  UNRECURSE_INLINE Frame *returnTo(unsigned index) {
    Located found = lookBack<kBytes, kHeaderBytes, sizeof(Frame)>(chunk, index);
    chunk = found.chunk;
    return static_cast<Frame *>(found.frame);
  }

  // The same for a Window's batches, which these also move.
  template <class Window>
  UNRECURSE_INLINE void spill(void *window, unsigned index, unsigned depth) {
    adopt(spillBatch<kBytes, kHeaderBytes, Window>(window, chunk, index),
          depth);
  }
  template <class Window>
  UNRECURSE_INLINE void refill(void *window, unsigned index) {
    chunk = refillBatch<kBytes, kHeaderBytes, Window>(window, chunk, index);
  }

  const char *const function;

private:
  // The cold functions do not report a full arena, as that would take more of
  // the native stack.
  UNRECURSE_INLINE void adopt(unsigned found, unsigned depth) {
    chunk = found;
    if (chunk == Arena::kNone)
      failArena(function, depth);
  }

  unsigned chunk = Arena::kNone;
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_OVERFLOW_CUH
