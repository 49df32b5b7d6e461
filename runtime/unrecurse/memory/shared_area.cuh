// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A part of the block's shared memory, in which each thread has cells that
// share no bank with those of the other lanes.

#ifndef UNRECURSE_SHARED_AREA_CUH
#define UNRECURSE_SHARED_AREA_CUH

#include "../support/lanes.cuh"
#include "../values/frame.cuh"

namespace unrecurse {

#ifdef __CUDA_ARCH__
namespace detail {

// In PTX, because CUDA 13.0's compiler can loop forever while it traces a
// pointer to shared memory that was made from an integer.
UNRECURSE_DEVICE_INLINE void storeShared(unsigned address, Words<1> cell) {
  asm volatile("st.shared.b32 [%0], %1;" ::"r"(address), "r"(cell.words[0]));
}
UNRECURSE_DEVICE_INLINE void storeShared(unsigned address, Words<2> cell) {
  asm volatile("st.shared.v2.b32 [%0], {%1, %2};" ::"r"(address),
               "r"(cell.words[0]), "r"(cell.words[1]));
}
UNRECURSE_DEVICE_INLINE void storeShared(unsigned address, Words<4> cell) {
  asm volatile("st.shared.v4.b32 [%0], {%1, %2, %3, %4};" ::"r"(address),
               "r"(cell.words[0]), "r"(cell.words[1]), "r"(cell.words[2]),
               "r"(cell.words[3]));
}

UNRECURSE_DEVICE_INLINE void loadShared(unsigned address, Words<1> &cell) {
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(cell.words[0]) : "r"(address));
}
UNRECURSE_DEVICE_INLINE void loadShared(unsigned address, Words<2> &cell) {
  asm volatile("ld.shared.v2.b32 {%0, %1}, [%2];"
               : "=r"(cell.words[0]), "=r"(cell.words[1])
               : "r"(address));
}
UNRECURSE_DEVICE_INLINE void loadShared(unsigned address, Words<4> &cell) {
  asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(cell.words[0]), "=r"(cell.words[1]), "=r"(cell.words[2]),
                 "=r"(cell.words[3])
               : "r"(address));
}

} // namespace detail
#endif

// `kBytes` of shared memory for each block, common to all stacks with this
// `kId`. Stacks that can be in use together take different parts of it.
//
// Each warp has whole rows of it, and each lane a cell of `kCellWords` in every
// row. So a thread's next cell is a constant distance away at any block size.
template <unsigned kId, unsigned kBytes, unsigned kCellWords = 1,
          unsigned kBegin = 0, unsigned kEnd = kBytes>
struct Area {
  using Cell = Words<kCellWords>;
  static constexpr unsigned kRowBytes = detail::kLanes * sizeof(Cell);

  // How many cells a thread has, and in which row they start.
  static UNRECURSE_INLINE constexpr unsigned firstRow(unsigned warps) {
    return kBytes / kRowBytes / warps * kBegin / kBytes;
  }
  static UNRECURSE_INLINE constexpr unsigned cells(unsigned warps) {
    return (kEnd == kBytes ? kBytes / kRowBytes / warps
                           : kBytes / kRowBytes / warps * kEnd / kBytes) -
           firstRow(warps);
  }
  // Whether they are at least `count` at every block size.
  static constexpr UNRECURSE_DECLARED bool alwaysHas(unsigned count,
                                                     unsigned warps = 32) {
    return warps == 0 || (cells(warps) >= count && alwaysHas(count, warps - 1));
  }

  // The address of this thread's first cell.
  static UNRECURSE_INLINE unsigned column(unsigned warps) {
    unsigned thread = detail::Lanes::thread();
    unsigned row = thread / detail::kLanes * (kBytes / kRowBytes / warps);
    return start() + (row + firstRow(warps)) * kRowBytes +
           thread % detail::kLanes * unsigned(sizeof(Cell));
  }

#ifdef UNRECURSE_IN_GRID
  static __device__ unsigned warps() {
    return (detail::Lanes::threads() + detail::kLanes - 1) / detail::kLanes;
  }
#else
  // A CPU thread has what it would in a block of 128.
  static UNRECURSE_INLINE unsigned warps() { return 4; }
#endif

#ifdef __CUDA_ARCH__
  static __device__ unsigned start() {
    return unsigned(
        __cvta_generic_to_shared(detail::Lanes::area<kId, kBytes>()));
  }
  static __device__ void store(unsigned address, Cell cell) {
    detail::storeShared(address, cell);
  }
  static __device__ void load(unsigned address, Cell &cell) {
    detail::loadShared(address, cell);
  }
#else
  static UNRECURSE_INLINE unsigned start() { return 0; }
  static UNRECURSE_INLINE void store(unsigned address, Cell cell) {
    UNRECURSE_MEMCPY(detail::Lanes::area<kId, kBytes>() + address, &cell,
                     sizeof cell);
  }
  static UNRECURSE_INLINE void load(unsigned address, Cell &cell) {
    UNRECURSE_MEMCPY(&cell, detail::Lanes::area<kId, kBytes>() + address,
                     sizeof cell);
  }
#endif
};

} // namespace unrecurse

#endif // UNRECURSE_SHARED_AREA_CUH
