// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns off the warnings that a loop draws where its original drew none.

#ifndef UNRECURSE_WARNINGS_CUH
#define UNRECURSE_WARNINGS_CUH

// NVRTC has neither these warnings nor the pragma.
#ifdef __CUDACC_RTC__
#define UNRECURSE_DIAGNOSTIC(action)
#else
#define UNRECURSE_PRAGMA(words) _Pragma(#words)
#define UNRECURSE_DIAGNOSTIC(action) UNRECURSE_PRAGMA(GCC diagnostic action)
#endif

// The user's text finds a moved variable through a reference of the same name.
#define UNRECURSE_BEGIN_SHADOWING                                              \
  UNRECURSE_DIAGNOSTIC(push) UNRECURSE_DIAGNOSTIC(ignored "-Wshadow")
#define UNRECURSE_END_SHADOWING UNRECURSE_DIAGNOSTIC(pop)

// A compiler sees that `x & 15` fits a char, but not once it is in a variable.
#define UNRECURSE_BEGIN_NARROWING                                              \
  UNRECURSE_DIAGNOSTIC(push)                                                   \
  UNRECURSE_DIAGNOSTIC(ignored "-Wconversion")                                 \
  UNRECURSE_DIAGNOSTIC(ignored "-Wfloat-conversion")                           \
  UNRECURSE_DIAGNOSTIC(ignored "-Wsign-conversion")                            \
  UNRECURSE_DIAGNOSTIC(ignored "-Wsign-compare")
#define UNRECURSE_END_NARROWING UNRECURSE_DIAGNOSTIC(pop)

#endif // UNRECURSE_WARNINGS_CUH
