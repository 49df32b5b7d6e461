// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The static device memory that stacks overflow into. Taking from it never
// waits for another thread, so it cannot deadlock. It works in 32 bits,
// because the registers that it needs count against every kernel that might
// call it.

#ifndef UNRECURSE_ARENA_CUH
#define UNRECURSE_ARENA_CUH

#include "config.cuh"

#ifndef UNRECURSE_ARENA_BYTES
#define UNRECURSE_ARENA_BYTES (32 << 20)
#endif

namespace unrecurse {
namespace detail {

// A bitmap hands out runs of granules. A run is a power of two within one page,
// which is one word of the bitmap, or it is whole pages.
class Arena {
public:
  static constexpr unsigned kGranuleBytes = 256;
  static constexpr unsigned kPageGranules = 32;
  static constexpr unsigned kNone = ~0U;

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

  UNRECURSE_INLINE char *at(unsigned granule) {
    return memory + Size(granule) * kGranuleBytes;
  }

  // The first granule of a free run, or kNone.
  template <bool kSpansPages>
  UNRECURSE_INLINE unsigned take(unsigned granules) {
    unsigned page = firstPageToTry();
    UNRECURSE_NO_UNROLL
    for (unsigned left = kPages; left != 0; left--) {
      unsigned run = kSpansPages ? takePages(page, granules / kPageGranules)
                                 : takeWithin(page, granules);
      if (run != kNone) {
        fence();
        return run;
      }
      page = page + 1 == kPages ? 0 : page + 1;
    }
    return kNone;
  }

  UNRECURSE_INLINE void giveBack(unsigned run, unsigned granules) {
    fence(); // Our writes must land before the next owner's.
    UNRECURSE_NO_UNROLL
    for (unsigned done = 0; done < granules; done += kPageGranules)
      clear(taken[(run + done) / kPageGranules], lowBits(granules)
                                                     << run % kPageGranules);
  }

private:
  static constexpr Size kPageBytes = Size(kPageGranules) * kGranuleBytes;
  static constexpr unsigned kPages =
      (Size(UNRECURSE_ARENA_BYTES) + kPageBytes - 1) / kPageBytes;

  static UNRECURSE_INLINE Word lowBits(unsigned count) {
    return count >= kPageGranules ? ~Word(0) : (Word(1) << count) - 1;
  }

  UNRECURSE_INLINE unsigned takeWithin(unsigned page, unsigned granules) {
    Word seen = load(taken[page]);
    UNRECURSE_NO_UNROLL
    for (unsigned first = 0; first < kPageGranules && ~seen;) {
      Word bits = lowBits(granules) << first;
      if (seen & bits)
        first += granules;
      else if (exchange(taken[page], seen, seen | bits))
        return page * kPageGranules + first;
    }
    return kNone;
  }

  UNRECURSE_INLINE unsigned takePages(unsigned first, unsigned pages) {
    unsigned next = first;
    Word none = 0;
    UNRECURSE_NO_UNROLL
    while (next != kPages && exchange(taken[next], none, ~Word(0)))
      if (++next - first == pages)
        return first * kPageGranules;
    giveBack(first * kPageGranules, (next - first) * kPageGranules);
    return kNone;
  }

#ifdef __CUDA_ARCH__
  // Threads start far apart, so that they rarely contend for a word.
  static __device__ unsigned firstPageToTry() {
    unsigned block = blockIdx.x + 31 * (blockIdx.y + 31 * blockIdx.z);
    unsigned thread = threadIdx.x + 37 * (threadIdx.y + 37 * threadIdx.z);
    return __umulhi((block * 1031 + thread) * 0x9e3779b9U, kPages);
  }
  static __device__ void fence() { __threadfence(); }
  static __device__ Word load(const volatile Word &word) { return word; }
  static __device__ void clear(Word &word, Word bits) {
    atomicAnd(&word, ~bits);
  }
  static __device__ bool exchange(Word &word, Word &expected, Word desired) {
    Word hoped = expected;
    expected = atomicCAS(&word, hoped, desired);
    return expected == hoped;
  }
#else
  static UNRECURSE_INLINE unsigned firstPageToTry() { return 0; }
  static UNRECURSE_INLINE void fence() {}
  static UNRECURSE_INLINE Word load(const Word &word) {
    return __atomic_load_n(&word, __ATOMIC_RELAXED);
  }
  static UNRECURSE_INLINE void clear(Word &word, Word bits) {
    __atomic_fetch_and(&word, ~bits, __ATOMIC_RELEASE);
  }
  static UNRECURSE_INLINE bool exchange(Word &word, Word &expected,
                                        Word desired) {
    return __atomic_compare_exchange_n(&word, &expected, desired, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  }
#endif

  alignas(kGranuleBytes) char memory[kPages * kPageBytes];
  Word taken[kPages];
};

// A module has an arena only if it calls this.
#ifdef __CUDA_ARCH__
__device__ __forceinline__ Arena &arena() {
#else
UNRECURSE_INLINE Arena &arena() {
#endif
  static Arena instance;
  return instance;
}

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_ARENA_CUH
