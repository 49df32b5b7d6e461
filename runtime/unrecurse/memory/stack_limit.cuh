// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells the device how far its native stack goes, which only the host can ask.

#ifndef UNRECURSE_STACK_LIMIT_CUH
#define UNRECURSE_STACK_LIMIT_CUH

#include "native_stack.cuh"

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

namespace unrecurse {
namespace detail {

// These are static templates for the same reasons as setArena().
template <class = void> static __global__ void findStackFloor(unsigned limit) {
#ifdef __CUDA_ARCH__
  unsigned floor = NativeStack::topAddress() - limit;
  NativeStack::extent() = {
      limit > NativeStack::kDefaultBytes ? floor + limit / 4 : 0, floor};
#else
  (void)limit;
#endif
}

// On a stream of its own, so that it neither waits for the program's work nor
// becomes part of a graph that is being captured.
template <class Unused> static bool tellStackLimit(unsigned limit) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaStream_t stream;
  void *arguments[] = {&limit};
  bool isTold = false;
  if (!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) {
    isTold = !cudaLaunchKernel(findStackFloor<Unused>, dim3(1), dim3(1),
                               arguments, 0, stream) &&
             !cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  cudaThreadExchangeStreamCaptureMode(&mode);
  return isTold;
}

// A device that was reset has forgotten the limit, and has a new context.
inline unsigned long long contextId() {
  static void *const function = [] {
    void *found = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuCtxGetId", &found, 12000,
                                     cudaEnableDefault);
#else
    cudaGetDriverEntryPoint("cuCtxGetId", &found, cudaEnableDefault);
#endif
    return found;
  }();
  unsigned long long id = 0;
  if (function)
    reinterpret_cast<int (*)(void *, unsigned long long *)>(function)(nullptr,
                                                                      &id);
  return id;
}

} // namespace detail

// Goes around the grid of a launch. The device is told only of a limit that has
// changed, so a program that keeps the default pays for two queries.
template <class Unused = void> static dim3 noteStackLimit(dim3 grid) {
  constexpr unsigned kSlots = 64, kLimitBits = 20;
  static unsigned long long toldByDevice[kSlots];
  int device = 0;
  size_t limit = 0;
  if (cudaGetDevice(&device) || cudaDeviceGetLimit(&limit, cudaLimitStackSize))
    return grid;
  unsigned long long *slot = &toldByDevice[unsigned(device) % kSlots];
  unsigned long long told = __atomic_load_n(slot, __ATOMIC_ACQUIRE), news = 0;
  if (limit > detail::NativeStack::kDefaultBytes)
    news = detail::contextId() << kLimitBits | limit;
  if (news != told && detail::tellStackLimit<Unused>(unsigned(limit)))
    __atomic_store_n(slot, news, __ATOMIC_RELEASE);
  return grid;
}

} // namespace unrecurse

#endif

#endif // UNRECURSE_STACK_LIMIT_CUH
