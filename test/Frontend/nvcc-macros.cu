// The tool sees the macros that nvcc's device pass sees: the file holds only if
// they match the flags, and nvcc itself is asked too.

// DEFINE: %{flags} =
// DEFINE: %{both} = %unrecurse --check %s -- %{flags} 2>&1 | count 0 && \
// DEFINE:   %nvcc -E %s -o %t.ii %{flags}

// REDEFINE: %{flags} = -DDIALECT=201703 -DARCH=DEFAULT_ARCH -DSWITCHES=0
// RUN: %{both}
// REDEFINE: %{flags} = -std=c++11 -DDIALECT=201103 -arch sm_80 -DARCH=800 -DSWITCHES=1 \
// REDEFINE:   -rdc=true -G --expt-relaxed-constexpr --extended-lambda \
// REDEFINE:   --default-stream per-thread
// RUN: %{both}
// REDEFINE: %{flags} = --std c++20 -DDIALECT=202002 -DARCH=900 -DSPECIFIC -DSWITCHES=0 \
// REDEFINE:   --generate-code=arch=compute_90a,code=[compute_90a,sm_90a] -rdc false
// RUN: %{both}

// Of several architectures, the newest is read.
// RUN: %unrecurse %s -o %t -- -DDIALECT=201703 -DARCH=890 -DSWITCHES=1 -DSEVERAL \
// RUN:   -gencode arch=compute_89,code=sm_89 -gencode=code=sm_75,arch=compute_75 \
// RUN:   -dc --device-debug -expt-relaxed-constexpr --expt-extended-lambda \
// RUN:   -default-stream=per-thread 2>&1 | count 0

// Clang's spelling, and an architecture that is newer than Clang.
// RUN: %unrecurse %s -o %t -- -x cuda -std=gnu++14 -DDIALECT=201402 -DSWITCHES=0 \
// RUN:   --cuda-gpu-arch=sm_86 --offload-arch=sm_190 -DARCH=1900 2>&1 | count 0

#if !defined(__NVCC__) || !defined(__CUDACC__) || !defined(__CUDA_ARCH__)
#error wrong pass
#endif

#include <cuda.h>
#if __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 != CUDA_VERSION
#error wrong version
#endif

#define DEFAULT_ARCH (__CUDACC_VER_MAJOR__ >= 13 ? 750 : 520)
#if __CUDA_ARCH__ != ARCH || __cplusplus != DIALECT
#error wrong architecture or dialect
#endif

#if defined(SPECIFIC) != defined(__CUDA_ARCH_FEAT_SM90_ALL)
#error wrong features
#endif

#if defined(__CUDACC_RDC__) + defined(__CUDACC_DEBUG__) + defined(__CUDACC_RELAXED_CONSTEXPR__) +  \
        defined(__CUDACC_EXTENDED_LAMBDA__) + defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) !=       \
    5 * SWITCHES
#error wrong switches
#endif

#ifdef SEVERAL
constexpr int list[] = {__CUDA_ARCH_LIST__};
static_assert(sizeof list == 8 && list[0] == 750 && list[1] == 890, "");
#endif
