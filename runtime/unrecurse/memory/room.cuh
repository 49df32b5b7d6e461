// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Room on the native stack beyond the program's own limit.
//
// The driver cannot size the stack of a kernel with indirect calls, so there a
// loop's arrays must be small enough for that limit. It gets larger ones if the
// host has raised the limit for it; see api/stack_loan.cuh.

#ifndef UNRECURSE_ROOM_CUH
#define UNRECURSE_ROOM_CUH

#include "../support/config.cuh"

#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__CUDACC_RTC__) &&    \
    !defined(UNRECURSE_KEEP_STACK_LIMIT)
#define UNRECURSE_LENDS_STACK
#endif

namespace unrecurse {
namespace detail {

// What is left of the room that a loop was lent.
struct Room {
  static constexpr unsigned kAlignment = 16;
  // In local memory. Zero if there is none.
  unsigned address;
};

#ifdef UNRECURSE_LENDS_STACK

// The `bytes` that the host added to the native stack, which starts at `top`
// and grows down.
struct alignas(8) StackLoan {
  unsigned top, bytes;
};

__device__ __forceinline__ StackLoan &stackLoan() {
  static StackLoan loan;
  return loan;
}

// The compiler must take `object` to be in use.
__device__ __forceinline__ unsigned localAddress(void *object) {
  auto address = unsigned(__cvta_generic_to_local(object));
  asm volatile("" : "+r"(address)::"memory");
  return address;
}

__device__ __forceinline__ unsigned stackPosition() {
  char probe;
  return localAddress(&probe);
}

#endif

#if defined(UNRECURSE_LENDS_STACK) && defined(__CUDA_ARCH__)
constexpr bool kMayHaveRoom = true;

// The room is this function's frame, as ptxas 13.0 miscompiles `alloca`.
template <unsigned kBytes, unsigned kMaxRegisters, class Loop,
          class... Arguments>
UNRECURSE_NOT_INLINE(kMaxRegisters)
typename Loop::Result runInRoom(Arguments... arguments) {
  alignas(Room::kAlignment) char bytes[kBytes + Room::kAlignment];
  auto result = Loop::runApart(Room{localAddress(bytes)}, arguments...);
  localAddress(bytes);
  return result;
}

// Gives a loop `kBytes` of room if all of the program's own limit stays free
// below that. So loops may nest, and be entered again.
template <unsigned kBytes, unsigned kMaxRegisters, class Loop,
          class... Arguments>
UNRECURSE_INLINE typename Loop::Result
runWithRoom(const Arguments &...arguments) {
  if (kBytes != 0) {
    StackLoan loan = stackLoan();
    unsigned used = loan.top - stackPosition();
    // ptxas may add the frame of a direct callee to the kernel's own.
    auto *function = &runInRoom<kBytes, kMaxRegisters, Loop, Arguments...>;
    asm("" : "+l"(function));
    if (used < loan.bytes && kBytes + Room::kAlignment <= loan.bytes - used)
      return function(arguments...);
  }
  return Loop::runApart(Room(), arguments...);
}

template <class Item>
UNRECURSE_INLINE Item *takeItems(Room &room, Item *own, unsigned count) {
  unsigned address = room.address;
  if (address)
    room.address += (count * unsigned(sizeof(Item)) + Room::kAlignment - 1) /
                    Room::kAlignment * Room::kAlignment;
  return static_cast<Item *>(
      __cvta_local_to_generic(address ? address : localAddress(own)));
}
#else
constexpr bool kMayHaveRoom = false;

template <unsigned kBytes, unsigned kMaxRegisters, class Loop,
          class... Arguments>
UNRECURSE_INLINE typename Loop::Result
runWithRoom(const Arguments &...arguments) {
  return Loop::runApart(Room(), arguments...);
}

template <class Item>
UNRECURSE_INLINE Item *takeItems(Room &, Item *own, unsigned) {
  return own;
}
#endif

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_ROOM_CUH
