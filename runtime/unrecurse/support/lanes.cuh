// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the threads of a warp or a block do together. Outside CUDA a thread is
// alone in its warp, and outside a grid in its block too, unless
// UNRECURSE_LANES names a class that stands in for this one.

#ifndef UNRECURSE_LANES_CUH
#define UNRECURSE_LANES_CUH

#include "config.cuh"

namespace unrecurse {
namespace detail {

constexpr unsigned kLanes = 32;
using LaneMask = unsigned;

#ifdef UNRECURSE_IN_GRID

struct ThreadBlock {
  static __device__ unsigned thread() {
    return UNRECURSE_THREAD(x) +
           UNRECURSE_BLOCK_SIZE(x) *
               (UNRECURSE_THREAD(y) +
                UNRECURSE_BLOCK_SIZE(y) * UNRECURSE_THREAD(z));
  }
  static __device__ unsigned threads() {
    return UNRECURSE_BLOCK_SIZE(x) * UNRECURSE_BLOCK_SIZE(y) *
           UNRECURSE_BLOCK_SIZE(z);
  }
  template <unsigned kId, unsigned kBytes> static __device__ char *area() {
    __shared__ __attribute__((aligned(16))) char bytes[kBytes];
    return bytes;
  }
};

#else

template <unsigned kId, unsigned kBytes> inline char *hostArea() {
  alignas(16) static thread_local char bytes[kBytes];
  return bytes;
}

struct ThreadBlock {
  static UNRECURSE_INLINE unsigned thread() { return 0; }
  static UNRECURSE_INLINE unsigned threads() { return 1; }
  UNRECURSE_ANY_SPACE
  template <unsigned kId, unsigned kBytes>
  static UNRECURSE_INLINE char *area() {
    return hostArea<kId, kBytes>();
  }
};

#endif

#if defined(__CUDA_ARCH__)

struct Lanes : ThreadBlock {
  static __device__ bool isLocal(const void *address) {
    return __isLocal(address);
  }

  static __device__ LaneMask active() { return __activemask(); }
  static __device__ void meet(LaneMask lanes) { __syncwarp(lanes); }
  static __device__ LaneMask ballot(LaneMask lanes, bool vote) {
    return __ballot_sync(lanes, vote);
  }
  static __device__ Word shuffle(LaneMask lanes, Word word, unsigned from) {
    return __shfl_sync(lanes, word, from);
  }

  static __device__ void barrier() { __syncthreads(); }
  static __device__ unsigned countAtBarrier(bool vote) {
    return __syncthreads_count(vote);
  }
};

#elif defined(UNRECURSE_LANES)

using Lanes = UNRECURSE_LANES;

#else

struct Lanes : ThreadBlock {
  static UNRECURSE_INLINE bool isLocal(const void *) { return false; }

  static UNRECURSE_INLINE LaneMask active() { return 1U << thread() % kLanes; }
  static UNRECURSE_INLINE void meet(LaneMask) {}
  static UNRECURSE_INLINE LaneMask ballot(LaneMask lanes, bool vote) {
    return vote ? lanes : 0;
  }
  static UNRECURSE_INLINE Word shuffle(LaneMask, Word word, unsigned) {
    return word;
  }

  static UNRECURSE_INLINE void barrier() {}
  static UNRECURSE_INLINE unsigned countAtBarrier(bool vote) { return vote; }
};

#endif

UNRECURSE_INLINE unsigned ownLane() { return Lanes::thread() % kLanes; }

// The active lanes, to be kept while they diverge. A lane's own bit is set
// already. Setting it again stops ptxas from holding the mask in a register of
// the whole warp, which gave wrong frames.
UNRECURSE_INLINE LaneMask enteringLanes() {
  return Lanes::active() | 1U << ownLane();
}

UNRECURSE_INLINE unsigned countLanes(LaneMask lanes) {
#ifdef __CUDA_ARCH__
  return __popc(lanes);
#else
  return unsigned(__builtin_popcount(lanes));
#endif
}

// How many of `lanes` come before `lane`.
UNRECURSE_INLINE unsigned rankIn(LaneMask lanes, unsigned lane) {
  return countLanes(lanes & ((1U << lane) - 1));
}

UNRECURSE_INLINE unsigned firstLane(LaneMask lanes) {
  return countLanes(~lanes & (lanes - 1));
}

// The largest `word` of any of `lanes`.
UNRECURSE_INLINE Word largestIn(LaneMask lanes, Word word) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_max_sync(lanes, word);
#else
  Word largest = 0;
  while (LaneMask larger = Lanes::ballot(lanes, word > largest))
    largest = Lanes::shuffle(lanes, word, firstLane(larger));
  return largest;
#endif
}

// Atomics that order nothing else on the device. They give the old value.
template <class Bits> UNRECURSE_INLINE Bits fetchAdd(Bits &bits, Bits amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&bits, amount);
#else
  return __atomic_fetch_add(&bits, amount, __ATOMIC_ACQ_REL);
#endif
}

template <class Bits>
UNRECURSE_INLINE Bits compareAndSwap(Bits &bits, Bits expected, Bits desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&bits, expected, desired);
#else
  __atomic_compare_exchange_n(&bits, &expected, desired, false,
                              __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return expected;
#endif
}

UNRECURSE_INLINE void fence() {
#ifdef __CUDA_ARCH__
  __threadfence();
#endif
}

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_LANES_CUH
