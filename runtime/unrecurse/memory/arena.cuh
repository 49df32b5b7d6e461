// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The device memory that stacks overflow into. Taking from it never waits for
// another thread, so it cannot deadlock. It works in 32 bits, because the
// registers that it needs count against every kernel that might call it.

#ifndef UNRECURSE_ARENA_CUH
#define UNRECURSE_ARENA_CUH

#include "../support/lanes.cuh"

namespace unrecurse {

// The large arena is for stacks that every resident thread may overflow at
// once.
#ifdef UNRECURSE_ARENA_BYTES
constexpr Size kArenaBytes = UNRECURSE_ARENA_BYTES;
constexpr Size kLargeArenaBytes = UNRECURSE_ARENA_BYTES;
#else
constexpr Size kArenaBytes = 32 << 20;
constexpr Size kLargeArenaBytes = 256 << 20;
#endif

namespace detail {

// Pages, and after them a bitmap that hands out runs of granules. A run is a
// power of two within one page, which is one word of the bitmap, or whole
// pages.
struct Arena {
  static constexpr unsigned kGranuleBytes = 256;
  static constexpr unsigned kPageGranules = 32;
  static constexpr Size kPageBytes = Size(kPageGranules) * kGranuleBytes;
  static constexpr unsigned kNone = ~0U, kMostGranules = 1U << 31;

  char *memory;
  unsigned pages;

  // The length of the run that holds `bytes`.
  static UNRECURSE_INLINE constexpr unsigned granulesFor(Size bytes) {
    return bytes <= kGranuleBytes       ? 1
           : bytes <= 2 * kGranuleBytes ? 2
           : bytes <= 4 * kGranuleBytes ? 4
           : bytes <= 8 * kGranuleBytes ? 8
           : bytes <= 16 * kGranuleBytes
               ? 16
               : unsigned((bytes + kPageBytes - 1) / kPageBytes) *
                     kPageGranules;
  }

  UNRECURSE_INLINE char *at(unsigned granule) const {
    return memory + Size(granule) * kGranuleBytes;
  }

  // The first granule of a free run, or kNone. The search starts `near` a
  // granule, unless that is kNone.
  template <bool kSpansPages>
  UNRECURSE_INLINE unsigned take(unsigned granules, unsigned near) const {
    unsigned page = near == kNone ? firstPageToTry() : near / kPageGranules;
    UNRECURSE_NO_UNROLL
    for (unsigned left = pages; left != 0; left--) {
      unsigned run = kSpansPages ? takePages(page, granules / kPageGranules)
                                 : takeWithin(page, granules);
      // No fence follows, as that would empty the L1 cache. An owner reads only
      // what it wrote, and writes only once it knows that it has the run.
      if (run != kNone)
        return run;
      page = page + 1 == pages ? 0 : page + 1;
    }
    return kNone;
  }

  UNRECURSE_INLINE void giveBack(unsigned run, unsigned granules) const {
    UNRECURSE_NO_UNROLL
    for (unsigned done = 0; done < granules; done += kPageGranules)
      clear(taken((run + done) / kPageGranules), lowBits(granules)
                                                     << run % kPageGranules);
  }

  UNRECURSE_INLINE Word &taken(unsigned page) const {
    return static_cast<Word *>(
        static_cast<void *>(memory + pages * kPageBytes))[page];
  }

private:
  static UNRECURSE_INLINE Word lowBits(unsigned count) {
    return count >= kPageGranules ? ~Word(0) : (Word(1) << count) - 1;
  }

  UNRECURSE_INLINE unsigned takeWithin(unsigned page, unsigned granules) const {
    Word seen = load(taken(page));
    UNRECURSE_NO_UNROLL
    for (unsigned first = 0; first < kPageGranules && ~seen;) {
      Word bits = lowBits(granules) << first, hoped = seen;
      if (seen & bits)
        first += granules;
      else if ((seen = compareAndSwap(taken(page), hoped, hoped | bits)) ==
               hoped)
        return page * kPageGranules + first;
    }
    return kNone;
  }

