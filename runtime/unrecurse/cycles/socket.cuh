// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a Machine finds its functions. It relies on function templates being
// instantiated at the end of the file, when all are known.

#ifndef UNRECURSE_SOCKET_CUH
#define UNRECURSE_SOCKET_CUH

#include "machine.cuh"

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

// Declares the functions that the part's Link defines.
template <class Owner, unsigned kIndex> struct Socket {
  friend UNRECURSE_INLINE void runPart(Socket, Owner &);
  friend UNRECURSE_INLINE const void *targetOfPart(Socket);
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto isLinked(Socket);
#endif
};

template <class Owner, unsigned kIndex, class Body> struct Link {
  using Own = Socket<Owner, kIndex>;
  UNRECURSE_ANY_SPACE
  friend UNRECURSE_INLINE void runPart(Own, Owner &machine) {
    Body::runSteps(machine);
  }
  UNRECURSE_ANY_SPACE
  friend UNRECURSE_INLINE const void *targetOfPart(Own) {
    return Body::virtualTarget();
  }
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto isLinked(Own) { return true; }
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

template <bool> struct Flag {};

// A file may include some of a cycle's headers and not others.
template <class Own, class = decltype(isLinked(Own()))>
UNRECURSE_DECLARED Flag<true> findLink(Own *);
UNRECURSE_DECLARED Flag<false> findLink(const void *);

template <class Owner, unsigned kIndex, bool = Owner::kMayLackParts>
struct Presence : Flag<true> {};
template <class Owner, unsigned kIndex>
struct Presence<Owner, kIndex, true>
    : decltype(detail::findLink(
          static_cast<Socket<Owner, kIndex> *>(nullptr))){};

template <unsigned kIndex, class Owner>
UNRECURSE_INLINE void tryPart(Owner &machine, Flag<true>) {
  if (machine.nextStep >> kPartShift == kIndex)
    runPart(Socket<Owner, kIndex>(), machine);
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE void tryPart(Owner &, Flag<false>) {}

// Halves the range, so that a large cycle does not nest templates deeply.
template <unsigned kFirst, unsigned kCount> struct Parts {
  template <class Owner> static UNRECURSE_INLINE void tryAll(Owner &machine) {
    Parts<kFirst, kCount / 2>::tryAll(machine);
    Parts<kFirst + kCount / 2, kCount - kCount / 2>::tryAll(machine);
  }
};
template <unsigned kIndex> struct Parts<kIndex, 1> {
  template <class Owner> static UNRECURSE_INLINE void tryAll(Owner &machine) {
    detail::tryPart<kIndex>(machine, Presence<Owner, kIndex>());
  }
};

template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool aimAt(Owner &machine, const void *target, Flag<true>) {
  if (target != targetOfPart(Socket<Owner, kIndex>()))
    return false;
  machine.nextStep = firstStepOf(kIndex);
  return true;
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool aimAt(Owner &, const void *, Flag<false>) {
  return false;
}

UNRECURSE_INLINE bool holds(Flag<true>) { return true; }
UNRECURSE_INLINE bool holds(Flag<false>) { return false; }

// Compares only the low words, which halves what an ordinary call pays.
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool mayBeTargetOf(const void *target, Flag<true>) {
  return Word(Size(target)) ==
         Word(Size(targetOfPart(Socket<Owner, kIndex>())));
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool mayBeTargetOf(const void *, Flag<false>) {
  return false;
}

} // namespace detail

// What a function's local class derives from, unless it overrides this.
struct NotVirtual {
  static UNRECURSE_INLINE const void *virtualTarget() { return nullptr; }
};

// A template parameter that is a value, as part of a machine's key.
template <class Type, Type kValue> struct Value;

// In a machine's key, keeps the linker from taking another file's loop, which
// may have other functions under the same names, or lack some.
namespace {
struct ThisFile;
} // namespace

// Whether this file has the function. If not, the caller makes an ordinary
// call.
template <unsigned kIndex, class Owner> UNRECURSE_INLINE bool hasPart(Owner &) {
  return detail::holds(detail::Presence<Owner, kIndex>());
}

// Whether a virtual call to `target` lands in one of these functions. If so, it
// is where callTarget() goes.
template <unsigned... kIndices, class Owner>
UNRECURSE_INLINE bool findsPart(Owner &machine, const void *target) {
  bool isFound = false;
  const bool tried[] = {
      (isFound = isFound ||
                 detail::aimAt<kIndices>(
                     machine, target, detail::Presence<Owner, kIndices>()))...};
  (void)tried;
  return detail::kKnowsVtables && isFound;
}

} // namespace unrecurse

#endif // UNRECURSE_SOCKET_CUH
