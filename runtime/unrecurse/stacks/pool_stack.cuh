// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack in the block's shared memory, from which idle threads take the
// pending calls of busy ones. The whole block must enter together, and the
// calls must not depend on each other.

#ifndef UNRECURSE_POOL_STACK_CUH
#define UNRECURSE_POOL_STACK_CUH

#include "../values/reduction.cuh"
#include "../values/variable.cuh"
#include "local_stack.cuh"

namespace unrecurse {

namespace detail {

// Stands for the operation and the result of a function that returns nothing.
struct NoResult {
  static UNRECURSE_INLINE void reset(NoResult &) {}
};
template <class Given> struct OrNoResult : Identity<Given> {};
template <> struct OrNoResult<void> : Identity<NoResult> {};

// Each thread's total, which other threads add to.
template <class Operation, class Result> struct Totals {
  using Bits = Wrapping<Result>;
  static constexpr unsigned kBytes = 1024 * sizeof(Bits);

  static UNRECURSE_INLINE void set(void *all, unsigned thread, Result total) {
    static_cast<Bits *>(all)[thread] = Bits(total);
  }
  static UNRECURSE_INLINE Result get(void *all, unsigned thread) {
    return Result(static_cast<Bits *>(all)[thread]);
  }
  static UNRECURSE_INLINE void add(void *all, unsigned thread, Result part) {
    if (part != Operation::template identity<Result>())
      combine(static_cast<Bits *>(all)[thread], part, Operation());
  }

private:
  static UNRECURSE_INLINE void combine(Bits &total, Result part, Sum) {
    fetchAdd(total, Bits(part));
  }
  template <class Other>
  static UNRECURSE_INLINE void combine(Bits &total, Result part, Other) {
    for (Bits seen = 0, hoped = 1; seen != hoped;) {
      hoped = seen;
      seen = compareAndSwap(total, hoped,
                            Bits(Operation::apply(Result(hoped), part)));
    }
  }
};
template <> struct Totals<NoResult, NoResult> {
  static constexpr unsigned kBytes = 0;
  static UNRECURSE_INLINE void set(void *, unsigned, NoResult) {}
  static UNRECURSE_INLINE NoResult get(void *, unsigned) { return {}; }
  static UNRECURSE_INLINE void add(void *, unsigned, NoResult) {}
};

// Any bytes of `value` that could be a pointer are taken for one.
template <class Value>
UNRECURSE_INLINE bool mayPointLocally(const Value &value) {
  constexpr Size kPointers =
      alignof(Value) < alignof(void *) ? 0 : sizeof(Value) / sizeof(void *);
  bool isLocal = false;
  for (Size index = 0; index != kPointers; index++) {
    const void *pointer;
    UNRECURSE_MEMCPY(static_cast<void *>(&pointer),
                     detail::bytesOf(value) + index * sizeof pointer,
                     sizeof pointer);
    isLocal |= Lanes::isLocal(pointer);
  }
  return isLocal;
}

} // namespace detail

// Storage for frames no larger than `Frame`. Each thread has a local stack, and
// the pool has `kPoolBytes`. `Reduction` and `Returned` may be void. A
// `kMaxDepth` of 0 is no limit.
template <class Frame, class Reduction, class Returned, unsigned kId,
          unsigned kPoolBytes, unsigned kLocalBytes, unsigned kMaxDepth = 0,
          Size kArena = kArenaBytes>
class Pool {
  static_assert(detail::kThreadsCooperate || sizeof(Frame) == 0,
                "only CUDA has this kind of stack; rewrite the original again");
  using Operation = typename detail::OrNoResult<Reduction>::Type;
  using Result = typename detail::OrNoResult<Returned>::Type;
  using Own = Local<Frame, kLocalBytes, kMaxDepth, kArena>;
  using Totals = detail::Totals<Operation, Result>;
  using Lanes = detail::Lanes;

  struct Counts {
    unsigned pushed, popped;
  };
  struct Memory {
    // Rounds take turns, so that one can clear the counts for the next.
    Counts counts[2];
    alignas(16) char entries[kPoolBytes];
    alignas(8) char totals[Totals::kBytes + 8];
  };
  Own own;

public:
  using Slot = typename Own::Slot;