  UNRECURSE_INLINE unsigned takePages(unsigned first, unsigned count) const {
    unsigned next = first;
    UNRECURSE_NO_UNROLL
    while (next != pages && compareAndSwap(taken(next), 0U, ~0U) == 0)
      if (++next - first == count)
        return first * kPageGranules;
    giveBack(first * kPageGranules, (next - first) * kPageGranules);
    return kNone;
  }

#ifdef UNRECURSE_IN_GRID
  // Threads start far apart, so that they rarely contend for a word.
  __device__ unsigned firstPageToTry() const {
    unsigned block = UNRECURSE_BLOCK(x) +
                     31 * (UNRECURSE_BLOCK(y) + 31 * UNRECURSE_BLOCK(z));
    unsigned thread = UNRECURSE_THREAD(x) +
                      37 * (UNRECURSE_THREAD(y) + 37 * UNRECURSE_THREAD(z));
    return UNRECURSE_MULTIPLY_HIGH((block * 1031 + thread) * 0x9e3779b9U,
                                   pages);
  }
#else
  static UNRECURSE_INLINE unsigned firstPageToTry() { return 0; }
#endif

#ifdef __CUDA_ARCH__
  static __device__ Word load(const volatile Word &word) { return word; }
  // Our writes must land before the next owner's.
  static __device__ void clear(Word &word, Word bits) {
    asm volatile("red.release.gpu.and.b32 [%0], %1;" ::"l"(&word), "r"(~bits)
                 : "memory");
  }
#else
  static UNRECURSE_INLINE Word load(const Word &word) {
    return __atomic_load_n(&word, __ATOMIC_RELAXED);
  }
  static UNRECURSE_INLINE void clear(Word &word, Word bits) {
    __atomic_fetch_and(&word, ~bits, __ATOMIC_RELEASE);
  }
#endif
};

#ifdef UNRECURSE_IN_GRID
#define UNRECURSE_WITH_STATICS UNRECURSE_DEVICE_INLINE
#else
#define UNRECURSE_WITH_STATICS UNRECURSE_INLINE
#endif

// What setArena() gave this module, if anything.
UNRECURSE_WITH_STATICS Arena &suppliedArena() {
  static Arena supplied;
  return supplied;
}

// What followStackLimit() gave it, which can come while stacks are in use.
UNRECURSE_WITH_STATICS Arena &spareArena() {
  static Arena spare;
  return spare;
}

// A module has an arena only if it calls this.
template <Size kBytes> UNRECURSE_WITH_STATICS Arena arena() {
  constexpr unsigned kPages =
      (kBytes + Arena::kPageBytes - 1) / Arena::kPageBytes;
  alignas(Arena::kGranuleBytes) static char
      own[kPages * (Arena::kPageBytes + sizeof(Word))];
  return suppliedArena().memory ? suppliedArena() : Arena{own, kPages};
}

#undef UNRECURSE_WITH_STATICS

// A module's arena and its spare as one. The spare's granules come after.
template <Size kBytes> struct Arenas {
  static constexpr unsigned kSpare = Arena::kMostGranules;

  static UNRECURSE_INLINE char *at(unsigned granule) {
    return home(granule).at(granule % kSpare);
  }

  // A spare is far larger, and a full arena is slow to search.
  template <bool kSpansPages>
  static UNRECURSE_INLINE unsigned take(unsigned granules, unsigned near) {
    unsigned first = spareArena().pages ? kSpare : 0;
    bool isNear = near != Arena::kNone && (near & kSpare) == first;
    return first | home(first).template take<kSpansPages>(
                       granules, isNear ? near % kSpare : Arena::kNone);
  }

  static UNRECURSE_INLINE void giveBack(unsigned run, unsigned granules) {
    home(run).giveBack(run % kSpare, granules);
  }

private:
  static UNRECURSE_INLINE Arena home(unsigned granule) {
    return granule >= kSpare ? spareArena() : arena<kBytes>();
  }
};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_ARENA_CUH
