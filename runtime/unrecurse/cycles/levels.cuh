// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the last of a chain of copies of a function's body calls: the loop, or
// nothing.

#ifndef UNRECURSE_LEVELS_CUH
#define UNRECURSE_LEVELS_CUH

#include "../support/config.cuh"

namespace unrecurse {

template <class Signature, unsigned kMaxRegisters, class Loop> struct OutOfLine;

template <class Returned, class... Parameters, unsigned kMaxRegisters,
          class Loop>
struct OutOfLine<Returned(Parameters...), kMaxRegisters, Loop> {
  UNRECURSE_ANY_SPACE
  UNRECURSE_NOT_INLINE(kMaxRegisters)
  Returned operator()(Parameters... arguments) const {
    return loop(arguments...);
  }

  Loop loop;
};

// The loop is compiled once, however many copies call it.
template <class Signature, unsigned kMaxRegisters = 255, class Loop>
UNRECURSE_INLINE OutOfLine<Signature, kMaxRegisters, Loop>
outOfLine(Loop loop) {
  return {loop};
}

template <class Signature> struct NeverCalled;
template <class Returned, class... Parameters>
struct NeverCalled<Returned(Parameters...)> {
  UNRECURSE_INLINE Returned operator()(Parameters...) const {
    __builtin_unreachable();
  }
};

} // namespace unrecurse

#endif // UNRECURSE_LEVELS_CUH
