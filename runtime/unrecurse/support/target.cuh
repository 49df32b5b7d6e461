// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What differs between CUDA, HIP, SYCL and plain C++. Other headers ask the
// macros here, and test for CUDA only to use what no other target has.

#ifndef UNRECURSE_TARGET_CUH
#define UNRECURSE_TARGET_CUH

#include "../api/attributes.cuh"

// This comes first in a file, so it must not include HIP's or SYCL's headers
// ahead of the macros that configure them.
#ifndef __CUDACC_RTC__
#include <stdio.h>
#endif
#ifdef __HIP__
extern "C" __device__ int printf(const char *, ...);
#endif

// Device code that has blocks, `__shared__` and global variables.
#if defined(__CUDA_ARCH__) ||                                                  \
    (defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__))
#define UNRECURSE_IN_GRID
#endif
#if defined(UNRECURSE_IN_GRID) || defined(__SYCL_DEVICE_ONLY__)
#define UNRECURSE_ON_DEVICE
#endif

// A name of the host's API, without its prefix.
#if defined(__HIP__) && defined(HIP_INCLUDE_HIP_HIP_RUNTIME_H)
#define UNRECURSE_API(name) hip##name
#elif defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#define UNRECURSE_API(name) cuda##name
#endif

#ifdef __HIP__
#define UNRECURSE_THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define UNRECURSE_BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define UNRECURSE_BLOCK_SIZE(axis)                                             \
  unsigned(__builtin_amdgcn_workgroup_size_##axis())
#define UNRECURSE_MULTIPLY_HIGH(a, b) unsigned(1ULL * (a) * (b) >> 32)
#define UNRECURSE_DEVICE_INLINE __device__ inline __attribute__((always_inline))
#elif defined(__CUDACC__)
#define UNRECURSE_THREAD(axis) threadIdx.axis
#define UNRECURSE_BLOCK(axis) blockIdx.axis
#define UNRECURSE_BLOCK_SIZE(axis) blockDim.axis
#define UNRECURSE_MULTIPLY_HIGH(a, b) __umulhi(a, b)
#define UNRECURSE_DEVICE_INLINE __device__ __forceinline__
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define UNRECURSE_DECLARED __host__ __device__
#define UNRECURSE_INLINE __host__ UNRECURSE_DEVICE_INLINE
#define UNRECURSE_NOT_INLINE(registers)                                        \
  __host__ __device__ inline __attribute__((noinline))                         \
  UNRECURSE_MAX_REGISTERS(registers)
#else
#define UNRECURSE_DECLARED
#define UNRECURSE_DEVICE_INLINE inline
#define UNRECURSE_INLINE inline
#define UNRECURSE_NOT_INLINE(registers) inline __attribute__((noinline))
#endif
// Where no limit can be given, ptxas fits a static function to its callers.
#if defined(__CUDACC_RDC__) && !defined(UNRECURSE_LIMITS_FUNCTIONS)
#define UNRECURSE_COLD static UNRECURSE_NOT_INLINE(32)
#else
#define UNRECURSE_COLD UNRECURSE_NOT_INLINE(32)
#endif

#ifdef UNRECURSE_IN_GRID
#define UNRECURSE_UNROLL _Pragma("unroll")
#define UNRECURSE_UNROLL_TWICE _Pragma("unroll 2")
#define UNRECURSE_NO_UNROLL _Pragma("unroll 1")
#else
#define UNRECURSE_UNROLL_TWICE
#define UNRECURSE_UNROLL
#define UNRECURSE_NO_UNROLL
#endif

// For a template that calls the user's code, which may be device-only.
#ifdef __NVCC__
#define UNRECURSE_ANY_SPACE _Pragma("nv_exec_check_disable")
#else
#define UNRECURSE_ANY_SPACE
#endif

#ifdef __SYCL_DEVICE_ONLY__
// DPC++ wants a body for the destructor of a union's member, although nothing
// calls or instantiates it.
#define UNRECURSE_AVOIDS_UNIONS
// A type may name its memory, and a cast must not lose that.
#define UNRECURSE_HAS_ADDRESS_SPACES
#endif

// Instantiates what `call` names, and does nothing. DPC++ takes even a dead
// call for recursion, but does not look into a lambda that nothing calls.
#ifdef __SYCL_DEVICE_ONLY__
#define UNRECURSE_KEEP_IN_USE(...)                                             \
  (void)[&] { (void)__VA_ARGS__; }
#else
#define UNRECURSE_KEEP_IN_USE(...) (false ? (void)__VA_ARGS__ : void())
#endif

#ifdef __CUDACC_RTC__
#define UNRECURSE_MEMCPY memcpy
#else
#define UNRECURSE_MEMCPY __builtin_memcpy
#endif

namespace unrecurse {
namespace detail {

// SYCL allows no global variable, so a stack there ends with its array.
#ifdef __SYCL_DEVICE_ONLY__
constexpr bool kHasArena = false;
#else
constexpr bool kHasArena = true;
#endif

// Whether a thread may wait for others, which needs warps of 32 lanes that make
// progress apart.
#if defined(UNRECURSE_ON_DEVICE) && !defined(__CUDA_ARCH__)
constexpr bool kThreadsCooperate = false;
#else
constexpr bool kThreadsCooperate = true;
#endif

#define UNRECURSE_REPORT "unrecurse: %s in '%s' at depth %u: %s\n"

// Each target has stopWith(), which reports a fault and ends the kernel or the
// program. A grid also has stop(), which says nothing.
#if defined(__CUDA_ARCH__)

__device__ __forceinline__ unsigned &hasFailed() {
  static unsigned flag;
  return flag;
}

UNRECURSE_COLD void stop() { asm volatile("trap;"); }

UNRECURSE_INLINE void stopWith(const char *fault, const char *function,
                               unsigned depth, const char *remedy) {
  // One thread speaks for all. Only it may trap, or its words could be lost.
  if (atomicExch(&hasFailed(), 1U) == 0) {
    printf(UNRECURSE_REPORT, fault, function, depth, remedy);
    __threadfence_system();
    __trap();
  }
  while (*static_cast<volatile unsigned *>(&hasFailed()) != 0)
    __threadfence();
}

#elif defined(UNRECURSE_IN_GRID)

UNRECURSE_DEVICE_INLINE void stop() { __builtin_trap(); }

UNRECURSE_DEVICE_INLINE void stopWith(const char *fault, const char *function,
                                      unsigned depth, const char *remedy) {
  static unsigned hasSpeaker, hasSpoken;
  // A wave runs in lockstep, so its speaker must be in the loop that waits.
  do {
    if (!__atomic_exchange_n(&hasSpeaker, 1U, __ATOMIC_RELAXED)) {
      printf(UNRECURSE_REPORT, fault, function, depth, remedy);
      __atomic_store_n(&hasSpoken, 1U, __ATOMIC_RELEASE);
    }
  } while (!__atomic_load_n(&hasSpoken, __ATOMIC_RELAXED));
  stop();
}

#elif defined(__SYCL_DEVICE_ONLY__)

// What `assert` calls, also under NDEBUG. No other way ends a kernel.
__attribute__((sycl_device)) void
failAssertion(const char *condition, const char *file, unsigned line,
              const char *function) __asm__("__assert_fail");

// Nothing can be formatted, so the parts go where an assertion has its own.
inline void stopWith(const char *, const char *function, unsigned depth,
                     const char *remedy) {
  failAssertion(remedy, "unrecurse: stack overflow at depth", depth, function);
  // A device without assertions must not go on to write out of bounds.
  for (volatile bool waits = true; waits;)
    ;
}

#else

UNRECURSE_INLINE void stopWith(const char *fault, const char *function,
                               unsigned depth, const char *remedy) {
  fflush(stdout);
  fprintf(stderr, UNRECURSE_REPORT, fault, function, depth, remedy);
  __builtin_abort();
}

#endif

#undef UNRECURSE_REPORT

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_TARGET_CUH
