// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs levels of a recursion as inlined copies of its body: the first ones,
// with the loop below them, or the last.

#ifndef UNRECURSE_LEVELS_CUH
#define UNRECURSE_LEVELS_CUH

#include "../support/config.cuh"

// Goes after a lambda's parameters.
#define UNRECURSE_ALWAYS_INLINED __attribute__((always_inline))

namespace unrecurse {

// Stands for the function, with `kLevels` copies to go. A `Body` takes what
// stands for the function in it, and then the arguments.
template <class Signature, unsigned kLevels, unsigned kMaxRegisters, class Body,
          class Loop>
struct Level;

template <class Returned, class... Parameters, unsigned kLevels,
          unsigned kMaxRegisters, class Body, class Loop>
struct Level<Returned(Parameters...), kLevels, kMaxRegisters, Body, Loop> {
  using Next =
      Level<Returned(Parameters...), kLevels - 1, kMaxRegisters, Body, Loop>;

  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE Returned operator()(Parameters... arguments) const {
    return body(Next{body, loop}, arguments...);
  }

  Body body;
  Loop loop;
};

template <class Returned, class... Parameters, unsigned kMaxRegisters,
          class Body, class Loop>
struct Level<Returned(Parameters...), 0, kMaxRegisters, Body, Loop> {
  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE Returned operator()(Parameters... arguments) const {
    return runLoop(loop, arguments...);
  }

  UNRECURSE_ANY_SPACE
  static UNRECURSE_NOT_INLINE(kMaxRegisters) Returned
      runLoop(Loop loop, Parameters... arguments) {
    return loop(arguments...);
  }

  Body body;
  Loop loop;
};

template <class Signature, unsigned kLevels, unsigned kMaxRegisters = 255,
          class Body, class Loop>
UNRECURSE_INLINE Level<Signature, kLevels, kMaxRegisters, Body, Loop>
copyLevels(Body body, Loop loop) {
  return {body, loop};
}

namespace detail {

template <class Signature> struct NeverCalled;
template <class Returned, class... Parameters>
struct NeverCalled<Returned(Parameters...)> {
  UNRECURSE_INLINE Returned operator()(Parameters...) const {
    __builtin_unreachable();
  }
};

} // namespace detail

// For a call whose own calls make none.
template <class Signature, class Body>
UNRECURSE_INLINE Level<Signature, 2, 255, Body, detail::NeverCalled<Signature>>
lastLevel(Body body) {
  return {body, {}};
}

} // namespace unrecurse

#endif // UNRECURSE_LEVELS_CUH
