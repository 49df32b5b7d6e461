// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The thread's own stack, which takes frames beside the arena. A program that
// raises cudaLimitStackSize has paid for it already.

#ifndef UNRECURSE_NATIVE_STACK_CUH
#define UNRECURSE_NATIVE_STACK_CUH

#include "arena.cuh"

namespace unrecurse {
namespace detail {

// Flags that go with the size of an arena.
constexpr Size kToKnownLimit = Size(1) << 62, kToAnyLimit = Size(1) << 63,
               kThenNative = kToKnownLimit | kToAnyLimit;

// It grows down. Its addresses are those of local memory.
struct NativeStack {
  static constexpr unsigned kDefaultBytes = 1 << 10, kMostBytes = 512 << 10;
  // Its last quarter is for the calls that a loop makes, while the arena lasts.
  struct Extent {
    unsigned lastQuarter, floor;
  };

#ifdef __CUDA_ARCH__
  static constexpr bool kExists = true;

  // All zero until noteStackLimit() has found a raised limit.
  static __device__ __forceinline__ Extent &extent() {
    static Extent known;
    return known;
  }
  static __device__ __forceinline__ unsigned topAddress() {
    Size address;
    asm volatile("stacksave.u64 %0;" : "=l"(address));
    return unsigned(address);
  }
  static __device__ __forceinline__ void cutBack(unsigned address) {
    asm volatile("stackrestore.u64 %0;" : : "l"(Size(address)));
  }
  // In PTX, as what alloca() gives would end with this function.
  template <unsigned kBytes, unsigned kAlignment>
  static __device__ __forceinline__ unsigned grow() {
    Size address;
    asm volatile("alloca.u64 %0, %1, %2;"
                 : "=l"(address)
                 : "l"(Size(kBytes)), "n"(kAlignment));
    return unsigned(address);
  }
  static __device__ __forceinline__ char *at(unsigned address) {
    return static_cast<char *>(__cvta_local_to_generic(address));
  }
#else
  static constexpr bool kExists = false;

  static UNRECURSE_INLINE Extent extent() { return {}; }
  static UNRECURSE_INLINE unsigned topAddress() { return 0; }
  static UNRECURSE_INLINE void cutBack(unsigned) {}
  template <unsigned, unsigned> static UNRECURSE_INLINE unsigned grow() {
    return 0;
  }
  static UNRECURSE_INLINE char *at(unsigned) { return nullptr; }
#endif

  // Whether a stack that has overflowed by `usedBytes` may take `moreBytes`.
  template <Size kArena>
  static UNRECURSE_INLINE bool hasRoom(Size usedBytes, unsigned moreBytes) {
    if (!kExists || !(kArena & kThenNative))
      return false;
    return kArena & kToAnyLimit ? usedBytes < kMostBytes
                                : isAbove(extent().floor, moreBytes);
  }

  // Whether it is to be had before the arena, which is slower.
  template <Size kArena>
  static UNRECURSE_INLINE bool hasPlenty(unsigned moreBytes) {
    return kExists && (kArena & kToKnownLimit) &&
           isAbove(extent().lastQuarter, moreBytes);
  }

private:
  static UNRECURSE_INLINE bool isAbove(unsigned address, unsigned moreBytes) {
    constexpr unsigned kForCalls = 128;
    return address != 0 && topAddress() >= address + moreBytes + kForCalls;
  }
};

struct NoMark {};

} // namespace detail

// These stand for the size of a storage's arena, and let it go on in the native
// stack: as far as noteStackLimit() has found room, or without knowing.
UNRECURSE_INLINE constexpr Size thenKnownStack(Size arenaBytes = kArenaBytes) {
  return arenaBytes | detail::kToKnownLimit;
}
UNRECURSE_INLINE constexpr Size thenAnyStack(Size arenaBytes = kArenaBytes) {
  return arenaBytes | detail::kToAnyLimit;
}

// Gives back what was taken of the native stack in its lifetime, so it must
// outlive such stacks. A Pinned stack has one of its own.
class StackMark {
public:
  UNRECURSE_INLINE StackMark() : address(detail::NativeStack::topAddress()) {}
  StackMark(const StackMark &) = delete;
  StackMark &operator=(const StackMark &) = delete;
  UNRECURSE_INLINE ~StackMark() { detail::NativeStack::cutBack(address); }

private:
  unsigned address;
};

} // namespace unrecurse

#endif // UNRECURSE_NATIVE_STACK_CUH
