// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the functions of a cycle, which cannot name each other's local classes,
// are joined. A Socket declares friend functions, and a link defines them when
// it is instantiated. They are used only in function templates, which are
// instantiated at the end of the file, when all are known.

#ifndef UNRECURSE_SOCKET_CUH
#define UNRECURSE_SOCKET_CUH

#include "../support/config.cuh"

namespace unrecurse {
namespace detail {

#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
// A file that lacks a part never defines its functions.
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1301
#endif
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-inline"
#pragma clang diagnostic ignored "-Wundefined-internal"
#endif

// Declares the functions that the part's links define.
template <class Owner, unsigned kIndex> struct Socket {
  friend UNRECURSE_INLINE void runPart(Socket, Owner &);
  friend UNRECURSE_INLINE const void *targetOfPart(Socket);
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto isLinked(Socket);
  friend UNRECURSE_DECLARED auto needsOf(Socket);
  friend UNRECURSE_DECLARED auto stacksOf(Socket);
#endif
};

// A function's local class has this only if a virtual call can land there.
UNRECURSE_ANY_SPACE
template <class Body>
UNRECURSE_INLINE auto targetOfBody(int) -> decltype(Body::virtualTarget()) {
  return Body::virtualTarget();
}
template <class Body> UNRECURSE_INLINE const void *targetOfBody(long) {
  return nullptr;
}

template <class Owner, unsigned kIndex, class Body> struct Link {
  using Own = Socket<Owner, kIndex>;
  UNRECURSE_ANY_SPACE
  friend UNRECURSE_INLINE void runPart(Own, Owner &machine) {
    Body::runSteps(machine);
  }
  UNRECURSE_ANY_SPACE
  friend UNRECURSE_INLINE const void *targetOfPart(Own) {
    return detail::targetOfBody<Body>(0);
  }
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto isLinked(Own) { return true; }
#endif
};

template <class Owner, unsigned kIndex, class Needs> struct NeedsLink {
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto needsOf(Socket<Owner, kIndex>) {
    return Needs();
  }
#else
  static_assert(sizeof(Needs) == 0,
                "rewrite the original again with -std=c++11");
#endif
};

template <class Owner, class Stacks> struct StacksLink {
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto stacksOf(Socket<Owner, 0>) { return Stacks(); }
#endif
};

#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diagnostic pop
#endif
#ifdef __clang__
#pragma clang diagnostic pop
#endif
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma GCC diagnostic pop
#endif

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_SOCKET_CUH
