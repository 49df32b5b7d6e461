// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns off the warnings that a loop draws where its original drew none:
// - Variables of different scopes meet, and a reference of the same name
//   stands for one that moved.
// - A compiler sees that `x & 15` fits a char, but not once it is in a
// variable.
// - A variable that moves loses its `[[maybe_unused]]`.
// - g++ cannot tell which steps have run before a step, so it takes variables
//   for unset, pointers for dangling, and the stack for empty.
// - Clang finds an effect in `decltype(i++)`, which only spells a type.
// - Clang cannot tell that a pinned object is destroyed as its own class.

#ifndef UNRECURSE_WARNINGS_CUH
#define UNRECURSE_WARNINGS_CUH

// clang-format off
#ifdef __clang__
#define UNRECURSE_QUIET_OWN                                                    \
  _Pragma("GCC diagnostic ignored \"-Wunevaluated-expression\"")               \
  _Pragma("GCC diagnostic ignored \"-Wdelete-non-virtual-dtor\"")
#elif __GNUC__ >= 12
#define UNRECURSE_QUIET_OWN                                                    \
  _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"")                  \
  _Pragma("GCC diagnostic ignored \"-Warray-bounds\"")                         \
  _Pragma("GCC diagnostic ignored \"-Wdangling-pointer\"")
#else
#define UNRECURSE_QUIET_OWN
#endif

// NVRTC has neither these warnings nor the pragma.
#ifdef __CUDACC_RTC__
#define UNRECURSE_QUIET_HOST
#define UNRECURSE_RESTORE_HOST
#else
#define UNRECURSE_QUIET_HOST                                                   \
  _Pragma("GCC diagnostic push")                                               \
  _Pragma("GCC diagnostic ignored \"-Wshadow\"")                               \
  _Pragma("GCC diagnostic ignored \"-Wconversion\"")                           \
  _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"")                     \
  _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")                      \
  _Pragma("GCC diagnostic ignored \"-Wsign-compare\"")                         \
  _Pragma("GCC diagnostic ignored \"-Wunused-but-set-variable\"")              \
  UNRECURSE_QUIET_OWN
#define UNRECURSE_RESTORE_HOST _Pragma("GCC diagnostic pop")
#endif

// 550: set but never used. 780: named like the variable of an earlier `for`.
// 177: never used, which nvcc says of an unnamed namespace's function despite
// an attribute.
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#define UNRECURSE_QUIET_CUDA                                                   \
  _Pragma("nv_diagnostic push")                                                \
  _Pragma("nv_diag_suppress 550, 780")
#define UNRECURSE_QUIET_UNUSED _Pragma("nv_diag_suppress 177")
#define UNRECURSE_RESTORE_CUDA _Pragma("nv_diagnostic pop")
#else
#define UNRECURSE_QUIET_CUDA
#define UNRECURSE_QUIET_UNUSED
#define UNRECURSE_RESTORE_CUDA
#endif
// clang-format on

#define UNRECURSE_BEGIN_QUIET UNRECURSE_QUIET_HOST UNRECURSE_QUIET_CUDA
#define UNRECURSE_END_QUIET UNRECURSE_RESTORE_CUDA UNRECURSE_RESTORE_HOST

#endif // UNRECURSE_WARNINGS_CUH
