// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of one thread's stack that its storage cannot hold: a list of chunks
// that never move. They lie in the arena or on the native stack.

#ifndef UNRECURSE_OVERFLOW_CUH
#define UNRECURSE_OVERFLOW_CUH

#include "../support/failure.cuh"
#include "native_stack.cuh"

namespace unrecurse {
namespace detail {

// Holds the frames [begin, end) after this header. It is known by its first
// granule, or by kNative plus its address.
struct Chunk {
  static constexpr unsigned kNative = Arena::kMostGranules,
                            kNone = Arena::kNone, kWantsNative = kNone - 1;
  unsigned older, newer, begin, end, granules;
};

// Where chunks lie. `kArena` is a size, with the flags of the native stack.
template <Size kArena> struct Space {
  static constexpr bool kHasNative =
      NativeStack::kExists && (kArena & kThenNative) != 0;

  static UNRECURSE_INLINE Arena memory() {
    return arena<kArena & ~kThenNative>();
  }
  static UNRECURSE_INLINE bool isNative(unsigned chunk) {
    return kHasNative && chunk >= Chunk::kNative && chunk != Chunk::kNone;
  }
  static UNRECURSE_INLINE char *bytes(unsigned chunk) {
    return kHasNative && chunk >= Chunk::kNative
               ? NativeStack::at(chunk - Chunk::kNative)
               : memory().at(chunk);
  }
  static UNRECURSE_INLINE Chunk &header(unsigned chunk) {
    return *static_cast<Chunk *>(static_cast<void *>(bytes(chunk)));
  }
};

// The chunks of frames of one size.
template <Size kArena, unsigned kHeaderBytes, unsigned kFrameBytes>
struct Chunks : Space<kArena> {
  using Space<kArena>::header;
  static constexpr unsigned kLeast =
      Arena::granulesFor(kHeaderBytes + kFrameBytes);
  // Small and tight, as the native stack has only what the recursion needed.
  // It has no fewer frames than the least in the arena, for mayLeaveFirst().
  static constexpr unsigned kNativeFrames =
                                (kLeast * Arena::kGranuleBytes - kHeaderBytes) /
                                kFrameBytes,
                            kNativeBytes =
                                kHeaderBytes + kNativeFrames * kFrameBytes;

  static UNRECURSE_INLINE constexpr unsigned framesIn(unsigned granules) {
    return (granules * Arena::kGranuleBytes - kHeaderBytes) / kFrameBytes;
  }

  // Each lane has chunks of its own, so a warp's look at a header is 32
  // transactions. Most stacks stay in their first chunk, and need none.
  static UNRECURSE_INLINE constexpr bool mayLeaveFirst(unsigned index) {
    return index + 1 >= framesIn(kLeast);
  }

  static UNRECURSE_INLINE void *frame(unsigned chunk, unsigned place) {
    return Space<kArena>::bytes(chunk) + (kHeaderBytes + place * kFrameBytes);
  }

  static UNRECURSE_INLINE void append(unsigned added, Chunk fields) {
    header(added) = fields;
    if (fields.older != Chunk::kNone)
      header(fields.older).newer = added;
  }

