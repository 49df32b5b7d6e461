// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lets a storage go on in the thread's native stack.

#ifndef UNRECURSE_THEN_NATIVE_CUH
#define UNRECURSE_THEN_NATIVE_CUH

#include "../cycles/layout.cuh"
#include "depth_record.cuh"
#include "pool_stack.cuh"
#include "shared_stack.cuh"

namespace unrecurse {
namespace detail {

// Adds flags to the size of a storage's arena, if it has one. It goes by the
// template's arguments, as a cycle's Frame cannot be measured yet.
template <class Storage, Size kFlags> struct Then : Identity<Storage> {};

template <template <class, unsigned, unsigned, Size> class Kind, class Frame,
          unsigned kLocalBytes, unsigned kMaxDepth, Size kArena, Size kFlags>
struct Then<Kind<Frame, kLocalBytes, kMaxDepth, kArena>, kFlags>
    : Identity<Kind<Frame, kLocalBytes, kMaxDepth, kArena | kFlags>> {};

template <class Frame, class Memory, unsigned kLocalBytes, unsigned kMaxDepth,
          Size kArena, Size kFlags>
struct Then<Shared<Frame, Memory, kLocalBytes, kMaxDepth, kArena>, kFlags>
    : Identity<Shared<Frame, Memory, kLocalBytes, kMaxDepth, kArena | kFlags>> {
};

template <class Frame, class Reduction, class Returned, unsigned kId,
          unsigned kPoolBytes, unsigned kLocalBytes, unsigned kMaxDepth,
          Size kArena, Size kFlags>
struct Then<Pool<Frame, Reduction, Returned, kId, kPoolBytes, kLocalBytes,
                 kMaxDepth, kArena>,
            kFlags> : Identity<Pool<Frame, Reduction, Returned, kId, kPoolBytes,
                                    kLocalBytes, kMaxDepth, kArena | kFlags>> {
};

template <class Frames, class Records, Size kFlags>
struct Then<Stacks<Frames, Records>, kFlags>
    : Identity<Stacks<typename Then<Frames, kFlags>::Type,
                      typename Then<Records, kFlags>::Type>> {};

} // namespace detail

// As far as noteStackLimit() has found room, or without knowing.
template <class Storage>
using ThenKnownStack =
    typename detail::Then<Storage, detail::kToKnownLimit>::Type;
template <class Storage>
using ThenAnyStack = typename detail::Then<Storage, detail::kToAnyLimit>::Type;

// A Stack that gives back what it took of the native stack. Where there is a
// Pinned stack, that does it for both.
template <class Storage>
struct MarkedStack : private StackMark, detail::StackOf<Storage> {
  UNRECURSE_INLINE MarkedStack(Storage &storage, const char *function)
      : detail::StackOf<Storage>(storage, function) {}
};

} // namespace unrecurse

#endif // UNRECURSE_THEN_NATIVE_CUH
