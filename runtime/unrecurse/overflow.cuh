// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of one thread's stack that lies in the arena: a list of chunks that
// never move.

#ifndef UNRECURSE_OVERFLOW_CUH
#define UNRECURSE_OVERFLOW_CUH

#include "arena.cuh"
#include "failure.cuh"

namespace unrecurse {
namespace detail {

// Holds the frames at depths [begin, end) after this header. Chunks are known
// by their first granule.
struct Chunk {
  unsigned older, newer, begin, end, granules;

  static UNRECURSE_INLINE Chunk &at(unsigned granule) {
    return *reinterpret_cast<Chunk *>(arena().at(granule));
  }
};

// Finds the chunk for `depth`, which is in `chunk` or beside it. Chunks double
// in size up to a page, so a thread that overflows a little takes little.
template <unsigned kHeaderBytes, unsigned kFrameBytes>
UNRECURSE_COLD unsigned seek(unsigned chunk, unsigned depth) {
  constexpr unsigned kLeast = Arena::granulesFor(kHeaderBytes + kFrameBytes);
  unsigned granules = kLeast;
  if (chunk != Arena::kNone) {
    const Chunk &current = Chunk::at(chunk);
    if (depth < current.end)
      return depth < current.begin ? current.older : chunk;
    if (current.newer != Arena::kNone)
      return current.newer;
    granules = current.granules << (current.granules < Arena::kPageGranules);
  }

  unsigned added;
  // Small runs may be left where large ones are not.
  UNRECURSE_NO_UNROLL
  while ((added = arena().take<(kLeast > Arena::kPageGranules)>(granules)) ==
         Arena::kNone) {
    if (granules == kLeast)
      return Arena::kNone;
    granules /= 2;
  }
  unsigned frames =
      (granules * Arena::kGranuleBytes - kHeaderBytes) / kFrameBytes;
  Chunk::at(added) = {chunk, Arena::kNone, depth, depth + frames, granules};
  if (chunk != Arena::kNone)
    Chunk::at(chunk).newer = added;
  return added;
}

// A template, so that a module that never calls it has no arena.
template <class = void> UNRECURSE_COLD void giveBackAll(unsigned chunk) {
  UNRECURSE_NO_UNROLL
  while (Chunk::at(chunk).older != Arena::kNone)
    chunk = Chunk::at(chunk).older;
  UNRECURSE_NO_UNROLL
  while (chunk != Arena::kNone) {
    unsigned newer = Chunk::at(chunk).newer;
    arena().giveBack(chunk, Chunk::at(chunk).granules);
    chunk = newer;
  }
}

// Chunks are kept until the outermost call returns, so a stack that hovers at
// the edge of one does not take and give it back at every call.
template <class Frame> class Overflow {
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
      giveBackAll<>(chunk);
  }

  // `depth` differs by at most one from the last that was asked for.
  UNRECURSE_INLINE Frame *at(unsigned depth, unsigned framesElsewhere = 0) {
    chunk = seek<kHeaderBytes, sizeof(Frame)>(chunk, depth);
    if (chunk == Arena::kNone)
      failArena(function, depth + framesElsewhere + 1);
    return reinterpret_cast<Frame *>(arena().at(chunk) + kHeaderBytes) +
           (depth - Chunk::at(chunk).begin);
  }

  const char *const function;

private:
  unsigned chunk = Arena::kNone;
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_OVERFLOW_CUH
