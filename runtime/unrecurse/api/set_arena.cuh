// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Replaces the built-in arena, which no program has to do.

#ifndef UNRECURSE_SET_ARENA_CUH
#define UNRECURSE_SET_ARENA_CUH

#include "../memory/arena.cuh"

#ifdef UNRECURSE_API

namespace unrecurse {
namespace detail {

using ApiStatus = UNRECURSE_API(Error_t);
constexpr ApiStatus kApiSuccess = UNRECURSE_API(Success);

// These are static, since each file is a module of its own without -rdc, and
// templates, so that only a file that calls them has the kernel.
template <class = void> static __global__ void adoptArena(Arena arena) {
  for (unsigned page = threadIdx.x; page < arena.pages; page += blockDim.x)
    arena.taken(page) = 0;
  if (threadIdx.x == 0) {
    suppliedArena() = arena;
    if (arena.memory)
      spareArena() = {};
  }
}

} // namespace detail

// Has the stacks of this file (with -rdc, of the program) on the current device
// overflow into `memory`, which stays the caller's. A null pointer goes back to
// the built-in arena. Waits for the device, as no stack may be in use.
template <class Unused = void>
static detail::ApiStatus setArena(void *memory, Size bytes) {
  using detail::Arena;
  Size padding = -reinterpret_cast<Size>(memory) % Arena::kGranuleBytes;
  Size pages = (bytes < padding ? 0 : bytes - padding) /
               (Arena::kPageBytes + sizeof(Word));
  if (memory &&
      (pages == 0 || pages > Arena::kMostGranules / Arena::kPageGranules))
    return UNRECURSE_API(ErrorInvalidValue);
  Arena arena = {};
  if (memory)
    arena = {static_cast<char *>(memory) + padding, unsigned(pages)};
  void *arguments[] = {&arena};
  detail::ApiStatus status = UNRECURSE_API(DeviceSynchronize)();
  if (status == detail::kApiSuccess)
    status = UNRECURSE_API(LaunchKernel)(
        reinterpret_cast<const void *>(detail::adoptArena<Unused>), dim3(1),
        dim3(256), arguments, 0, nullptr);
  return status == detail::kApiSuccess ? UNRECURSE_API(DeviceSynchronize)()
                                       : status;
}

// The same with `bytes` of new memory, which is kept until the device is reset.
template <class Unused = void> static detail::ApiStatus setArena(Size bytes) {
  void *memory = nullptr;
  detail::ApiStatus status = UNRECURSE_API(Malloc)(&memory, bytes);
  if (status == detail::kApiSuccess)
    status = setArena<Unused>(memory, bytes);
  if (status != detail::kApiSuccess)
    (void)UNRECURSE_API(Free)(memory);
  return status;
}

} // namespace unrecurse

#endif

#endif // UNRECURSE_SET_ARENA_CUH