  // Finds the chunk for `index`, which is in `chunk` or after it. Chunks double
  // in size up to a page, so a thread that overflows a little takes little.
  static UNRECURSE_INLINE unsigned seek(unsigned chunk, unsigned index) {
    unsigned granules = kLeast;
    if (chunk != Chunk::kNone) {
      const Chunk &current = header(chunk);
      if (index < current.end)
        return chunk;
      if (current.newer != Chunk::kNone)
        return current.newer;
      granules = current.granules << (current.granules < Arena::kPageGranules);
    }

    bool hasRoom =
        NativeStack::hasRoom<kArena>(Size(index) * kFrameBytes, kNativeBytes);
    bool isNative = Space<kArena>::isNative(chunk);
    if (hasRoom &&
        (kArena & kToAnyLimit ? isNative
                              : NativeStack::hasPlenty<kArena>(kNativeBytes)))
      return Chunk::kWantsNative;
    unsigned added;
    // Small runs may be left where large ones are not.
    UNRECURSE_NO_UNROLL
    while ((added = Space<kArena>::memory()
                        .template take<(kLeast > Arena::kPageGranules)>(
                            granules, isNative ? Arena::kNone : chunk,
                            hasRoom)) == Arena::kNone) {
      if (granules == kLeast)
        return hasRoom ? Chunk::kWantsNative : Chunk::kNone;
      granules /= 2;
    }
    append(added,
           {chunk, Chunk::kNone, index, index + framesIn(granules), granules});
    return added;
  }
};

struct Located {
  void *frame;
  unsigned chunk;
};

// The frame is null if the arena is full. If `native` is not kNone, it is the
// chunk that the last call wanted.
template <class Own>
UNRECURSE_COLD Located locate(unsigned chunk, unsigned index, unsigned native) {
  if (Own::kHasNative && native != Chunk::kNone) {
    Own::append(native, {chunk, Chunk::kNone, index, index + Own::kNativeFrames,
                         Own::kLeast});
    return {Own::frame(native, 0), native};
  }
  if (chunk == Chunk::kNone || Own::mayLeaveFirst(index)) {
    chunk = Own::seek(chunk, index);
    if (chunk >= Chunk::kWantsNative)
      return {nullptr, chunk};
    index -= Own::header(chunk).begin;
  }
  return {Own::frame(chunk, index), chunk};
}

// A StackMark gives back those on the native stack.
template <class Own> UNRECURSE_COLD void giveBackAll(unsigned chunk) {
  UNRECURSE_NO_UNROLL
  while (Own::header(chunk).older != Chunk::kNone)
    chunk = Own::header(chunk).older;
  UNRECURSE_NO_UNROLL
  while (chunk != Chunk::kNone) {
    unsigned newer = Own::header(chunk).newer;
    if (!Own::isNative(chunk))
      Own::memory().giveBack(chunk, Own::header(chunk).granules);
    chunk = newer;
  }
}

// Chunks are kept until the outermost call returns, so a stack that hovers at
// the edge of one does not take and give it back at every call.
template <class Frame, Size kArena = kArenaBytes> class Overflow {
  static_assert(alignof(Frame) <= Arena::kGranuleBytes,
                "an object is aligned more strictly than the arena");
  static constexpr unsigned kAlignment =
      alignof(Frame) < alignof(Chunk) ? alignof(Chunk) : alignof(Frame);
  using Own =
      Chunks<kArena, (sizeof(Chunk) + kAlignment - 1) / kAlignment * kAlignment,
             sizeof(Frame)>;

public:
  UNRECURSE_INLINE explicit Overflow(const char *name) : function(name) {}
  Overflow(const Overflow &) = delete;
  Overflow &operator=(const Overflow &) = delete;
  UNRECURSE_INLINE ~Overflow() {
    if (UNRECURSE_UNLIKELY(chunk != Chunk::kNone))
      giveBackAll<Space<kArena>>(chunk);
  }

  // `index` counts from the first frame that overflowed. It is the last that
  // was asked for, or the next. `depth` is for the report.
  UNRECURSE_INLINE Frame *advanceTo(unsigned index, unsigned depth) {
    Located found = locate<Own>(chunk, index, Chunk::kNone);
    // Only the function that has the loop can make its own stack grow.
    if (Own::kHasNative && found.chunk == Chunk::kWantsNative)
      found = locate<Own>(
          chunk, index,
          Chunk::kNative + NativeStack::grow<Own::kNativeBytes, kAlignment>());
    chunk = found.chunk;
    if (chunk == Chunk::kNone)
      failArena(function, depth + 1);
    return static_cast<Frame *>(found.frame);
  }

  // `index` is the last that was asked for, or the one before. It is inline, as
  // a call would have a frame's values kept in registers around it.
  UNRECURSE_INLINE Frame *returnTo(unsigned index) {
    if (Own::mayLeaveFirst(index)) {
      if (index < Own::header(chunk).begin)
        chunk = Own::header(chunk).older;
      index -= Own::header(chunk).begin;
    }
    return static_cast<Frame *>(Own::frame(chunk, index));
  }

  const char *const function;

private:
  unsigned chunk = Chunk::kNone;
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_OVERFLOW_CUH
