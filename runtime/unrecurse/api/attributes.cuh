// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the tool puts on a function's declaration, where users may change it.

#ifndef UNRECURSE_ATTRIBUTES_CUH
#define UNRECURSE_ATTRIBUTES_CUH

// Under -rdc a function is compiled without regard to its callers, and linking
// fails if it has more registers than their __launch_bounds__ allow.
#if defined(__CUDACC_RDC__) && defined(__NVCC__) && defined(__local_maxnreg__)
#define UNRECURSE_LIMITS_FUNCTIONS
#endif
#if defined(__CUDA_ARCH__) && defined(UNRECURSE_LIMITS_FUNCTIONS)
#define UNRECURSE_MAX_REGISTERS(count) __local_maxnreg__(count)
#else
#define UNRECURSE_MAX_REGISTERS(count)
#endif

// Keeps a kernel to the registers with which blocks of `threads` launch. Under
// -rdc, launch bounds would also make demands on callees that were never bound.
// With no count of blocks, ptxas may spill to make room for two.
#if defined(UNRECURSE_LIMITS_FUNCTIONS)
#define UNRECURSE_BLOCKS_UP_TO(threads)                                        \
  UNRECURSE_MAX_REGISTERS(8192 / (threads) * 8)
#elif defined(__CUDACC__)
#define UNRECURSE_BLOCKS_UP_TO(threads) __launch_bounds__(threads, 1)
#else
#define UNRECURSE_BLOCKS_UP_TO(threads)
#endif

#ifdef __CUDA_ARCH__
#define UNRECURSE_OUT_OF_LINE __attribute__((noinline))
#else
#define UNRECURSE_OUT_OF_LINE
#endif

#endif // UNRECURSE_ATTRIBUTES_CUH
