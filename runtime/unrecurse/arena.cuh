// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The static device memory that stacks overflow into. Taking from it never
// waits for another thread, so it cannot deadlock.

#ifndef UNRECURSE_ARENA_CUH
#define UNRECURSE_ARENA_CUH

#include "config.cuh"

#ifndef UNRECURSE_ARENA_BYTES
#define UNRECURSE_ARENA_BYTES (32 << 20)
#endif

namespace unrecurse {
namespace detail {

// A bitmap hands out runs of granules. A run lies within one page, which is
// one word of the bitmap, or takes whole pages.
class Arena {
  using Bits = unsigned long long;
  static constexpr unsigned kGranulesPerPage = 64;

public:
  static constexpr Size kGranuleBytes = 256;
  static constexpr Size kPageBytes = kGranulesPerPage * kGranuleBytes;

  // The size of the run that holds `bytes`.
  static UNRECURSE_INLINE Size roundUp(Size bytes) {
    if (bytes > kPageBytes)
      return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
    Size rounded = kGranuleBytes;
    while (rounded < bytes)
      rounded *= 2;
    return rounded;
  }

  // `bytes` comes from roundUp(). Null if there is no such run.
  UNRECURSE_INLINE char *take(Size bytes) {
    unsigned page = firstPageToTry();
    for (unsigned tried = 0; tried < kPages; tried++) {
      char *run = bytes > kPageBytes ? takePages(page, bytes / kPageBytes)
                                     : takeWithin(page, bytes / kGranuleBytes);
      if (run) {
        fence();
        return run;
      }
      page = page + 1 == kPages ? 0 : page + 1;
    }
    return nullptr;
  }

  UNRECURSE_INLINE void giveBack(const char *run, Size bytes) {
    fence(); // Our writes must land before the next owner's.
    Size granule = Size(run - memory) / kGranuleBytes;
    Bits bits = lowBits(bytes / kGranuleBytes) << granule % kGranulesPerPage;
    for (Size page = 0; page * kPageBytes < bytes; page++)
      clear(taken[granule / kGranulesPerPage + page], bits);
  }

private:
  static constexpr unsigned kPages =
      (Size(UNRECURSE_ARENA_BYTES) + kPageBytes - 1) / kPageBytes;

  static UNRECURSE_INLINE Bits lowBits(Size count) {
    return count >= kGranulesPerPage ? ~Bits(0) : (Bits(1) << count) - 1;
  }

  UNRECURSE_INLINE char *takeWithin(unsigned page, Size granules) {
    Bits seen = load(taken[page]);
    for (Size first = 0; first < kGranulesPerPage && ~seen; first += granules) {
      Bits bits = lowBits(granules) << first;
      while (!(seen & bits))
        if (exchange(taken[page], seen, seen | bits))
          return memory + page * kPageBytes + first * kGranuleBytes;
    }
    return nullptr;
  }

  UNRECURSE_INLINE char *takePages(unsigned first, Size pages) {
    if (first + pages > kPages)
      return nullptr;
    Size got = 0;
    for (Bits none = 0; got < pages; got++)
      if (!exchange(taken[first + got], none, ~Bits(0)))
        break;
    if (got == pages)
      return memory + first * kPageBytes;
    while (got > 0)
      clear(taken[first + --got], ~Bits(0));
    return nullptr;
  }

#ifdef __CUDA_ARCH__
  // Threads start far apart, so that they rarely contend for a word.
  static __device__ unsigned firstPageToTry() {
    unsigned block = blockIdx.x + 31 * (blockIdx.y + 31 * blockIdx.z);
    unsigned thread = threadIdx.x + 37 * (threadIdx.y + 37 * threadIdx.z);
    return __umulhi((block * 1031 + thread) * 0x9e3779b9U, kPages);
  }
  static __device__ void fence() { __threadfence(); }
  static __device__ Bits load(const volatile Bits &word) { return word; }
  static __device__ void clear(Bits &word, Bits bits) {
    atomicAnd(&word, ~bits);
  }
  static __device__ bool exchange(Bits &word, Bits &expected, Bits desired) {
    Bits hoped = expected;
    expected = atomicCAS(&word, hoped, desired);
    return expected == hoped;
  }
#else
  static UNRECURSE_INLINE unsigned firstPageToTry() { return 0; }
  static UNRECURSE_INLINE void fence() {}
  static UNRECURSE_INLINE Bits load(const Bits &word) {
    return __atomic_load_n(&word, __ATOMIC_RELAXED);
  }
  static UNRECURSE_INLINE void clear(Bits &word, Bits bits) {
    __atomic_fetch_and(&word, ~bits, __ATOMIC_RELEASE);
  }
  static UNRECURSE_INLINE bool exchange(Bits &word, Bits &expected,
                                        Bits desired) {
    return __atomic_compare_exchange_n(&word, &expected, desired, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  }
#endif

  alignas(kGranuleBytes) char memory[kPages * kPageBytes];
  Bits taken[kPages];
};

// A module has an arena only if it calls this.
#ifdef __CUDA_ARCH__
__device__ inline Arena &arena() {
#else
UNRECURSE_INLINE Arena &arena() {
#endif
  static Arena instance;
  return instance;
}

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_ARENA_CUH
