// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Replaces the built-in arena, which no program has to do.

#ifndef UNRECURSE_SET_ARENA_CUH
#define UNRECURSE_SET_ARENA_CUH

#include "../memory/arena.cuh"

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

namespace unrecurse {
namespace detail {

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
static cudaError_t setArena(void *memory, Size bytes) {
  using detail::Arena;
  Size padding = -reinterpret_cast<Size>(memory) % Arena::kGranuleBytes;
  Size pages = (bytes < padding ? 0 : bytes - padding) /
               (Arena::kPageBytes + sizeof(Word));
  if (memory &&
      (pages == 0 || pages > Arena::kMostGranules / Arena::kPageGranules))
    return cudaErrorInvalidValue;
  Arena arena = {};
  if (memory)
    arena = {static_cast<char *>(memory) + padding, unsigned(pages)};
  void *arguments[] = {&arena};
  cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess)
    status = cudaLaunchKernel(detail::adoptArena<Unused>, dim3(1), dim3(256),
                              arguments);
  return status == cudaSuccess ? cudaDeviceSynchronize() : status;
}

// The same with `bytes` of new memory, which is kept until the device is reset.
template <class Unused = void> static cudaError_t setArena(Size bytes) {
  void *memory = nullptr;
  cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaSuccess)
    status = setArena<Unused>(memory, bytes);
  if (status != cudaSuccess)
    cudaFree(memory);
  return status;
}

} // namespace unrecurse

#endif

#endif // UNRECURSE_SET_ARENA_CUH