  // The block meets every so many turns of the loop. Busy threads then push
  // what idle ones can pop, and all know if no work is left.
  class Stack : public Own::Stack {
  public:
    UNRECURSE_INLINE Stack(Pool &storage, const char *function)
        : Own::Stack(storage.own, function), owner(Lanes::thread()) {
      Result none;
      Operation::reset(none);
      Totals::set(memory().totals, owner, none);
      if (owner == 0)
        memory().counts[0] = {0, 0};
    }

    // No other thread could follow a pointer into this one's local memory.
    template <class Value>
    UNRECURSE_INLINE void keepIfLocal(const Value &argument) {
      isPrivate |= detail::mayPointLocally(argument);
    }

    // Every thread asks each time round the loop. An idle one may return to a
    // frame that it has taken, or, when all are idle, to its own caller.
    // `state` is the result, if there is one, and then the invariants.
    template <class... State>
    UNRECURSE_INLINE bool mayReturn(bool isReturning, State &...state) {
      return takeTurn(static_cast<Returned *>(nullptr), isReturning, state...);
    }

  private:
    static constexpr unsigned kFewTurns = 4, kManyTurns = 32;

    template <class... Invariants>
    UNRECURSE_INLINE bool takeTurn(void *, bool isReturning,
                                   Invariants &...invariants) {
      Result none;
      return takeTurn(&none, isReturning, none, invariants...);
    }

    template <class... Invariants>
    UNRECURSE_INLINE bool takeTurn(Result *, bool isReturning, Result &result,
                                   Invariants &...invariants) {
      bool isIdle = isReturning && this->isEmpty();
      if (--turnsLeft != 0)
        return isReturning && !isIdle;

      if (isIdle) {
        Totals::add(memory().totals, owner, result);
        Operation::reset(result);
      }
      unsigned idle = Lanes::countAtBarrier(isIdle);
      if (idle == Lanes::threads()) {
        result = Totals::get(memory().totals, Lanes::thread());
        return true;
      }
      turnsLeft = 2 * idle > Lanes::threads() ? kFewTurns : kManyTurns;
      if (idle != 0)
        share(idle, isIdle, invariants...);
      return isReturning && !this->isEmpty();
    }

    static UNRECURSE_INLINE Memory &memory() {
      void *area = Lanes::area<kId, sizeof(Memory)>();
      return *static_cast<Memory *>(area);
    }

    template <class... Invariants>
    UNRECURSE_INLINE void share(unsigned wanted, bool isIdle,
                                Invariants &...invariants) {
      using Entry =
          Words<detail::WordsIn<Slot, unsigned, Invariants...>::kValue>;
      constexpr unsigned kEntries = kPoolBytes / sizeof(Entry);
      static_assert(kEntries != 0,
                    "rewrite the original again for this configuration");
      auto *entries =
          static_cast<Entry *>(static_cast<void *>(memory().entries));
      Counts &counts = memory().counts[round];
      round ^= 1;
      if (Lanes::thread() == 0)
        memory().counts[round] = {0, 0};
      if (wanted > kEntries)
        wanted = kEntries;

      // What does not fit stays on its thread's own stack.
      unsigned index = 0;
      while (!isPrivate && !this->isEmpty() &&
             (index = detail::fetchAdd(counts.pushed, 1U)) < wanted)
        detail::pack<0>(entries[index], this->giveFrame(), owner,
                        invariants...);
      Lanes::barrier();
      if (!isIdle || (index = detail::fetchAdd(counts.popped, 1U)) >= wanted ||
          index >= counts.pushed)
        return;
      Slot frame;
      detail::unpack<0>(entries[index], frame, owner, invariants...);
      this->takeFrame(frame);
      isPrivate = false;
    }

    // The thread whose call this one is working on.
    unsigned owner;
    unsigned turnsLeft = kFewTurns, round = 0;
    bool isPrivate = false;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_POOL_STACK_CUH
