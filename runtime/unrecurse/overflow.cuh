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

// Holds the frames at depths [first, first + count) after this header.
struct Chunk {
  Chunk *older, *newer;
  unsigned first, count;
  Size bytes;
};

// Finds the chunk for `depth`, which is in `chunk` or beside it. Chunks double
// in size up to a page, so a thread that overflows a little takes little.
UNRECURSE_COLD Chunk *seek(Chunk *chunk, unsigned depth, unsigned frameBytes,
                           unsigned headerBytes, const char *function,
                           unsigned framesElsewhere) {
  if (chunk && depth < chunk->first)
    return chunk->older;
  if (chunk && depth < chunk->first + chunk->count)
    return chunk;
  if (chunk && chunk->newer)
    return chunk->newer;

  Size least = Arena::roundUp(Size(headerBytes) + frameBytes);
  Size bytes = chunk ? 2 * chunk->bytes : least;
  if (bytes > Arena::kPageBytes)
    bytes = least > Arena::kPageBytes ? least : Size(Arena::kPageBytes);
  char *run = arena().take(bytes);
  // Small runs may be left where large ones are not.
  while (!run && bytes > least)
    run = arena().take(bytes /= 2);
  if (!run)
    failArena(function, depth + framesElsewhere + 1);

  Chunk *added = reinterpret_cast<Chunk *>(run);
  *added = {chunk, nullptr, depth, unsigned((bytes - headerBytes) / frameBytes),
            bytes};
  if (chunk)
    chunk->newer = added;
  return added;
}

UNRECURSE_COLD void giveBackAll(Chunk *chunk) {
  while (chunk->newer)
    chunk = chunk->newer;
  while (chunk) {
    Chunk *older = chunk->older;
    arena().giveBack(reinterpret_cast<char *>(chunk), chunk->bytes);
    chunk = older;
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
    if (UNRECURSE_UNLIKELY(chunk))
      giveBackAll(chunk);
  }

  // `depth` differs by at most one from the last that was asked for.
  UNRECURSE_INLINE Frame *at(unsigned depth, unsigned framesElsewhere = 0) {
    chunk = seek(chunk, depth, sizeof(Frame), kHeaderBytes, function,
                 framesElsewhere);
    char *frames = reinterpret_cast<char *>(chunk) + kHeaderBytes;
    return reinterpret_cast<Frame *>(frames) + (depth - chunk->first);
  }

  const char *const function;

private:
  Chunk *chunk = nullptr;
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_OVERFLOW_CUH
